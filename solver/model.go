package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// Options limits the work of a [Model]. A zero field means its default.
type Options struct {
	MaxRows        int   // derived rows, in all relations together
	MaxRounds      int   // rounds of one recursion
	MaxBytes       int64 // memory for derived rows, their indexes and new values
	MaxSymbolBytes int   // the length of a symbol that cat makes
}

// The defaults of [Options].
const (
	DefaultMaxRows        = 50_000_000
	DefaultMaxRounds      = 10_000_000
	DefaultMaxBytes       = 1 << 30
	defaultMaxSymbolBytes = 16 << 20
)

// ErrLimit is the cause of an [Error] that reports a limit of [Options].
var ErrLimit = errors.New("limit exceeded")

// A Model is the rows that a program derives from a database. It computes a
// relation when it is first needed, and keeps it. The database gains only
// values and indexes, so other models may be made of it; but neither is safe
// for concurrent use.
type Model struct {
	program *Program
	db      *facts.Database
	options Options

	tables    map[string]*table // the relations that are complete
	rowCount  int               // derived rows in tables
	byteCount int64             // memory in tables and the values made for them
	decimals  columnTypes       // nil until a rule divides
	provers   map[proverKey]*prover

	proofModel *Model  // has the rows that prove the goal last explained
	proofGoal  *Goal   // that goal, if proofModel serves all its rows
	proofRules []*rule // those of that goal
	demandCost int     // rows derived to explain the last goal
}

// NewModel returns a model that has computed nothing yet. It reports an
// *[Error] if the program uses a relation that is neither declared, defined nor
// in the database.
func NewModel(program *Program, db *facts.Database, options Options) (_ *Model, err error) {
	defer syntax.Catch(&err)
	const maxRowCount, maxByteCount = 1 << 30, 1 << 35 // what a facts.Value and a row number can count
	m := &Model{
		program: program,
		db:      db,
		options: Options{
			MaxRows:        min(cmp.Or(options.MaxRows, DefaultMaxRows), maxRowCount),
			MaxRounds:      min(cmp.Or(options.MaxRounds, DefaultMaxRounds), maxRowCount),
			MaxBytes:       min(cmp.Or(options.MaxBytes, DefaultMaxBytes), maxByteCount),
			MaxSymbolBytes: cmp.Or(options.MaxSymbolBytes, defaultMaxSymbolBytes),
		},
		tables:  map[string]*table{},
		provers: map[proverKey]*prover{},
	}
	for _, r := range program.relationList {
		m.checkUse(r.name, r.arity, r.at)
	}
	return m, nil
}

// Solve returns a model in which the requested relations are computed. If none is
// named, these are the program's outputs, or without any, all its relations.
func Solve(ctx context.Context, program *Program, db *facts.Database, options Options, requestedRelations ...string) (*Model, error) {
	m, err := NewModel(program, db, options)
	if err != nil {
		return nil, err
	}
	if len(requestedRelations) == 0 {
		requestedRelations = program.Outputs()
	}
	if len(requestedRelations) == 0 {
		requestedRelations = slices.DeleteFunc(program.Relations(), func(name string) bool { return !program.Defines(name) })
	}
	for _, name := range requestedRelations {
		if _, err := m.Relation(ctx, name); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Extend returns a model of the program with the sources added. It shares the
// computed relations that they do not affect, and leaves m as it is.
func (m *Model) Extend(sources ...Source) (*Model, error) {
	program, err := m.program.With(sources...)
	if err != nil {
		return nil, err
	}
	next, err := NewModel(program, m.db, m.options)
	if err != nil {
		return nil, err
	}
	readers := map[*relation][]*relation{}
	var changed []*relation
	for _, r := range program.relationList {
		for _, read := range r.reads {
			readers[read] = append(readers[read], r)
		}
		old := cmp.Or(m.program.relations[r.name], &relation{})
		if len(old.rules) != len(r.rules) || old.decl != r.decl {
			changed = append(changed, r)
		}
	}
	maps.Copy(next.tables, m.tables)
	for ; len(changed) > 0; changed = changed[1:] {
		delete(next.tables, changed[0].name)
		changed = append(changed, readers[changed[0]]...)
		delete(readers, changed[0])
	}
	for _, t := range next.tables {
		next.rowCount, next.byteCount = next.rowCount+t.derivedRows, next.byteCount+t.derivedBytes
	}
	return next, nil
}

// Supply gives this model, and not its database, the rows of a relation that is declared, has no
// clause and has not been needed yet. So what one relation yields can be an input to the next.
func (m *Model) Supply(rows *facts.Relation) error {
	r := m.program.relations[rows.Name()]
	if r == nil || r.isDefined || r.arity != rows.Arity() || m.tables[r.name] != nil {
		return fmt.Errorf("%s is not an unread input with %s", rows.Name(), formatCount(rows.Arity(), "column"))
	}
	m.tables[r.name] = &table{Relation: rows}
	return nil
}

// Program returns the model's program.
func (m *Model) Program() *Program { return m.program }

// Database returns the database that holds the model's inputs and values.
func (m *Model) Database() *facts.Database { return m.db }

// Names returns the relations that can be asked for, sorted.
func (m *Model) Names() []string {
	names := slices.DeleteFunc(append(m.program.Relations(), m.db.Names()...), func(name string) bool { return !m.hasRelation(name) })
	slices.Sort(names)
	return slices.Compact(names)
}

// Relation returns the named relation, computing it if necessary. The caller must
// not add to it. Derived rows are in the order of their heights.
func (m *Model) Relation(ctx context.Context, name string) (_ *facts.Relation, err error) {
	defer syntax.Catch(&err)
	if !m.hasRelation(name) {
		return nil, errors.New(m.describeUnknown(name))
	}
	return m.getTable(ctx, name).Relation, nil
}

func (m *Model) hasRelation(name string) bool {
	r := m.program.relations[name]
	_, supplied := m.db.Arity(name)
	return supplied || r != nil && (r.isDefined || r.decl != nil)
}

func (m *Model) describeUnknown(name string) string {
	return fmt.Sprintf("unknown relation %s: no clause, declaration or input gives it%s", name, spelling.FormatHint(name, m.Names()))
}

// checkUse checks that a relation exists, and fits the database.
func (m *Model) checkUse(name string, arity int, at syntax.Location) {
	if !m.hasRelation(name) {
		syntax.Fail(at, "%s", m.describeUnknown(name))
	}
	checkSuppliedArity(m.db, name, arity, at)
}

func checkSuppliedArity(db *facts.Database, name string, arity int, at syntax.Location) {
	if columns, supplied := db.Arity(name); supplied && arity >= 0 && columns != arity {
		syntax.Fail(at, "%s has %s in the database, but %d here", name, formatCount(columns, "column"), arity)
	}
}

// getTable returns the complete table of a relation that exists.
func (m *Model) getTable(ctx context.Context, name string) *table {
	switch r := m.program.relations[name]; {
	case m.tables[name] != nil:
	case r == nil:
		m.tables[name] = &table{Relation: m.db.Find(name)}
	case r.isDefined:
		m.solve(ctx, r.stratum.relations)
	default:
		m.tables[name] = &table{Relation: m.getSuppliedRows(r)}
	}
	return m.tables[name]
}

// getSuppliedRows returns the rows that the database has for a relation.
func (m *Model) getSuppliedRows(r *relation) *facts.Relation {
	checkSuppliedArity(m.db, r.name, r.arity, r.at)
	rows := m.db.Find(r.name)
	if rows == nil && r.isInput {
		syntax.Fail(r.at, "%s is an input, but the database does not have it", r.name)
	}
	return cmp.Or(rows, facts.NewRelation(r.name, r.arity))
}

// keepsFraction reports whether dividing values of the slot's class is exact
// rather than truncating: whether a float column or a decimal reaches it.
func (m *Model) keepsFraction(r *rule, v slot) bool {
	if m.decimals == nil {
		m.decimals = columnTypes{}
		for _, name := range m.db.Names() {
			if m.program.Columns(name) == nil {
				m.decimals[name] = m.findDecimalColumns(m.db.Find(name))
			}
		}
		m.decimals.inferTypes(m.program, decimal, false)
	}
	return m.decimals.getClassTypes(r.original)[r.typeClass[v]]&decimal != 0
}

func (m *Model) findDecimalColumns(rows *facts.Relation) []typeFlags {
	columns := make([]typeFlags, rows.Arity())
	for row := range rows.Rows() {
		for i, v := range row {
			if v.IsNumber() && !m.db.AsNumber(v).IsInteger() {
				columns[i] = decimal
			}
		}
	}
	return columns
}
