// Package facts stores relations: sets of rows whose columns are symbols and
// exact numbers. It also reads and writes them as tab-separated fact files.
//
// A [Database] interns every symbol and number as a four-byte [Value], so rows
// are compared and hashed as integers. A [Relation] only grows, and a row keeps
// its number permanently, which lets a solver treat "the rows of one round" as a
// range. Deriving rows is left to package solver.
//
// Nothing here is safe for concurrent use, except reads of tables and indexes that are already built.
package facts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Database is a set of named relations and the values that they mention.
type Database struct {
	symbols   symbolTable
	numbers   numberTable
	relations map[string]*Relation
	deferred  map[string]func(*Relation)

	phase     Phase
	metDemand Demand
}

// New returns an empty database.
func New() *Database {
	return &Database{
		symbols:   newSymbolTable(),
		numbers:   numberTable{integers: NewRelation("", 2), byText: map[string]Value{}},
		relations: map[string]*Relation{},
		deferred:  map[string]func(*Relation){},
	}
}

// Relation returns the relation of that name, creating it if necessary.
// It panics if the relation exists with another arity.
func (db *Database) Relation(name string, arity int) *Relation {
	r := db.Find(name)
	if r == nil {
		r = NewRelation(name, arity)
		db.relations[name] = r
	}
	if r.arity != arity {
		panic(fmt.Sprintf("facts: relation %s has %d columns, not %d", name, r.arity, arity))
	}
	return r
}

// Find returns the relation of that name, or nil.
func (db *Database) Find(name string) *Relation {
	r := db.relations[name]
	if fill := db.deferred[name]; fill != nil {
		delete(db.deferred, name)
		fill(r)
	}
	return r
}

// Arity returns the number of columns of the relation of that name, without filling a deferred one.
func (db *Database) Arity(name string) (arity int, exists bool) {
	if r := db.relations[name]; r != nil {
		return r.arity, true
	}
	return 0, false
}

// Defer creates a relation whose rows fill adds when it is first asked for, if it ever is.
func (db *Database) Defer(name string, arity int, fill func(*Relation)) {
	db.Relation(name, arity)
	db.deferred[name] = fill
}

// Names returns the names of the relations, sorted.
func (db *Database) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(db.relations)), func(name string) bool { return strings.HasPrefix(name, ExtraPrefix) })
}

// ValueBytes estimates the memory that interned symbols and numbers hold.
func (db *Database) ValueBytes() int64 { return db.symbols.countBytes() + db.numbers.countBytes() }
