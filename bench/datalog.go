//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// runDatalogSuite compares each program with its compiled form in Soufflé, on the same number of cores.
func (b *bench) runDatalogSuite() {
	_, lookupErr := exec.LookPath("souffle")
	jobs := fmt.Sprint("-j", runtime.GOMAXPROCS(0))
	out := b.ensureInput("derived", func(dir string) { exitOnError(os.Mkdir(dir, 0o777)) })
	printHeader("Program", "datalog, "+costUnits, "compiled Soufflé "+jobs, "wall ÷ Soufflé", "memory ÷ Soufflé")
	for _, name := range []string{"taint", "closure", "samegen", "pointsto", "chain", "triangles", "sales"} {
		program := "bench/datalog/" + name + ".dl"
		in := b.ensureInput(name, func(dir string) { runCommand("python3", "bench/genfacts.py", name, dir) })
		var souffle []string
		if lookupErr == nil {
			compiled := b.ensureInput("souffle-"+name, func(dir string) {
				exitOnError(os.Mkdir(dir, 0o777))
				runCommand("souffle", "--no-preprocessor", jobs, "-o", filepath.Join(dir, name), program)
			})
			souffle = []string{filepath.Join(compiled, name), jobs, "-F", in, "-D", out}
		}
		s := b.measureInterleaved([]string{b.binary, "datalog", program, "-F", in, "-D", out}, souffle)
		printRow(name, s[0], s[1], formatRatio(s[0].Wall, s[1].Wall), formatRatio(s[0].PeakMiB, s[1].PeakMiB))
	}
}

// runGoalsSuite asks for each end of a closure over a chain of 10,000 files.
func (b *bench) runGoalsSuite() {
	const fileCount = 10_000
	dir := b.generateFiles("import-chain", fileCount, func(i int) string {
		if i == 0 {
			return "export const v = 0;"
		}
		return fmt.Sprintf(`import { v as p } from "./f%d"; export const v = p + 1;`, i-1)
	})
	rules := b.getPath("reach.dl")
	printHeader("Recursive rule", "Goal", "query, "+costUnits, "÷ solve")
	for _, body := range []string{"reach(F, G), imports(G, H)", "imports(F, G), reach(G, H)", "reach(F, G), reach(G, H)"} {
		writeFile(rules, "reach(F, G) :- imports(F, G). reach(F, H) :- "+body+".")
		for _, goal := range []string{fmt.Sprintf(`reach("f%d.ts", G)`, fileCount-1), `reach(F, "f0.ts")`} {
			s := b.measureInterleaved([]string{b.binary, "solve", dir}, []string{b.binary, "query", goal, dir, "--rules", rules})
			printRow(body, goal, s[1], formatRatio(s[1].CPU, s[0].CPU))
		}
	}
}
