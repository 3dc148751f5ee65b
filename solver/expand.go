package solver

import (
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

const (
	// Up to this many alternatives, all of a clause's disjunctions are multiplied
	// out, which gives the planner the most freedom. Past it, those that only
	// test variables bound elsewhere stay whole, and so cost nothing exponential.
	maxExpandedAlternatives = 32
	maxAlternatives         = 4096
)

// A nameSet is a set of variable names.
type nameSet map[string]bool

// listVariables returns each occurrence of a variable; those inside aggregates only if isDeep is set.
func listVariables(isDeep bool, literals ...*syntax.Literal) []*syntax.Term {
	_, variables := syntax.Collect(syntax.Variable, isDeep, literals...)
	return variables
}

// findGroundedNames returns the given names and those that the body's atoms and
// equations bind. Disjunctions bind nothing, and aggregates count as values.
func findGroundedNames(body []*syntax.Literal, given nameSet) nameSet {
	names := maps.Collect(maps.All(given))
	isGround := func(t *syntax.Term) bool {
		return !slices.ContainsFunc(listVariables(false, &syntax.Literal{Args: []*syntax.Term{t}}), func(v *syntax.Term) bool { return !names[v.Text] })
	}
	for before := -1; before < len(names); {
		before = len(names)
		for _, l := range body {
			for i, arg := range l.Args {
				if arg.Kind == syntax.Variable && !names[arg.Text] &&
					(l.Kind == syntax.Atom && !l.Negated || l.Name == "=" && isGround(l.Args[1-i])) {
					names[arg.Text] = true
				}
			}
		}
	}
	return names
}

// expandDisjunctions calls emit with conjunctions that together mean the same as body. The
// given names are bound already, and head, if any, also uses the body's
// variables. Disjunctions that bind nothing for others are multiplied out only
// if that gives no more than maxExpanded alternatives.
func expandDisjunctions(head *syntax.Literal, body []*syntax.Literal, given nameSet, maxExpanded int, emit func([]*syntax.Literal)) {
	if len(body) > maxLiterals {
		syntax.Fail(body[maxLiterals].At, "a rule may have at most %d conditions", maxLiterals)
	}
	split := slices.IndexFunc(body, func(l *syntax.Literal) bool { return l.Kind == syntax.Or })
	if split >= 0 && countAlternatives(body) > maxExpanded {
		split, maxExpanded = findBindingDisjunction(head, body, given), 0
	}
	if split < 0 {
		emit(body)
		return
	}
	for _, branch := range body[split].Branches {
		expandDisjunctions(head, slices.Concat(body[:split], branch, body[split+1:]), given, maxExpanded, emit)
	}
}

// countAlternatives returns a bound on the conjunctions that body multiplies
// out to, on the way or in the end.
func countAlternatives(body []*syntax.Literal) int {
	product := 1
	for _, l := range body {
		sum := 0
		for _, branch := range l.Branches {
			sum += countAlternatives(branch)
		}
		product = min(product*max(sum, 1), maxAlternatives)
	}
	return product
}

// findBindingDisjunction returns the index of the first disjunction that shares an
// unbound variable with the rest of the clause, or -1.
func findBindingDisjunction(head *syntax.Literal, body []*syntax.Literal, given nameSet) int {
	bound, users := findGroundedNames(body, given), body
	if head != nil {
		users = append(slices.Clip(body), head)
	}
	lastUser := map[string]int{}
	shared := nameSet{}
	for i, l := range users {
		for _, v := range listVariables(true, l) {
			if last, seen := lastUser[v.Text]; seen && last != i && !bound[v.Text] {
				shared[v.Text] = true
			}
			lastUser[v.Text] = i
		}
	}
	return slices.IndexFunc(body, func(l *syntax.Literal) bool {
		return l.Kind == syntax.Or && slices.ContainsFunc(listVariables(false, l), func(v *syntax.Term) bool { return shared[v.Text] })
	})
}
