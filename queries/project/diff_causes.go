package project

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Cause is a line of source that explains a change.
type Cause struct {
	At diagnostic.Position
	// Source is the line, without its indentation. IsBefore says that it is in the earlier snapshot.
	Source   string
	IsBefore bool
	// Parameter names the build parameter that the line reads, if that has changed.
	Parameter string
	// Rule and Message are set for the cause of a verdict.
	Rule    string
	Message diagnostic.Message

	rank int
}

// The ranks of a cause. A change has those of the lowest rank, on the later side if both have one.
const (
	rankEditedStep    = iota // an edit inside a literal, a name or an operation in the lineage
	rankEditedContext        // an edit inside a literal, call or condition that has such a step among others
	rankDeclaration          // no edit: the export's own declaration
)

func (d *Diff) findCauses(ctx context.Context, earlier, later *diffSide) error {
	for _, sides := range [][2]*diffSide{{later, earlier}, {earlier, later}} {
		if err := d.addValueCauses(ctx, sides[0], sides[1]); err != nil {
			return err
		}
		if err := d.addVerdictCauses(ctx, sides[0]); err != nil {
			return err
		}
	}
	return nil
}

func (d *Diff) addVerdictCauses(ctx context.Context, side *diffSide) (err error) {
	var explainer *Explainer
	for i := range d.Verdicts {
		change := &d.Verdicts[i]
		if file := side.File(change.File); file == nil || !file.Runs() {
			continue
		}
		if explainer == nil {
			if explainer, err = side.Explain(ctx); err != nil {
				return err
			}
		}
		for _, path := range slices.Compact([]string{explainer.RootCause(change.File), change.File}) {
			step, _ := explainer.FirstStep(path)
			cause := Cause{At: step.At.Position, IsBefore: side.isBefore, Rule: step.Rule, Message: step.Message}
			if file := side.File(step.At.File); file != nil && step.At.Line > 0 {
				cause.Source = strings.TrimSpace(file.Module.Lines().Line(step.At.Line))
			}
			change.Causes = append(change.Causes, cause)
		}
	}
	return nil
}

// addValueCauses improves the causes of each change by the edits in its lineage on one side. It also
// adds the opaque values that an edit reaches.
func (d *Diff) addValueCauses(ctx context.Context, side, other *diffSide) error {
	type request struct {
		change *Change
		aspect extract.Aspect
		node   int
	}
	var requests []request
	var paths []string
	add := func(change *Change, aspect extract.Aspect) {
		if side.File(change.File) != nil && (len(change.Causes) == 0 || change.Causes[0].rank > rankEditedStep) {
			requests, paths = append(requests, request{change: change, aspect: aspect}), append(paths, change.File)
		}
	}
	for i := range d.Values {
		if change := &d.Values[i]; len(change.keys) > 0 || side.isBefore == (change.Before != nil) || change.Before != nil && change.After != nil {
			add(change, extract.Identity)
		}
	}
	opaqueExports := make([]Change, len(side.opaque))
	for i, o := range side.opaque {
		opaqueExports[i] = Change{File: o.File, Export: o.Export}
		add(&opaqueExports[i], extract.Contents)
	}
	if len(requests) == 0 {
		return nil
	}
	defer side.lock(ctx)()
	lineage, err := side.extracted.NewLineage(&side.engineContext, paths, side.fileRuns)
	for i := 0; err == nil && i < len(requests); i++ {
		change := requests[i].change
		requests[i].node, err = lineage.AddValue(side.extracted.Graph.Find(change.File), change.Export, change.keys, requests[i].aspect)
	}
	if err != nil {
		return err
	}
	causes, marks := markCauses(lineage, side, other)
	listMarks, err := propagateMarks(ctx, lineage, marks)
	if err != nil {
		return err
	}
	for _, r := range requests {
		var found []Cause
		if r.node >= 0 {
			found = append(found, newCause(&lineage.Nodes[r.node], lineage.Nodes[r.node].Locate().Position, side.isBefore, rankDeclaration))
		}
		for _, mark := range listMarks(r.node) {
			found = append(found, causes[mark])
		}
		if found = selectBestCauses(found); len(r.change.Causes) == 0 || len(found) > 0 && found[0].rank < r.change.Causes[0].rank {
			r.change.Causes = found
		}
	}
	for i, o := range side.opaque {
		isListed := slices.ContainsFunc(d.Opaque, func(listed extract.Opaque) bool { return listed.File == o.File && listed.Subject == o.Subject })
		if causes := opaqueExports[i].Causes; !isListed && len(causes) > 0 && causes[0].rank < rankDeclaration {
			d.Opaque = append(d.Opaque, o)
		}
	}
	return nil
}

// selectBestCauses returns those of the lowest rank, one for each line.
func selectBestCauses(causes []Cause) []Cause {
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, cmp.Compare(b.Parameter, a.Parameter), a.At.Column-b.At.Column)
	})
	if end := slices.IndexFunc(causes, func(c Cause) bool { return c.rank > causes[0].rank }); end >= 0 {
		causes = causes[:end]
	}
	return slices.CompactFunc(causes, func(a, b Cause) bool {
		return a.At.File == b.At.File && a.At.Line == b.At.Line && (a.Parameter == b.Parameter || a.Parameter == "" || b.Parameter == "")
	})
}

func newCause(node *extract.LineageNode, at diagnostic.Position, isBefore bool, rank int) Cause {
	return Cause{At: at, Source: strings.TrimSpace(node.GetModule().Lines().Line(at.Line)), IsBefore: isBefore, rank: rank}
}

// markCauses marks each node whose code has an edit, or that reads a changed parameter, with an index of causes.
func markCauses(lineage *extract.Lineage, side, other *diffSide) (causes []Cause, marks map[int]int) {
	marks = map[int]int{}
	editsByFile := map[string][]diagnostic.Range{}
	for i := range lineage.Nodes {
		node := &lineage.Nodes[i]
		if name := findChangedParameter(lineage, node, side, other); name != "" {
			marks[i], causes = len(causes), append(causes, newCause(node, node.Locate().Position, side.isBefore, rankEditedStep))
			causes[marks[i]].Parameter = name
			continue
		}
		path := node.GetModule().Path
		edits, known := editsByFile[path]
		if !known {
			edits = listEdits(side.File(path), other.File(path))
			editsByFile[path] = edits
		}
		if len(edits) == 0 || node.Kind == "parameter" {
			continue
		}
		if at, found := findEdit(edits, node.Locate()); found {
			rank := rankEditedStep
			if node.EnclosesOtherCode() {
				rank = rankEditedContext
			}
			marks[i], causes = len(causes), append(causes, newCause(node, at, side.isBefore, rank))
		}
	}
	return causes, marks
}

func findChangedParameter(lineage *extract.Lineage, node *extract.LineageNode, side, other *diffSide) string {
	getValue := func(side *diffSide, name string) (value js.Value) {
		if params := side.extracted.GetParams(); params != nil {
			value, _ = params.Get(name)
		}
		return value
	}
	for _, input := range node.Inputs {
		if parameter := &lineage.Nodes[input]; parameter.Kind == "parameter" && !reflect.DeepEqual(getValue(side, parameter.Name), getValue(other, parameter.Name)) {
			return parameter.Name
		}
	}
	return ""
}

// listEdits returns, in order, the ranges of file that other lacks. A range is empty where only other has text.
func listEdits(file, other *File) (ranges []diagnostic.Range) {
	if file == nil || other != nil && file.Module.Text == other.Module.Text { // nil is a host's file
		return nil
	}
	text, otherText := strings.ReplaceAll(file.Module.Text, "\r\n", "\n"), ""
	if other != nil {
		otherText = strings.ReplaceAll(other.Module.Text, "\r\n", "\n")
	}
	lines := syntax.NewLines(text)
	for _, edit := range udiff.Strings(text, otherText) {
		at := diagnostic.Range{Position: diagnostic.Position{File: file.Path}}
		at.Line, at.Column = lines.Position(edit.Start)
		at.EndLine, at.EndColumn = lines.Position(edit.End)
		ranges = append(ranges, at)
	}
	return ranges
}

func comparePositions(a, b diagnostic.Position) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

func getEnd(r diagnostic.Range) diagnostic.Position {
	return diagnostic.Position{File: r.File, Line: r.EndLine, Column: r.EndColumn}
}

// findEdit returns the start of code if its first line has an edit, and else that of its first edit. An
// empty edit counts at either end of code too.
func findEdit(edits []diagnostic.Range, code diagnostic.Range) (diagnostic.Position, bool) {
	first := sort.Search(len(edits), func(i int) bool { return comparePositions(getEnd(edits[i]), code.Position) >= 0 })
	for _, edit := range edits[first:] {
		isEmpty := edit.Position == getEnd(edit)
		switch {
		case comparePositions(edit.Position, getEnd(code)) > 0:
			return code.Position, false
		case !isEmpty && (getEnd(edit) == code.Position || edit.Position == getEnd(code)):
		case edit.Line > code.Line:
			return edit.Position, true
		default:
			return code.Position, true
		}
	}
	return code.Position, false
}
