package solver_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func newFlightModel() *solver.Model {
	db := facts.New()
	flight := db.Relation("flight", 2)
	for _, leg := range [][2]string{{"Oslo", "Rome"}, {"Rome", "Lima"}, {"Lima", "Cusco"}, {"Perth", "Suva"}} {
		flight.Add(db.Symbol(leg[0]), db.Symbol(leg[1]))
	}
	program := must(solver.Parse(solver.Source{Name: "trips.dl", Text: `
		reach("Oslo").                      // R-Home
		reach(B) :- reach(A), flight(A, B). // R-Fly
	`}))
	return must(solver.NewModel(program, db, solver.Options{}))
}

func Example() {
	db := facts.New()
	db.Relation("edge", 2).Add(db.Symbol("a"), db.Symbol("b"))
	db.Relation("edge", 2).Add(db.Symbol("b"), db.Symbol("c"))

	program := must(solver.Parse(solver.Source{Name: "path.dl", Text: `
		path(X, Y) :- edge(X, Y).
		path(X, Z) :- path(X, Y), edge(Y, Z).
	`}))
	ctx := context.Background()
	model := must(solver.Solve(ctx, program, db, solver.Options{}))
	for _, row := range db.Sorted(must(model.Relation(ctx, "path"))) {
		fmt.Println(db.Text(row[0]), db.Text(row[1]))
	}
	// Output:
	// a b
	// a c
	// b c
}

func ExampleModel_Query() {
	model := newFlightModel()
	answer := must(model.Query(context.Background(), must(solver.ParseGoal(`reach(City), !flight(City, _)`))))
	fmt.Println(answer.Columns[0], "=", model.Database().Text(answer.Rows[0][0]))
	// Output: City = Cusco
}

func ExampleModel_Extend() {
	model := must(newFlightModel().Extend(solver.Source{Name: "more.dl", Text: `flight("Cusco", "Perth").`}))
	fmt.Println(must(model.Relation(context.Background(), "reach")).Len(), "cities")
	// Output: 6 cities
}

func ExampleModel_Prove() {
	model := newFlightModel()
	fact := solver.Fact{Relation: "reach", Values: []facts.Value{model.Database().Symbol("Lima")}}
	for {
		step := must(model.Prove(context.Background(), fact))
		fmt.Println(model.Format(fact), "by", step.Clause.Label, "at", step.Clause.Pos)
		if len(step.Premises) == 0 {
			break
		}
		fact = step.Premises[0].Fact
	}
	// Output:
	// reach("Lima") by R-Fly at trips.dl:3:3
	// reach("Rome") by R-Fly at trips.dl:3:3
	// reach("Oslo") by R-Home at trips.dl:2:3
}

func ExampleModel_WhyNot() {
	failures := must(newFlightModel().WhyNot(context.Background(), must(solver.ParseGoal(`reach("Suva")`))))
	for _, failure := range failures[1:] { // the first is the goal's own
		fmt.Println(failure.Clause.Label, "lacks", failure.Failed.Text)
	}
	// Output:
	// R-Fly lacks reach("Perth")
	// R-Fly lacks flight(A, "Perth")
}

func ExampleError() {
	_, err := solver.Parse(solver.Source{Name: "typo.dl", Text: `big(Fiel) :- size(File, N), N > 1000.`})
	if located, ok := errors.AsType[*solver.Error](err); ok {
		fmt.Print(located.Pos, "\n", located.Details())
	}
	// Output:
	// typo.dl:1:5
	//     big(Fiel) :- size(File, N), N > 1000.
	//         ^
}
