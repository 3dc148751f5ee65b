package project

import (
	"context"
	"fmt"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/bindings"
)

// observations are the inputs of queries/parameters.dl, over the bindings solved so far.
type observations struct {
	db *facts.Database
	// names has the parameters that vary, and indexes is its inverse.
	names   []string
	indexes map[string]int
	// branchSets has each set of parameters that decide a branch together.
	branchSets map[branchKey]bindings.Set

	// By path: the blockers under the first binding, and whether some binding gave none.
	firstBlockers map[string]string
	hasFolded     map[string]bool
	// unconditional has the units with a failure that no parameter leads to.
	unconditional map[string]bool
}

// A branchKey has the text of a set, and the file whose skipped code mentions it, if any.
type branchKey struct{ set, skippingFile string }

func newObservations(indexes map[string]int) *observations {
	o := &observations{
		db: facts.New(), names: make([]string, len(indexes)), indexes: indexes, branchSets: map[branchKey]bindings.Set{},
		firstBlockers: map[string]string{}, hasFolded: map[string]bool{}, unconditional: map[string]bool{},
	}
	for name, index := range indexes {
		o.names[index] = name
	}
	return o
}

func (o *observations) addRow(relation string, symbols ...string) {
	row := make([]facts.Value, len(symbols))
	for i, symbol := range symbols {
		row[i] = o.db.Symbol(symbol)
	}
	o.db.Relation(relation, len(row)).Add(row...)
}

// addBinding records the events and the verdicts of one binding.
func (o *observations) addBinding(ctx context.Context, s *Snapshot, lineage *extract.Lineage, events []extract.Event) error {
	marks := map[int]int{}
	for i := range lineage.Nodes {
		if index, varies := o.indexes[lineage.Nodes[i].Name]; varies && lineage.Nodes[i].Kind == "parameter" {
			marks[i] = index
		}
	}
	listMarks, err := propagateMarks(ctx, lineage, marks)
	if err != nil {
		return err
	}
	for _, event := range events {
		var indexes []int
		for _, cause := range event.Causes {
			indexes = append(indexes, listMarks(cause)...)
		}
		o.addEvent(event, bindings.NewSet(indexes))
	}
	for _, file := range s.extracted.Files {
		blockers := ""
		for _, blocker := range file.Blockers {
			blockers += blocker.Rule + blocker.At.String()
		}
		if first, known := o.firstBlockers[file.Path]; !known {
			o.firstBlockers[file.Path] = blockers
		} else if first != blockers {
			o.addRow("blockersVary", file.Path)
		}
		o.hasFolded[file.Path] = o.hasFolded[file.Path] || blockers == ""
	}
	model := s.verdicts.Model()
	for _, name := range []string{"profile", "file", "imports", "loads", "interprets", "throws", "seed", "staleFold"} {
		rows, err := model.Relation(ctx, name)
		if err != nil {
			return err
		}
		symbols := make([]string, rows.Arity())
		for row := range rows.Rows() {
			for i, value := range row {
				symbols[i] = model.Database().Text(value)
			}
			o.addRow(name, symbols...)
		}
	}
	return nil
}

func (o *observations) addEvent(event extract.Event, parameters bindings.Set) {
	units := []string{event.Unit}
	switch event.Kind {
	case "read", "hold":
		units = append(units, event.Target)
		o.addRow(event.Kind, units...)
	case "failure":
		o.addRow(event.Kind, units...)
		o.unconditional[event.Unit] = o.unconditional[event.Unit] || len(parameters) == 0
	case "branch":
		o.branchSets[branchKey{fmt.Sprint(parameters), ""}] = parameters
	case "skip":
		o.branchSets[branchKey{fmt.Sprint(parameters), event.Unit}] = parameters
	}
	for _, index := range parameters {
		o.addRow(event.Kind+"Parameter", append(units, o.names[index])...)
	}
}

func (o *observations) getFacts() *facts.Database {
	o.db.Relation("alwaysBlocked", 1).Clear()
	for path, hasFolded := range o.hasFolded {
		if !hasFolded && o.unconditional[path] {
			o.addRow("alwaysBlocked", path)
		}
	}
	return o.db
}
