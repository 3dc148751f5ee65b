//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (b *bench) solveCommand(dir string, flags ...string) []string {
	return append([]string{b.binary, "solve", dir, "--format", "json"}, flags...)
}

// parseFloorCommand is the least that any tool on Node must do with a project.
func (b *bench) parseFloorCommand(dir string) []string {
	b.installNodeModule("typescript")
	return []string{"node", "bench/parse-floor.cjs", dir}
}

// maxBaselineFiles keeps the baselines from the projects on which they take minutes.
const maxBaselineFiles = 10_000

func (b *bench) countFolds(dir string) string {
	words := strings.Fields(string(runCommand(b.binary, "solve", dir)))
	return words[2] + " of " + words[0]
}

// findFile returns the median file of a relation, or the median of all files if it has none.
func (b *bench) findFile(dir, relation string) string {
	goal := fmt.Sprintf("file(F), (%[1]s(F); !%[1]s(_))", relation)
	files := strings.Split(strings.TrimSpace(string(runCommand(b.binary, "query", goal, dir, "--format", "tsv"))), "\n")
	return files[len(files)/2]
}

func (b *bench) listProjects() (dirs []string) {
	for _, files := range b.sizes {
		dirs = append(dirs, b.generateProject("layered", files))
	}
	return append(dirs, b.projects...)
}

func (b *bench) runSolveSuite() {
	printHeader("Shape", "Files", "solve, "+costUnits, "÷ previous size", "Go API", "parse-floor", "parse-floor ÷ solve", "chant", "chant ÷ solve")
	for _, shape := range []string{"layered", "chain", "hub"} {
		var previous sample
		for _, files := range b.sizes {
			dir := b.generateProject(shape, files)
			var parseFloor, chant []string
			if files <= maxBaselineFiles {
				if parseFloor = b.parseFloorCommand(dir); b.chant != "" && shape == "layered" {
					chant = []string{"node", "bench/chant-verdicts.mjs", b.chant, dir}
				}
			}
			s := b.measureInterleaved(b.solveCommand(dir), []string{must(os.Executable()), "open", dir}, parseFloor, chant)
			printRow(shape, files, s[0], formatRatio(s[0].CPU, previous.CPU), s[1], s[2], formatRatio(s[2].CPU, s[0].CPU), s[3], formatRatio(s[3].CPU, s[0].CPU))
			previous = s[0]
		}
	}
}

func (b *bench) runInputsSuite() {
	printHeader("Input", "Fold", "solve, "+costUnits, "Go API", "parse-floor", "parse-floor ÷ solve")
	dirs := b.projects
	if len(b.sizes) > 0 {
		dirs = append(dirs, b.getPackageSource("rxjs"), b.getPackageSource("effect"), b.generateHugeFiles(), b.generateDeepChain(), b.generateBarrel(), b.generateManyCauses(), b.generateStatements())
	}
	for _, dir := range dirs {
		s := b.measureInterleaved(b.solveCommand(dir), []string{must(os.Executable()), "open", dir}, b.parseFloorCommand(dir))
		printRow(filepath.Base(dir), b.countFolds(dir), s[0], s[1], s[2], formatRatio(s[2].CPU, s[0].CPU))
	}
}

// runCommandsSuite leaves to runBuildSuite the commands that run a whole project.
func (b *bench) runCommandsSuite() {
	printHeader("Project", "Command", costUnits, "÷ solve")
	for _, dir := range b.listProjects() {
		folding, running := b.findFile(dir, "folds"), b.findFile(dir, "runs")
		var solve sample
		printCommand := func(name string, arguments ...string) {
			s := b.measureMedian(slices.Concat([]string{b.binary}, strings.Fields(name)[:1], arguments)...)
			solve = cmp.Or(solve, s)
			printRow(filepath.Base(dir), name, s, formatRatio(s.CPU, solve.CPU))
		}
		printCommand("solve", dir)
		printCommand("solve --values", dir, "--values", "--format", "json")
		printCommand("why", running, dir)
		printCommand("fix", dir)
		printCommand("query", "runs(F), !seed(F)", dir)
		printCommand("repl", dir)
		printCommand("facts", dir, "-o", b.getPath("facts"))
		printCommand("affected", dir, "--changed", folding)
		printCommand("graph", dir, "--format", "html")
		printCommand("check --folded-only", dir, "--folded-only", "--policy", "bench/policy.dl")
		printCommand("eval", filepath.Join(dir, folding))
		if !slices.Contains(b.projects, dir) {
			const file = "team001/svc00020.ts"
			edited := b.ensureInput(filepath.Base(dir)+"-edited", func(edited string) {
				exitOnError(os.CopyFS(edited, os.DirFS(dir)))
				writeFile(filepath.Join(edited, file), strings.Replace(string(must(os.ReadFile(filepath.Join(dir, file)))), "/healthz", "/ready", 1))
			})
			writeFile(b.getPath("values.json"), "{"+repeatFormat(10_000, `"v%[1]d": {"id": %[1]d, "tags": ["a", "b"]},`)+`"last": null}`)
			printCommand("why of a value", file+":service20.probe.path", dir, "--env", "CHANNEL")
			printCommand("diff", edited, "--before", dir, "--env", "CHANNEL")
			printCommand("generate of 10,000 values", b.getPath("values.json"))
		}
	}
}

func (b *bench) runHostsSuite() {
	dir := b.ensureInput("hosts", func(dir string) { runCommand("python3", "bench/genhostproject.py", dir, "--files", "5000") })
	type input struct{ name, project, host string }
	inputs := []input{{"no host", b.generateProject("layered", 5000), ""}}
	for _, host := range []string{"described", "loaded"} {
		inputs = append(inputs,
			input{host + ", a call in 350 bytes", b.generateHostCalls(5000), host},
			input{host + ", a call in 100 bytes", filepath.Join(dir, "project"), host})
	}
	commands := [][]string{b.solveCommand(inputs[0].project)}
	for _, in := range inputs[1:] {
		commands = append(commands, b.solveCommand(in.project, "--host", filepath.Join(dir, in.host+".json")))
	}
	s := b.measureInterleaved(commands...)
	perByte := func(i int) float64 { return float64(s[i].CPU) / float64(countSourceBytes(inputs[i].project)) }
	printHeader("5,000 files", "solve, "+costUnits, "CPU ns per byte", "÷ no host")
	for i, in := range inputs {
		printRow(in.name, s[i], int(perByte(i)), fmt.Sprintf("%.2f", perByte(i)/perByte(0)))
	}
}

func countSourceBytes(dir string) (total int64) {
	exitOnError(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".ts") {
			total += must(entry.Info()).Size()
		}
		return err
	}))
	return total
}

// runBuildSuite runs under the default --memory.
func (b *bench) runBuildSuite() {
	printHeader("Files", "build, "+costUnits, "tsx", "tsx ÷ build", "check", "check ÷ build", "verify", "verify ÷ build")
	for _, files := range b.sizes {
		dir := b.generateProject("layered", files)
		var tsx []string
		if files <= maxBaselineFiles {
			tsx = []string{b.installNodeModule(".bin/tsx"), "bench/run-project.mjs", dir}
		}
		s := b.measureInterleaved(
			[]string{b.binary, "build", dir, "-o", b.getPath("artifact.json"), "--env", "CHANNEL"},
			tsx,
			[]string{b.binary, "check", dir, "--policy", "bench/policy.dl", "--env", "CHANNEL"},
			[]string{b.binary, "verify", dir, "--env", "CHANNEL"},
		)
		printRow(files, s[0], s[1], formatRatio(s[1].CPU, s[0].CPU), s[2], formatRatio(s[2].CPU, s[0].CPU), s[3], formatRatio(s[3].CPU, s[0].CPU))
	}
}

func (b *bench) runSerializersSuite() {
	printHeader("Project", "Serializer", "chant build, "+costUnits, "build, no cache", "chant ÷ build", "build, warm cache", "chant ÷ build", "Same bytes")
	for _, input := range b.serializers {
		name, dir, ours, theirs := input[0], input[1], b.getPath("serialized"), b.getPath("serialized-by-chant")
		exitOnError(errors.Join(os.RemoveAll(ours), os.RemoveAll(theirs)))
		build := []string{b.binary, "build", dir, "--serializer", name, "-o", ours}
		warm := append([]string{"env", "TSAD_DL_CACHE=" + b.getPath("cache")}, build...)
		runCommand(warm...)
		chant := filepath.Join(must(filepath.Abs(b.chant)), "node_modules/@intentius/chant/bin/chant")
		s := b.measureInterleaved([]string{"env", "-C", filepath.Dir(dir), "node", chant, "build", filepath.Base(dir), "--lexicon", name, "-o", theirs}, build, warm)
		isSame := bytes.Equal(must(os.ReadFile(ours)), must(os.ReadFile(theirs)))
		printRow(filepath.Base(filepath.Dir(dir)), name, s[0], s[1], formatRatio(s[0].CPU, s[1].CPU), s[2], formatRatio(s[0].CPU, s[2].CPU), isSame)
	}
}
