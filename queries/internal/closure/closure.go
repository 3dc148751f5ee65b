// Package closure computes, by the Datalog files beside it, what a change, a parameter or a step of a
// lineage reaches. The caller supplies the edges.
package closure

import (
	"context"
	"embed"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

//go:embed *.dl
var files embed.FS

// FindAffected returns, sorted, the files whose values or verdicts may depend on a change, by the rules
// of affected.dl. Besides a project's facts, db holds the relations that affected.dl takes as given.
//
// The answer for one side of a change cannot know of an import that only the other side has. The
// union of the answers for both sides is complete.
func FindAffected(ctx context.Context, db *facts.Database) (paths []string, err error) {
	verdicts, err := rules.Solve(ctx, db, readSource("affected"))
	if err != nil {
		return nil, err
	}
	affected, err := verdicts.Model().Relation(ctx, "affected")
	if err != nil {
		return nil, err
	}
	for _, row := range db.Sorted(affected) {
		paths = append(paths, db.Text(row[0]))
	}
	return paths, nil
}

// PropagateMarks returns a function that lists the marks of a node of a lineage and of all that it
// depends on, by the rules of marks.dl. inputs has the edges of each node, and marks the marked nodes.
func PropagateMarks(ctx context.Context, inputs [][]int, marks map[int]int) (listMarks func(node int) []int, err error) {
	db := facts.New()
	edges, marked := db.Relation("lineageEdge", 2), db.Relation("marked", 2)
	for node := 0; len(marks) > 0 && node < len(inputs); node++ {
		for _, input := range inputs[node] {
			edges.Add(db.Int(node), db.Int(input))
		}
		if mark, isMarked := marks[node]; isMarked {
			marked.Add(db.Int(node), db.Int(mark))
		}
	}
	model, err := newModel(db, "marks")
	if err != nil {
		return nil, err
	}
	rows, err := model.Relation(ctx, "hasMark")
	return func(node int) (found []int) {
		for _, row := range rows.Select([]int{0}, db.Int(node)) {
			mark, _ := db.AsInt(row[1])
			found = append(found, mark)
		}
		return found
	}, err
}

// FindDecidingParameters returns, by file, the parameters that may decide its verdict, and those that
// may decide whether it folds on its own. db has the inputs of parameters.dl.
func FindDecidingParameters(ctx context.Context, db *facts.Database) (ofVerdict, ofFold map[string][]string, err error) {
	model, err := newModel(db, "parameters")
	if err != nil {
		return nil, nil, err
	}
	ofVerdict, ofFold = map[string][]string{}, map[string][]string{}
	for name, byFile := range map[string]map[string][]string{"decides": ofVerdict, "decidesFold": ofFold} {
		rows, err := model.Relation(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		for row := range rows.Rows() {
			byFile[db.Text(row[1])] = append(byFile[db.Text(row[1])], db.Text(row[0]))
		}
	}
	return ofVerdict, ofFold, nil
}

func readSource(name string) solver.Source {
	text, _ := files.ReadFile(name + ".dl") // an embedded file cannot fail
	return solver.Source{Name: name + ".dl", Text: string(text)}
}

func newModel(db *facts.Database, sourceName string) (*solver.Model, error) {
	program, err := solver.Parse(readSource(sourceName))
	if err != nil {
		return nil, err
	}
	return solver.NewModel(program, db, solver.Options{})
}
