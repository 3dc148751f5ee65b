package facts

import "context"

// A Demand says which rows a [Phase] has to add.
type Demand uint8

// The demands, in increasing order. Both of the last two give the same verdicts.
const (
	noDemand       Demand = iota
	DemandVerdicts        // the rows that can change a verdict
	DemandAll             // also those about files that run anyway
)

// ExtraPrefix starts the names of the relations that hold the rows which only DemandAll adds, so
// that the answers from the others never change. Names omits these relations.
const ExtraPrefix = "_extra_"

// A Phase adds the input rows that depend on derived relations, so that code which knows no
// solver can fill a database in two steps. Each call of derive evaluates the named relations from
// the database's current rows.
type Phase func(ctx context.Context, demand Demand, derive Deriver) error

// A Deriver evaluates the named relations.
type Deriver func(names ...string) ([]*Relation, error)

// Remove deletes a relation, such as an input that only the phase needs.
func (db *Database) Remove(name string) {
	delete(db.relations, name)
	delete(db.deferred, name)
}

// SetPhase sets the phase that completes the database.
func (db *Database) SetPhase(phase Phase) { db.phase, db.metDemand = phase, noDemand }

// NeedsPhase reports whether the database has a phase that has not yet met demand.
func (db *Database) NeedsPhase(demand Demand) bool { return db.phase != nil && db.metDemand < demand }

// RunPhase runs the database's phase, if NeedsPhase(demand).
func (db *Database) RunPhase(ctx context.Context, demand Demand, derive Deriver) (err error) {
	if db.NeedsPhase(demand) {
		if err = db.phase(ctx, demand, derive); err == nil {
			db.metDemand = demand
		}
	}
	return err
}
