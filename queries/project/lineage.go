package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries/internal/closure"
)

// A ValueExplanation says where an exported value came from.
type ValueExplanation struct {
	File *File
	// Subject is the export's name and the path.
	Subject string
	Value   js.Value
	// At is the token that WhyValueAt found.
	At diagnostic.Range
	// Steps lead depth first from the value to its origins. One that several steps depend on is listed once.
	Steps []LineageStep
}

// A LineageStep is one step in the making of a value. docs/values.md lists the kinds.
type LineageStep struct {
	Kind string
	// Name is that of a parameter or an export.
	Name    string
	Message diagnostic.Message
	// At is zero for a parameter. Source has the lines of its file, which may be a host's.
	At     diagnostic.Range
	Source *syntax.Lines
	// Parent is the index of the step that first led here, or -1.
	Parent int
	// IsOrigin says that the step gives a value, and has no inputs.
	IsOrigin bool
	// IsIncidental says that the step only feeds code that was not followed, and that another input of
	// that code equals the value.
	IsIncidental bool
}

// WhyValue explains the value at subject, such as `api.ports[0]`, in the file with the path. It loads
// the host if that is installed, and runs the file if it must run.
func (s *Snapshot) WhyValue(ctx context.Context, path, subject string) (*ValueExplanation, error) {
	defer s.lock(ctx)()
	s, err := s.loadHost(ctx)
	if err != nil {
		return nil, err
	}
	explanation := &ValueExplanation{File: s.File(path), Subject: subject}
	if explanation.File == nil {
		return nil, newUnknownFileError(path)
	}
	exports := explanation.File.Exports
	if explanation.File.Runs() {
		affected, err := s.listAffectedByImports(ctx, []string{path})
		if err != nil {
			return nil, err
		}
		all, err := s.evaluateFiles(affected)
		if err != nil {
			return nil, err
		}
		exports = all[path]
	}
	var keys []string
	if explanation.Value, keys, err = extract.SelectValue(exports, subject); err != nil || len(keys) == 0 {
		return nil, fmt.Errorf("%s: %w", path, cmp.Or(err, errors.New("expected an export's name")))
	}
	lineage, err := s.extracted.NewLineage(&s.engineContext, []string{path}, s.fileRuns)
	if err != nil {
		return nil, err
	}
	root, err := lineage.AddValue(explanation.File.Module, keys[0], keys[1:], extract.Contents)
	if err != nil {
		return nil, err
	}
	parent := -1
	if explanation.File.Runs() {
		at := diagnostic.Range{Position: diagnostic.Position{File: path}}
		message := diagnostic.Text("the file runs, so code that is not shown here may have changed the value")
		explanation.Steps, parent = []LineageStep{{Kind: "run", Message: message, At: at, Parent: parent}}, 0
	}
	return explanation, explanation.appendSteps(ctx, lineage, root, parent)
}

// propagateMarks is closure.PropagateMarks for the nodes of lineage.
func propagateMarks(ctx context.Context, lineage *extract.Lineage, marks map[int]int) (func(node int) []int, error) {
	inputs := make([][]int, len(lineage.Nodes))
	for i := range inputs {
		inputs[i] = lineage.Nodes[i].Inputs
	}
	return closure.PropagateMarks(ctx, inputs, marks)
}

// appendSteps lists the nodes below root. Behind code that was not followed, the inputs that lead to a value equal to explanation.Value come first.
func (explanation *ValueExplanation) appendSteps(ctx context.Context, lineage *extract.Lineage, root, parent int) error {
	equalNodes := map[int]int{}
	if slices.ContainsFunc(lineage.Nodes, func(n extract.LineageNode) bool { return n.IsOpaqueCode() }) {
		for i := range lineage.Nodes {
			if lineage.Nodes[i].GetPrimitive() == explanation.Value {
				equalNodes[i] = 0
			}
		}
	}
	listMarks, err := propagateMarks(ctx, lineage, equalNodes)
	if err != nil || root < 0 {
		return err
	}
	type visit struct {
		node, parent               int
		isBehindCode, isIncidental bool
	}
	isVisited := make([]bool, len(lineage.Nodes))
	for stack := []visit{{node: root, parent: parent}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; isVisited[v.node] {
			continue
		}
		isVisited[v.node] = true
		node := &lineage.Nodes[v.node]
		if node.Kind == "object" && len(node.Inputs) == 1 { // the property or the spread has all the information
			v.node = node.Inputs[0]
			stack = append(stack, v)
			continue
		}
		step := LineageStep{Kind: string(node.Kind), Name: node.Name, Message: node.Describe(), Parent: v.parent, IsOrigin: node.IsOrigin(), IsIncidental: v.isIncidental}
		if step.Kind != "parameter" {
			step.At, step.Source = node.Locate(), node.GetModule().Lines()
		}
		explanation.Steps = append(explanation.Steps, step)
		_, isEqual := equalNodes[v.node]
		isBehindCode := node.IsOpaqueCode() || v.isBehindCode && !isEqual
		var leading, others []visit
		for _, input := range node.Inputs {
			if next := (visit{input, len(explanation.Steps) - 1, isBehindCode, v.isIncidental}); isBehindCode && len(listMarks(input)) > 0 {
				leading = append(leading, next)
			} else {
				others = append(others, next)
			}
		}
		for _, next := range slices.Backward(others) {
			next.isIncidental = next.isIncidental || len(leading) > 0
			stack = append(stack, next)
		}
		slices.Reverse(leading)
		stack = append(stack, leading...)
	}
	return nil
}
