package fold

import (
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// GetModule returns the module of the node's code.
func (n *LineageNode) GetModule() *source.Module { return n.step.module }

// Locate returns the range of the node's code. It is empty if the node stands for a whole module.
func (n *LineageNode) Locate() diagnostic.Range {
	span := n.jsonSpan
	if n.step.node.Kind() != syntax.Absent {
		span = getSpan(n.step.node)
	}
	return span.Locate(n.step.module)
}

// GetPrimitive returns the value of the node's code if that is a known primitive, and else nil.
func (n *LineageNode) GetPrimitive() js.Value {
	if isPrimitiveStep(n.step) {
		return n.step.value
	}
	return nil
}

// IsOrigin reports whether the node gives a value that is computed from no other.
func (n *LineageNode) IsOrigin() bool {
	return len(n.Inputs) == 0 && (n.Kind == LiteralStep || n.Kind == ParameterStep || n.IsOpaqueCode())
}

// IsOpaqueCode reports whether the node is code that the fold has not followed, so that any input may or may not matter.
func (n *LineageNode) IsOpaqueCode() bool { return n.Kind == HostStep || n.Kind == RunStep }

// EnclosesOtherCode reports whether the node's range may have code that the value does not depend on.
func (n *LineageNode) EnclosesOtherCode() bool {
	switch n.Kind {
	case LiteralStep, constStep, importStep, propertyStep, operatorStep, templateStep, methodStep:
		return false
	case memberStep, spreadStep, exportStep:
		return syntax.FindAccessRoot(n.step.node).Kind() != syntax.Ident && (n.Kind != spreadStep || syntax.FindAccessRoot(n.step.node.First()).Kind() != syntax.Ident)
	}
	return true
}

// Describe says what the node does with the value.
func (n *LineageNode) Describe() diagnostic.Message {
	s := n.step
	if span := n.jsonSpan; span.End > 0 {
		return diagnostic.Sprintf("the literal %s", diagnostic.Source(FormatQuotedText(s.module.Text[span.Start:span.End])))
	} else if s.node.Kind() == syntax.Absent {
		return diagnostic.Sprintf("the module %s", s.module.Path)
	}
	code, name := quoteSource(s.node), diagnostic.Source(FormatQuotedText(n.Name))
	switch n.Kind {
	case LiteralStep:
		return diagnostic.Sprintf("the literal %s", code)
	case ParameterStep:
		return diagnostic.Sprintf("the build parameter %s", name)
	case HostStep:
		if len(n.Inputs) > 0 {
			return diagnostic.Sprintf("passes through the host's code in %s, and may depend on each argument", code)
		}
		return diagnostic.Sprintf("the host supplies %s", code)
	case RunStep:
		if s.value != nil {
			return diagnostic.Sprintf("%s takes too many steps to trace, and may depend on all that it mentions", code)
		}
		return diagnostic.Sprintf("%s does not fold, and is computed when the file runs", code)
	case MissingStep:
		return diagnostic.Sprintf("%s has no %s", code, name)
	case constStep:
		return diagnostic.Sprintf("declared as %s", code)
	case exportStep:
		return diagnostic.Sprintf("exported as %s", name)
	case importStep:
		return diagnostic.Sprintf("imported as %s", code)
	case argumentStep:
		return diagnostic.Sprintf("passed as %s", name)
	case defaultStep:
		return diagnostic.Sprintf("the default of %s", name)
	case callStep:
		return diagnostic.Sprintf("returned by %s", quoteSource(s.node.First()))
	case propertyStep:
		return diagnostic.Sprintf("the property %s", code)
	case spreadStep:
		return diagnostic.Sprintf("copied by %s", code)
	case memberStep:
		return diagnostic.Sprintf("read by %s", code)
	case conditionStep:
		return diagnostic.Sprintf("chosen by %s", quoteSource(s.node.First()))
	case objectStep, arrayStep:
		return diagnostic.Sprintf("in the %s %s", string(n.Kind), code)
	case constructionStep:
		return diagnostic.Sprintf("given to the constructor %s", quoteSource(s.node.First()))
	}
	return diagnostic.Sprintf("computed by %s", code)
}
