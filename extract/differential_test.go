package extract_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/rules"
)

var (
	programCount = flag.Uint64("programs", 400, "how many random programs TestFoldEqualsRun tries")
	firstSeed    = flag.Uint64("seed", 0, "the seed of the first of them")
	underNode    = flag.Bool("node", false, "run them in Node instead of the built-in engine")
)

// An oracle loads each file of a program in turn. It then returns the encoded exports of the
// requested files, but for those that failed to load.
type oracle func(p program, requested []string) map[string]string

// No file may fold unless it loads and then exports exactly the folded values, and nearly every
// program that is inside the subset must fold. For a long run:
//
//	go test ./extract -run FoldEqualsRun -timeout 0 -v -args -node -programs 100000
func TestFoldEqualsRun(t *testing.T) {
	run := newEngineOracle(t)
	if *underNode {
		run = newNodeOracle(t)
	}
	var inSubset, foldedInSubset, files, foldedFiles, foldedWithStatements, differences int
	for seed := *firstSeed; seed < *firstSeed+*programCount && differences < 10; seed++ {
		p := generateProgram(seed)
		folds, reasons := foldProgram(t, p)
		var requested []string
		for _, name := range p.names {
			if _, ok := folds[name]; ok || p.inSubset {
				requested = append(requested, name)
			}
		}
		files, foldedFiles = files+len(p.names), foldedFiles+len(folds)
		if len(requested) == 0 {
			continue
		}
		runs := run(p, requested)
		for name, folded := range folds {
			if ran, loads := runs[name]; !loads || ran != folded {
				differences++
				t.Errorf("seed %d: %s\nfolds to %s\n runs to %s (loads: %t)\n%s", seed, name, folded, ran, loads, p)
			}
			if strings.Contains(p.files[name], "const yes") {
				foldedWithStatements++
			}
		}
		if p.inSubset && len(runs) == len(p.names) {
			if inSubset++; len(folds) == len(p.names) {
				foldedInSubset++
			} else {
				t.Logf("seed %d does not fold: %s", seed, reasons)
			}
		}
	}
	t.Logf("%d of %d files fold, %d of them with statements; %d of %d programs inside the subset fold",
		foldedFiles, files, foldedWithStatements, foldedInSubset, inSubset)
	if foldedInSubset*100 < inSubset*99 || inSubset*5 < int(*programCount) || foldedWithStatements*10 < int(*programCount) {
		t.Error("too few fold")
	}
}

func (p program) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range p.files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// foldProgram returns the encoded exports of the files that finally fold, and the blockers of the others.
func foldProgram(t *testing.T, p program) (folds map[string]string, reasons []string) {
	project, err := extract.Extract(t.Context(), p.fs(), ".", extract.Options{Trace: p.seed%2 == 0})
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", p.seed, err, p)
	}
	verdicts, err := rules.Solve(t.Context(), project.Facts())
	if err != nil {
		t.Fatal(err)
	}
	folds = map[string]string{}
	for _, file := range project.Files {
		for _, b := range file.Blockers {
			reasons = append(reasons, fmt.Sprintf("%s:%d:%d: %s: %s", file.Path, b.At.Line, b.At.Column, b.Rule, b.Message))
		}
		if verdicts.Folds(file.Path) {
			folds[file.Path] = encodeValue(file.Exports)
			for _, origin := range project.Provenance(file) {
				if origin.Composite != "" && (origin.Call.Line == 0 || len(origin.Parameters) == 0 && origin.Literal.Line == 0) {
					t.Errorf("seed %d: the origin %+v has no location\n%s", p.seed, origin, p)
				}
			}
		}
	}
	return folds, reasons
}

// encodeValue writes a value as testdata/oracle.mjs does.
func encodeValue(v js.Value) string {
	switch v := v.(type) {
	case js.String:
		return fmt.Sprint(v.Units())
	case *js.Array, *js.Object:
		var parts []string
		for key, part := range js.Entries(v) {
			parts = append(parts, key+":"+encodeValue(part))
		}
		return v.Kind().String() + "{" + strings.Join(parts, ",") + "}"
	}
	if js.IsPrimitive(v) {
		return formatValue(v)
	}
	return v.Kind().String()
}

func newEngineOracle(t *testing.T) oracle {
	return func(p program, requested []string) map[string]string {
		linker, err := source.NewLinker(p.fs(), ".", source.LinkerOptions{})
		if err != nil {
			t.Fatal(err)
		}
		e := engine.New(t.Context(), engine.Options{Linker: linker, Allow: engine.Allow{Clock: true}})
		failed := map[string]bool{}
		for _, name := range p.names {
			_, err := e.Import(name)
			failed[name] = err != nil
		}
		runs := map[string]string{}
		for _, name := range requested {
			if exports, err := e.Exports(name); err == nil && !failed[name] {
				runs[name] = encodeValue(exports)
			}
		}
		return runs
	}
}

// newNodeOracle starts one Node process, and sends it a line for each program.
func newNodeOracle(t *testing.T) oracle {
	node := exec.CommandContext(t.Context(), "node", "--experimental-vm-modules", "--no-warnings", "testdata/oracle.mjs")
	node.Stderr = os.Stderr
	stdin, inErr := node.StdinPipe()
	stdout, outErr := node.StdoutPipe()
	if inErr != nil || outErr != nil {
		t.Fatal(inErr, outErr)
	}
	if err := node.Start(); err != nil {
		t.Skip("no Node:", err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // the context has killed it
	requests, answers := json.NewEncoder(stdin), json.NewDecoder(bufio.NewReader(stdout))
	return func(p program, requested []string) (runs map[string]string) {
		modules := map[string]string{}
		for name, text := range p.files {
			compiled := api.Transform(text, api.TransformOptions{Loader: api.LoaderTS})
			if modules[name] = string(compiled.Code); len(compiled.Errors) > 0 {
				modules[name] = "this does not compile"
			}
		}
		if err := requests.Encode(map[string]any{"modules": modules, "requested": requested}); err != nil {
			t.Fatal(err)
		}
		if err := answers.Decode(&runs); err != nil {
			t.Fatalf("seed %d: %v\n%s", p.seed, err, p)
		}
		return runs
	}
}
