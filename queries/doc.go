// Package queries answers questions about solved verdicts.
//
//   - [Explain] says why a file runs or folds, by reading the solver's proofs (F-Obs-Report).
//   - [NewWhatIf] says what fixing a file would free, by the Datalog of whatif.dl.
//   - [Check] applies policies to the values (F-Rule-*).
//   - [Named] lists the ready-made queries, which are the other .dl files here.
//
// Everything comes from facts and rules: the package reads no source and prints nothing.
// As with the model beneath them, its types are not safe for concurrent use.
package queries
