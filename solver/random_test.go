package solver_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

// Random programs over the numbers below domain are evaluated from their
// definition: by trying every assignment of the variables, round after round.
// The generator builds each construct's text and meaning together, so nothing is
// shared with the solver.

const (
	domain    = 4
	relations = 6
)

var programs = flag.Int("programs", 300, "how many random programs to check")

var variableNames = []string{"X", "Y", "Z", "L"} // L is an aggregate's own

type (
	assignment [4]int
	naiveFact  struct {
		relation int
		row      [3]int
	}
	heights map[naiveFact]int
)

type naiveTerm struct {
	text  string
	value func(assignment) int // nil for _
}

type naiveLiteral struct {
	text  string
	holds func(heights, assignment) bool
}

type naiveRule struct {
	text string
	head int
	args []naiveTerm
	body naiveLiteral
}

type generator struct {
	*rand.Rand
	arity [relations]int
	reads [relations][relations]bool
	head  int
}

func newVariable(i int) naiveTerm {
	return naiveTerm{variableNames[i], func(a assignment) int { return a[i] }}
}

func (g *generator) generateTerm(variables int) naiveTerm {
	n, v := g.IntN(domain), newVariable(g.IntN(variables))
	switch g.IntN(8) {
	case 0:
		return naiveTerm{strconv.Itoa(n), func(assignment) int { return n }}
	case 1:
		return naiveTerm{fmt.Sprintf("(%s+%d)%%%d", v.text, n, domain), func(a assignment) int { return (v.value(a) + n) % domain }}
	}
	return v
}

func formatAtom(relation int, args []naiveTerm) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return fmt.Sprintf("r%d(%s)", relation, strings.Join(texts, ", "))
}

// generateAtom returns the text of an atom of a relation below the limit, and a count of its matches.
func (g *generator) generateAtom(limit, variables int) (string, func(heights, assignment) int) {
	relation := g.IntN(limit)
	g.reads[g.head][relation] = true
	args := make([]naiveTerm, g.arity[relation])
	for i := range args {
		if args[i] = g.generateTerm(variables); g.IntN(5) == 0 {
			args[i] = naiveTerm{text: "_"}
		}
	}
	var count func(known heights, a assignment, f naiveFact, column int) int
	count = func(known heights, a assignment, f naiveFact, column int) (n int) {
		if column == len(args) {
			if _, ok := known[f]; ok {
				return 1
			}
			return 0
		}
		for f.row[column] = range domain {
			if args[column].value == nil || args[column].value(a) == f.row[column] {
				n += count(known, a, f, column+1)
			}
		}
		return n
	}
	return formatAtom(relation, args), func(known heights, a assignment) int { return count(known, a, naiveFact{relation: relation}, 0) }
}

// generateLiteral makes a literal. Relations come in pairs, each of which may be
// recursive, and may negate or aggregate only earlier pairs.
func (g *generator) generateLiteral(depth int) naiveLiteral {
	earlier := g.head &^ 1
	switch kind := g.IntN(10); {
	case kind == 0 && earlier > 0:
		text, count := g.generateAtom(earlier, 3)
		return naiveLiteral{"!" + text, func(known heights, a assignment) bool { return count(known, a) == 0 }}
	case kind == 1 && earlier > 0:
		return g.generateAggregate(earlier)
	case kind == 2:
		op, left, right := g.IntN(4), g.generateTerm(3), g.generateTerm(3)
		return naiveLiteral{left.text + []string{" = ", " != ", " < ", " >= "}[op] + right.text, func(_ heights, a assignment) bool {
			x, y := left.value(a), right.value(a)
			return []bool{x == y, x != y, x < y, x >= y}[op]
		}}
	case kind == 3 && depth < 2:
		return g.generateOr(depth)
	}
	text, count := g.generateAtom(earlier+2, 3)
	return naiveLiteral{text, func(known heights, a assignment) bool { return count(known, a) > 0 }}
}

func (g *generator) generateOr(depth int) naiveLiteral {
	left, right := g.generateBody(1+g.IntN(2), depth+1), g.generateBody(1, depth+1)
	return naiveLiteral{"(" + left.text + "; " + right.text + ")", func(known heights, a assignment) bool {
		return left.holds(known, a) || right.holds(known, a)
	}}
}

func (g *generator) generateAggregate(limit int) naiveLiteral {
	text, count := g.generateAtom(limit, 4)
	op, bound, equal := g.IntN(3), newVariable(g.IntN(3)), g.IntN(2)
	return naiveLiteral{
		fmt.Sprintf("%s %s %s : { d(L), %s }", bound.text, []string{"<=", "="}[equal], []string{"count", "min L", "max L"}[op], text),
		func(known heights, a assignment) bool {
			var matches []int
			for a[3] = range domain {
				if count(known, a) > 0 { // matches that differ only under a _ count once
					matches = append(matches, a[3])
				}
			}
			if len(matches) == 0 {
				return op == 0 && bound.value(a) == 0
			}
			result := []int{len(matches), slices.Min(matches), slices.Max(matches)}[op]
			return bound.value(a) == result || equal == 0 && bound.value(a) < result
		},
	}
}

func newConjunction(left, right naiveLiteral) naiveLiteral {
	return naiveLiteral{left.text + ", " + right.text, func(known heights, a assignment) bool {
		return left.holds(known, a) && right.holds(known, a)
	}}
}

func (g *generator) generateBody(literals, depth int) naiveLiteral {
	if literals == 1 {
		return g.generateLiteral(depth)
	}
	return newConjunction(g.generateLiteral(depth), g.generateBody(literals-1, depth))
}

func (g *generator) generateRule() naiveRule {
	g.head = g.IntN(relations)
	if shaped, ok := g.generateShapedRule(); ok {
		return shaped
	}
	r := naiveRule{head: g.head, body: g.generateBody(1+g.IntN(3), 0)}
	if g.IntN(10) == 0 { // more disjunctions than are multiplied out
		for range 6 {
			r.body = newConjunction(r.body, g.generateOr(1))
		}
	}
	for range g.arity[r.head] {
		r.args = append(r.args, g.generateTerm(3))
	}
	// d holds the whole domain, so it changes nothing, and is added only where the solver asks.
	r.text = formatAtom(r.head, r.args) + " :- " + r.body.text
	for _, name := range variableNames[:3] {
		if strings.Contains(r.body.text, "{") {
			r.text += ", d(" + name + ")"
		}
	}
	for {
		_, err := solver.Parse(solver.Source{Text: r.text + "."})
		if err == nil {
			return r
		}
		_, rest, _ := strings.Cut(err.Error(), ": variable ")
		if rest == "" || strings.Contains(r.text, "d("+rest[:1]+")") {
			panic(fmt.Sprint(r.text, err))
		}
		r.text += ", d(" + rest[:1] + ")"
	}
}

// generateShapedRule sometimes makes a rule of a shape that has a strategy of its own, which random
// arguments would rarely give: linear or transitive recursion, or a cycle.
func (g *generator) generateShapedRule() (naiveRule, bool) {
	other := g.IntN(g.head&^1 + 2)
	if g.arity[g.head] != 2 || g.arity[other] != 2 || g.IntN(4) == 0 {
		return naiveRule{}, false
	}
	atom := func(relation, first, second int) naiveLiteral {
		g.reads[g.head][relation] = true
		return naiveLiteral{formatAtom(relation, []naiveTerm{newVariable(first), newVariable(second)}), func(known heights, a assignment) bool {
			_, hasMatch := known[naiveFact{relation, [3]int{a[first], a[second]}}]
			return hasMatch
		}}
	}
	r := naiveRule{head: g.head, args: []naiveTerm{newVariable(0), newVariable(2)}}
	switch g.IntN(5) {
	case 0:
		r.body = newConjunction(atom(g.head, 0, 1), atom(other, 1, 2))
	case 1:
		r.body = newConjunction(atom(other, 0, 1), atom(g.head, 1, 2))
	case 2:
		r.body = newConjunction(atom(g.head, 1, 2), atom(g.head, 0, 1))
	case 3:
		r.body = atom(other, 2, 0)
	default:
		r.body = newConjunction(newConjunction(atom(other, 0, 1), atom(other, 1, 2)), atom(other, 2, 0))
	}
	r.text = formatAtom(r.head, r.args) + " :- " + r.body.text
	return r, true
}

// listDerivable returns what the rule derives in one step from the known facts.
func (r naiveRule) listDerivable(known heights) (derived []naiveFact) {
	for n := range domain * domain * domain {
		if a := (assignment{n % domain, n / domain % domain, n / domain / domain}); r.body.holds(known, a) {
			f := naiveFact{relation: r.head}
			for i, arg := range r.args {
				f.row[i] = arg.value(a)
			}
			derived = append(derived, f)
		}
	}
	return derived
}

// listStrata returns the sets of mutually recursive relations, in an order to solve them in.
func (g *generator) listStrata() (strata [][]int) {
	for a := 0; a < relations; a += 2 {
		switch b := a + 1; {
		case g.reads[a][b] && g.reads[b][a]:
			strata = append(strata, []int{a, b})
		case g.reads[a][b]:
			strata = append(strata, []int{b}, []int{a})
		default:
			strata = append(strata, []int{a}, []int{b})
		}
	}
	return strata
}

func computeNaiveFixpoint(rules []naiveRule, stratum []int, known heights) {
	for round, size := 1, -1; size < len(known); round++ {
		before := maps.Clone(known)
		size = len(before)
		for _, r := range rules {
			if !slices.Contains(stratum, r.head) {
				continue
			}
			for _, f := range r.listDerivable(before) {
				if _, ok := known[f]; !ok {
					known[f] = round
				}
			}
		}
	}
}

// A randomCase is a program, its inputs, and what it must derive.
type randomCase struct {
	generator
	rules              []naiveRule // rule i is on line i+1
	text, declarations string
	db                 *facts.Database
	known              heights
}

func newRandomCase(seed uint64) *randomCase {
	c := &randomCase{generator: generator{Rand: rand.New(rand.NewPCG(seed, 0))}, db: facts.New(), known: heights{}}
	for n := range domain {
		c.db.Relation("d", 1).Add(c.db.Int(n))
	}
	for relation := range relations {
		c.arity[relation] = []int{0, 1, 1, 2, 2, 2, 3}[c.IntN(7)]
		if relation > 1 && c.IntN(2) == 0 { // a relation with supplied rows is not factored
			c.declarations += fmt.Sprintf(".decl r%d(%s)\n", relation, strings.Join([]string{"a: number", "b: number", "c: number"}[:c.arity[relation]], ", "))
			continue
		}
		rows := c.db.Relation(fmt.Sprint("r", relation), c.arity[relation])
		for range c.IntN(2 + 2*c.arity[relation]) {
			f := naiveFact{relation: relation}
			for i := range c.arity[relation] {
				f.row[i] = c.IntN(domain)
			}
			c.known[f] = 0
			rows.Add(c.toFact(f).Values...)
		}
	}
	for range 3 + c.IntN(10) {
		r := c.generateRule()
		c.rules, c.text = append(c.rules, r), c.text+r.text+".\n"
	}
	c.text += c.declarations
	for _, stratum := range c.listStrata() {
		computeNaiveFixpoint(c.rules, stratum, c.known)
	}
	return c
}

func (c *randomCase) toFact(f naiveFact) solver.Fact {
	fact := solver.Fact{Relation: fmt.Sprint("r", f.relation)}
	for _, n := range f.row[:c.arity[f.relation]] {
		fact.Values = append(fact.Values, c.db.Int(n))
	}
	return fact
}

func (c *randomCase) toNaiveFact(fact solver.Fact) naiveFact {
	f := naiveFact{relation: int(fact.Relation[1] - '0')}
	for i, v := range fact.Values {
		f.row[i], _ = c.db.AsInt(v)
	}
	return f
}

// checkProof checks that the fact's step has the least height, and that its
// clause derives the fact when the step's premises are all that its stratum holds.
func (c *randomCase) checkProof(t *testing.T, m *solver.Model, f naiveFact) {
	step, err := m.Prove(t.Context(), c.toFact(f))
	if err != nil || step.Height != c.known[f] || (step.Clause == nil) != (step.Height == 0) {
		t.Fatalf("%v has height %d, but its step is %+v, %v", f, c.known[f], step, err)
	}
	if step.Clause == nil {
		return
	}
	strata := c.listStrata()
	stratum := strata[slices.IndexFunc(strata, func(s []int) bool { return slices.Contains(s, f.relation) })]
	given := maps.Clone(c.known)
	maps.DeleteFunc(given, func(f naiveFact, _ int) bool { return slices.Contains(stratum, f.relation) })
	for _, premise := range step.Premises {
		if premise.Kind != solver.Holds || premise.Fact.Relation == "d" {
			continue
		}
		p := c.toNaiveFact(premise.Fact)
		height, ok := c.known[p]
		if !ok || slices.Contains(stratum, p.relation) && height >= step.Height {
			t.Fatalf("%s cannot support %v", premise.Text, f)
		}
		given[p] = height
	}
	if !slices.Contains(c.rules[step.Clause.Pos.Line-1].listDerivable(given), f) {
		t.Fatalf("%+v does not prove %v", step, f)
	}
}

func TestAgreesWithNaiveEvaluation(t *testing.T) {
	for seed := range uint64(*programs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newRandomCase(seed)
			t.Log("\n" + c.text)
			solver.SplitEveryJoin(t, seed%2 == 0)
			m, err := solveWith(t, c.db, solver.Options{}, c.text)
			if err != nil {
				t.Fatal(err)
			}
			total := 0
			for relation := range relations {
				rows, err := m.Relation(t.Context(), fmt.Sprint("r", relation))
				if err != nil {
					t.Fatal(err)
				}
				total += rows.Len()
			}
			if total != len(c.known) {
				t.Errorf("got %d rows, expected %d", total, len(c.known))
			}
			for f := range c.known {
				c.checkProof(t, m, f)
			}
		})
	}
}

// A goal with constants is answered, proved and refuted from part of the rows.
func TestGoalsAgreeWithNaiveEvaluation(t *testing.T) {
	for seed := range uint64(*programs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newRandomCase(seed)
			for relation := range relations {
				for pattern := 1; pattern < 1<<c.arity[relation]; pattern++ {
					c.checkGoal(t, relation, pattern)
				}
			}
			c.checkCompoundGoal(t)
		})
	}
}

// checkGoal asks for the rows that have random constants in the columns whose bits are set in pattern.
func (c *randomCase) checkGoal(t *testing.T, relation, pattern int) {
	args, expected := make([]naiveTerm, c.arity[relation]), maps.Clone(c.known)
	var asked naiveFact
	for column := range args {
		if args[column] = newVariable(column); pattern>>column&1 != 0 {
			asked.row[column] = c.IntN(domain)
			args[column].text = strconv.Itoa(asked.row[column])
			maps.DeleteFunc(expected, func(f naiveFact, _ int) bool { return f.relation != relation || f.row[column] != asked.row[column] })
		}
	}
	text := formatAtom(relation, args)
	m, goal := newLazyModel(c.db, solver.Options{}, c.text), must(solver.ParseGoal(text))
	answer := must(m.Query(t.Context(), goal))
	if len(answer.Rows) != len(expected) {
		t.Fatalf("%s\n%s has %d rows, expected %v", c.text, text, len(answer.Rows), expected)
	}
	for _, row := range answer.Rows {
		c.checkProof(t, m, c.toNaiveFact(must(m.Explain(t.Context(), goal, row))[0].Fact))
	}
	for _, failure := range must(m.WhyNot(t.Context(), goal)) {
		if missing := failure.Failed; missing.Kind == solver.Holds && strings.HasPrefix(missing.Fact.Relation, "r") {
			if _, hasMatch := c.known[c.toNaiveFact(missing.Fact)]; hasMatch {
				t.Fatalf("%s\n%s is said to fail at %s, which holds", c.text, text, missing.Text)
			}
		}
	}
}

// checkCompoundGoal asks a goal with joins, negation and aggregates.
func (c *randomCase) checkCompoundGoal(t *testing.T) {
	c.head = relations - 1
	body, x := c.generateBody(3, 0), c.IntN(domain)
	text, expected := fmt.Sprintf("X = %d, d(Y), d(Z), %s", x, body.text), 0
	for n := range domain * domain {
		if body.holds(c.known, assignment{x, n % domain, n / domain}) {
			expected++
		}
	}
	answer := must(newLazyModel(c.db, solver.Options{}, c.text).Query(t.Context(), must(solver.ParseGoal(text))))
	if len(answer.Rows) != expected {
		t.Fatalf("%s\n%s has %d rows, expected %d", c.text, text, len(answer.Rows), expected)
	}
}
