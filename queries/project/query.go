package project

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/solver"
)

// An Answer has one column for each variable of a goal, and sorted rows. A goal without variables
// has one empty row if it holds. An Answer is safe for concurrent use.
type Answer struct {
	Columns []string
	// Rows hold a string for each symbol, and a json.Number for each number.
	Rows [][]any
	// MissingFiles are the files that run, if the goal reads values and the snapshot has none of theirs.
	MissingFiles []string
	// Opaque are the values that the goal may have read without seeing their contents.
	Opaque []extract.Opaque

	session *session
	model   *solver.Model
	goal    *solver.Goal
	values  [][]facts.Value
}

// Query answers a Datalog goal, such as `runs(F), !seed(F)`. sources add rules for this goal only. The
// relations of values cover the files that fold, unless the snapshot comes from [Snapshot.WithAllValues].
func (s *Snapshot) Query(ctx context.Context, text string, sources ...solver.Source) (*Answer, error) {
	goal, err := solver.ParseGoal(text)
	if err != nil {
		return nil, err
	}
	defer s.lock(ctx)()
	verdicts, err := s.getVerdicts(ctx)
	if err == nil {
		verdicts, err = s.values.extend(ctx, verdicts, sources, goal.Relations()...)
	}
	if err == nil {
		verdicts, err = verdicts.CompleteFor(ctx, goal.Relations()...)
	}
	if err != nil {
		return nil, err
	}
	model := verdicts.Model()
	readsValues, err := s.values.load(ctx, model, model.Program().Dependencies(goal.Relations()...)...)
	if err != nil {
		return nil, err
	}
	result, err := model.Query(ctx, goal)
	if err != nil {
		return nil, err
	}
	a := &Answer{Columns: result.Columns, Rows: make([][]any, len(result.Rows)), session: s.session, model: model, goal: goal, values: result.Rows}
	if readsValues {
		a.MissingFiles = s.listFilesWithoutValues()
		if a.Opaque, err = s.values.values.ListOpaque(ctx, false); err != nil {
			return nil, err
		}
	}
	cells := map[facts.Value]any{}
	for i, row := range result.Rows {
		a.Rows[i] = make([]any, len(row))
		for j, value := range row {
			cell := cells[value]
			if cell == nil {
				if cell = s.values.db.Text(value); value.IsNumber() {
					cell = json.Number(cell.(string))
				}
				cells[value] = cell
			}
			a.Rows[i][j] = cell
		}
	}
	return a, nil
}

// Relations returns the names that a goal may use, sorted.
func (s *Snapshot) Relations(ctx context.Context) ([]string, error) {
	defer s.lock(ctx)()
	verdicts, err := s.getVerdicts(ctx)
	if err != nil {
		return nil, err
	}
	names := verdicts.Model().Names()
	for _, relation := range queries.Library() {
		names = append(names, relation.Name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// WriteFacts writes a relation as a fact file, and returns its number of rows.
func (s *Snapshot) WriteFacts(ctx context.Context, w io.Writer, relation string) (rowCount int, err error) {
	defer s.lock(ctx)()
	verdicts, err := s.getVerdicts(ctx)
	if err == nil {
		verdicts, err = verdicts.CompleteFor(ctx, relation)
	}
	if err != nil {
		return 0, err
	}
	if _, err := s.values.load(ctx, verdicts.Model(), verdicts.Model().Program().Dependencies(relation)...); err != nil {
		return 0, err
	}
	rows, err := verdicts.Model().Relation(ctx, relation)
	if err != nil {
		return 0, err
	}
	return rows.Len(), s.values.db.Write(w, rows)
}

// WriteTSV writes the rows as a fact file.
func (a *Answer) WriteTSV(w io.Writer) error {
	defer a.session.lock(context.Background())()
	relation := facts.NewRelation("answer", len(a.Columns))
	for _, row := range a.values {
		relation.Add(row...)
	}
	return a.model.Database().Write(w, relation)
}
