package queries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// An Edge is how a file comes to run because of the next one in an explanation.
type Edge string

// The edges. One that an added rule derives has the name of that rule's premise.
const (
	Import  Edge = "import"  // the next file imports this one
	Capture Edge = "capture" // this file holds an object that the next exports
	Leak    Edge = "leak"    // this file holds a live object that a function of the next returned
	Needs   Edge = "needs"   // this file uses or loads the next, which cannot fold
	Stale   Edge = "stale"   // this file's fold depends on what the next computes or writes
)

// A Step is one reason on the way from a file to a root cause.
type Step struct {
	File string
	// Edge leads to the file Next. Both are empty at the root cause.
	Edge Edge
	Next string
	// Diagnostic has the rule that applies, and the position of the edge or of the root cause. For an
	// Import that position is in Next. Only a root cause has Fixes.
	diagnostic.Diagnostic
}

// newStep describes a link. taintSite locates an edge of F-Succ.
func (e *Explainer) newStep(l *link, taintSite func(f, g facts.Value, kind string) diagnostic.Position) Step {
	file := e.db.Text(l.file)
	if l.next == nil {
		return Step{File: file, Diagnostic: e.describeRootCause(l)}
	}
	f, g, next := l.file, l.next.file, e.db.Text(l.next.file)
	s := Step{File: file, Next: next}
	s.Severity = diagnostic.Info
	switch getBuiltinPremise(l) {
	case "imports":
		s.Edge, s.Rule, s.At.Position = Import, "F-Succ", taintSite(g, f, "import")
		s.Message.Text = next + " runs, and imports " + file
	case "captures":
		s.Edge, s.Rule, s.At.Position = Capture, "F-Succ", taintSite(f, g, "capture")
		s.Message.Text = "holds an object from " + next
	case "leaks":
		s.Edge, s.Rule, s.At.Position = Leak, "F-Succ", taintSite(f, g, "leak")
		s.Message.Text = "holds a live object that a function of " + next + " returned"
	case "needs":
		s.Edge, s.Rule, s.At.Position = Needs, "F-Import", e.findSite(f, g, "use")
		s.Message.Text = "uses " + e.formatUsedNames(f, g) + " from " + next + ", which cannot fold"
	case "loads":
		if l.relation == "staleFold" {
			s.Edge, s.Rule, s.At.Position = Stale, "X-Stale", e.findSite(f, g, "import")
			s.Message.Text = fmt.Sprintf("%s imports %s, which depends on %s", file, next, e.describeWrittenObject(l.root))
			break
		}
		s.Edge, s.Rule, s.At.Position = Needs, "X-Throws", e.findSite(f, g, "import")
		s.Message.Text = "imports " + next + ", which may fail while it loads"
	case "uses":
		s.Edge, s.Rule, s.At.Position = Stale, "X-Stale", e.findSite(f, g, "use")
		s.Message.Text = fmt.Sprintf("%s uses %s from %s, computed from %s", file, e.formatUsedNames(f, g), next, e.describeWrittenObject(l.root))
	case "interprets":
		s.Edge, s.Rule, s.At.Position = Stale, "X-Stale", e.findSite(f, g, "use")
		s.Message.Text = fmt.Sprintf("%s interprets a composite from %s, which depends on %s", file, next, e.describeWrittenObject(l.root))
	case "reads":
		s.Edge, s.Rule, s.At.Position = Stale, "X-Stale", e.newPosition(f, l.inputFact.Values[2], l.inputFact.Values[3])
		s.Message.Text = file + " reads " + e.describeWrittenObject(l.root)
	default:
		s.Edge, s.Diagnostic = Edge(cmp.Or(l.inputFact.Relation, l.relation)), e.describeAddedRule(l)
	}
	return s
}

// getBuiltinPremise returns the relation of a link's premise, or "" if an added clause derived it: such
// a clause may read the same relation for another purpose.
func getBuiltinPremise(l *link) string {
	if l.clause != nil && !slices.ContainsFunc(rules.Sources(), func(s solver.Source) bool { return s.Name == l.clause.Pos.Source }) {
		return ""
	}
	return l.inputFact.Relation
}

// describeWrittenObject names the object that the root of a stale chain writes.
func (e *Explainer) describeWrittenObject(root *link) string {
	if root.writtenObject == "" {
		at := e.describeRootCause(root).At
		root.writtenObject = fmt.Sprintf("an object that %s writes at %d:%d", at.File, at.Line, at.Column)
	}
	return root.writtenObject
}

// describeRootCause returns the blocker that the last link of a chain represents.
func (e *Explainer) describeRootCause(l *link) diagnostic.Diagnostic {
	switch getBuiltinPremise(l) {
	case "writes":
		write := e.describeWrite(l.inputFact.Values)
		return e.findBlockerOr(write, l.file, func(b diagnostic.Diagnostic) bool { return b.At == write.At && b.Rule == write.Rule })
	case "throws":
		failure := newDiagnostic(diagnostic.Position{File: e.db.Text(l.file)}, "X-Throws", "may fail while it loads")
		// A finding at code that does not fold is reported once, under the specification's rule.
		failure = e.findBlockerOr(failure, l.file, func(b diagnostic.Diagnostic) bool { return b.At.Line > 1 || b.At.Column > 1 })
		return e.findBlockerOr(failure, l.file, func(b diagnostic.Diagnostic) bool { return strings.HasPrefix(b.Rule, "X-") && b.Rule != "X-Opaque" })
	case "blocker":
		if blockers := e.listOwnBlockers(l.file); len(blockers) > 0 { // else an added rule gave it
			return blockers[0]
		}
	}
	return e.describeAddedRule(l)
}

// findBlockerOr returns the first blocker of file that fits, or else fallback.
func (e *Explainer) findBlockerOr(fallback diagnostic.Diagnostic, file facts.Value, isMatch func(diagnostic.Diagnostic) bool) diagnostic.Diagnostic {
	blockers := e.listOwnBlockers(file)
	if i := slices.IndexFunc(blockers, isMatch); i >= 0 {
		return blockers[i]
	}
	return fallback
}

// describeAddedRule describes a step by a clause that the package does not know, by quoting it.
func (e *Explainer) describeAddedRule(l *link) diagnostic.Diagnostic {
	b := newDiagnostic(diagnostic.Position{File: e.db.Text(l.file)}, l.relation, "is given as "+l.relation)
	if l.clause != nil {
		b.Rule, b.Message.Text = cmp.Or(l.clause.Label, b.Rule), "by the rule "+l.clause.Text
	}
	return b
}
