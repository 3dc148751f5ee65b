//go:build unix

// Bench times every command of tsad-dl, and its Go API, beside the baselines, and prints Markdown
// tables. Run it from the root of the repository:
//
//	go run ./bench [-work DIR] [-runs N] [-files 100,10000] [-project DIR] [-chant DIR] [SUITE...]
//
// It needs python3 for the generators, and node and npm for the TypeScript baselines. The Datalog
// baseline is souffle, if it is on the PATH.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type suite struct {
	name string
	run  func(*bench)
}

var suites = []suite{
	{"solve", (*bench).runSolveSuite},
	{"commands", (*bench).runCommandsSuite},
	{"inputs", (*bench).runInputsSuite},
	{"hosts", (*bench).runHostsSuite},
	{"build", (*bench).runBuildSuite},
	{"serializers", (*bench).runSerializersSuite},
	{"watch", (*bench).runWatchSuite},
	{"update", (*bench).runUpdateSuite},
	{"lsp", (*bench).runLSPSuite},
	{"datalog", (*bench).runDatalogSuite},
	{"goals", (*bench).runGoalsSuite},
}

// A bench is one run of the benchmarks.
type bench struct {
	work   string // inputs are kept here from one run to the next
	binary string
	runs   int
	sizes  []int

	projects    []string // real ones, timed beside those that are generated
	chant       string
	serializers [][2]string // a name and a project
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "tsad-dl-bench"), "directory for generated inputs and the baselines")
	flag.IntVar(&b.runs, "runs", 3, "runs of each command; the one with the median CPU time is formatted")
	sizes := flag.String("files", "100,10000,100000", "sizes of the generated projects; empty for none")
	flag.Func("project", "a further project `DIR` for the suites inputs, commands, update and lsp (repeatable)", func(dir string) error {
		b.projects = append(b.projects, must(filepath.Abs(dir)))
		return nil
	})
	flag.StringVar(&b.chant, "chant", "", "a `DIR` in which @intentius/chant is installed, to time it too")
	flag.Func("serializer", "`NAME=DIR`: a lexicon and the source directory of a chant project, for the suite serializers (repeatable)", func(text string) error {
		name, dir, _ := strings.Cut(text, "=")
		b.serializers = append(b.serializers, [2]string{name, must(filepath.Abs(dir))})
		return nil
	})
	flag.Parse()
	switch flag.Arg(0) { // the child processes
	case "open":
		openSnapshot(flag.Arg(1))
		return
	case "measure":
		printSample(flag.Args()[1:])
		return
	}
	for _, size := range strings.Fields(strings.ReplaceAll(*sizes, ",", " ")) {
		b.sizes = append(b.sizes, must(strconv.Atoi(size)))
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			log.Fatalf("no suite %q", name)
		}
	}
	b.work = must(filepath.Abs(b.work))
	exitOnError(os.MkdirAll(b.work, 0o777))
	b.binary = b.getPath("tsad-dl")
	exitOnError(os.Setenv("NODE_PATH", b.getPath("node", "node_modules")))
	exitOnError(os.Setenv("TSAD_DL_CACHE", "off"))
	runCommand("go", "build", "-o", b.binary, "./cmd/tsad-dl")
	for _, s := range suites {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			s.run(b)
		}
	}
}

func (b *bench) getPath(parts ...string) string {
	return filepath.Join(b.work, filepath.Join(parts...))
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	exitOnError(err)
	return v
}
