// Package syntax turns Datalog text into a tree with positions.
//
// The grammar is a subset of Soufflé's, and what is outside the subset is
// refused by name. Negation is pushed inwards as the text is read, so only
// atoms and tests are ever negated. What the names mean, and whether a clause
// can be evaluated, is left to package solver.
package syntax

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
)

// A File is one parsed source.
type File struct {
	Types      []*TypeDecl
	Decls      []*Decl
	Directives []*Directive
	Clauses    []*Clause
}

// A TypeDecl names a subtype, an alias or a union of other types.
type TypeDecl struct {
	At    Location
	Name  string
	Bases []string
}

// A Decl gives the columns of a relation.
type Decl struct {
	facts.Declaration
	At      Location
	TypesAt []Location // by column
}

// A Directive is an .input, .output or .printsize of one relation.
type Directive struct {
	At       Location
	Verb     string // with its dot
	Name     string
	Filename string // "" for the default
}

// A Clause is a rule, or a fact if it has no body. A rule with several heads is
// one Clause for each.
type Clause struct {
	At    Location
	Text  string
	Label string // a rule id such as F-Succ, from the comment after or above it
	Head  *Literal
	Body  []*Literal
}

// LiteralKind tells the forms of a [Literal] apart.
type LiteralKind uint8

// The forms of a [Literal].
const (
	Atom LiteralKind = iota // Name(Args)
	Test                    // a comparison, contains or match, called Name, of two Args
	Or                      // one of the Branches holds; false has none
)

// A Literal is one condition of a body.
type Literal struct {
	At       Location
	Kind     LiteralKind
	Negated  bool // never set on an Or or a comparison
	Name     string
	Args     []*Term
	Branches [][]*Literal
}

// TermKind tells the forms of a [Term] apart.
type TermKind uint8

// The forms of a [Term].
const (
	Variable  TermKind = iota // called Text
	Wildcard                  // _
	Symbol                    // Text, unescaped
	Number                    // Text, in decimal
	Call                      // the operator or function Text, applied to Args
	Aggregate                 // Text over the matches of Body; Args holds the target, if any
)

// A Term is an expression.
type Term struct {
	At   Location
	Kind TermKind
	Text string
	Args []*Term
	Body []*Literal
}

// Collect returns the atoms of the literals, and their terms of one kind, in the order written.
// It enters aggregates only if isDeep is set.
func Collect(kind TermKind, isDeep bool, literals ...*Literal) (atoms []*Literal, terms []*Term) {
	var visit func(args []*Term, body []*Literal)
	visit = func(args []*Term, body []*Literal) {
		for _, t := range args {
			if t.Kind == kind {
				terms = append(terms, t)
			}
			if isDeep || t.Kind != Aggregate {
				visit(t.Args, t.Body)
			}
		}
		for _, l := range body {
			if l.Kind == Atom {
				atoms = append(atoms, l)
			}
			visit(l.Args, slices.Concat(l.Branches...))
		}
	}
	visit(nil, literals)
	return atoms, terms
}

// negatedComparisons has, for each comparison, the one that holds exactly when it does not.
var negatedComparisons = map[string]string{"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// negateBody applies De Morgan's laws to a conjunction.
func negateBody(at Location, body []*Literal) []*Literal {
	branches := make([][]*Literal, len(body))
	for i, l := range body {
		switch {
		case l.Kind == Or:
			for _, branch := range l.Branches {
				branches[i] = append(branches[i], negateBody(l.At, branch)...)
			}
			continue
		case negatedComparisons[l.Name] != "":
			l.Name = negatedComparisons[l.Name]
		default:
			l.Negated = !l.Negated
		}
		branches[i] = []*Literal{l}
	}
	return newDisjunction(at, branches)
}

func newDisjunction(at Location, branches [][]*Literal) []*Literal {
	if len(branches) == 1 {
		return branches[0]
	}
	return []*Literal{{At: at, Kind: Or, Branches: branches}}
}
