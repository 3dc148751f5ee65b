// Package solver evaluates Datalog over a [facts.Database], and proves what it
// derives. The dialect is a subset of Soufflé's in which .decl is optional and
// numbers are exact decimals; docs/datalog.md describes it.
//
// [Parse] checks a program, a [Model] computes its relations as they are asked
// for, and [Model.Query], [Model.Prove] and [Model.WhyNot] ask about them.
//
// # From text to rules
//
// A clause's disjunctions are multiplied out (expand.go). Each alternative is
// lowered to a rule, whose variables and constants are numbered slots and whose
// atoms have only slots as arguments (lower.go, scoping.go), and is checked for
// unbound variables (safety.go) and types (types.go). Relations that depend on
// each other form a stratum (strata.go).
//
// # From rules to rows
//
// A stratum is solved in rounds (fixpoint.go). Rows are only ever appended, so
// those of the last round are a range, and a round joins just that range with
// the rest. Each join is ordered by the sizes of the relations at that time
// (order.go) and compiled to a chain of closures (plan.go, join.go,
// aggregate.go, expression.go). Cyclic joins and ranges read sorted lists
// (intersect.go), and a large join runs on all cores (parallel.go).
//
// A goal with a constant runs a transformed program, which derives only the rows
// that the goal needs (demand.go, factor.go).
//
// # Proofs
//
// A row is visible only from the round after the one that derived it, so its
// round is the height of its lowest proof. Nothing more is recorded (history.go):
// a step of a proof is found by running a rule with its head bound, on the rows
// of earlier rounds (proof.go).
package solver
