package differential

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/tsad-dl/tsad-dl/extract" // a change to it invalidates the cached test result
)

var (
	caseCount      = flag.Int("cases", 0, "the number of projects that each test generates; 0 is a quick sample")
	firstSeed      = flag.Uint64("seed", 1, "the seed of the first project")
	binaryPath     = flag.String("binary", "", "the tsad-dl to test; the default is built from this module")
	logsFailures   = flag.Bool("log-failures", false, "log both messages of a project that fails in both")
	processPerCase = flag.Bool("process-per-case", false, "run the tsx command once for each project")
)

const (
	batchSize      = 100
	processTimeout = 5 * time.Minute
	// minBuildPercent is the least share of the projects that tsx loads which must also build.
	minBuildPercent = 98
)

// A project is one generated case. The export `result` of its entry file is compared.
type project struct {
	files, symlinks map[string]string
	// directory is the project's directory among the files, and entry a path in it. The defaults are "." and "main.ts".
	directory, entry string
	// otherEntries are further files that the build starts from. All are imported in sorted order.
	otherEntries []string
	// buildFlags are added to the command line of `build`.
	buildFlags []string
	// usesPackages links node_modules to the directory that holds tsx, with lodash, zod, yaml and js-yaml.
	usesPackages bool
	// needsOwnProcess says that the project changes global state, and cannot share a Node process.
	needsOwnProcess bool
}

func (p project) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, strings.TrimSpace(p.files[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.symlinks)) {
		fmt.Fprintf(&text, "-- %s -> %s --\n", name, p.symlinks[name])
	}
	return text.String()
}

// An outcome is the JSON of a project's result, or else an error message.
type outcome struct{ JSON, Error string }

// A writtenProject is a project on disk, with its absolute directory.
type writtenProject struct {
	project
	seed uint64
}

type harness struct {
	t                   *testing.T
	binary, driver      string
	tsxCommand, modules string
}

// newHarness skips the test unless Node 24 and tsx are on PATH.
func newHarness(t *testing.T) *harness {
	t.Helper()
	version, _ := exec.Command("node", "--version").Output()
	tsxCommand, err := exec.LookPath("tsx")
	if err != nil || !bytes.HasPrefix(version, []byte("v24.")) {
		t.Skip("node 24 and tsx are not both on PATH")
	}
	h := &harness{t: t, binary: *binaryPath}
	h.tsxCommand, err = filepath.EvalSymlinks(tsxCommand)
	h.check(err)
	h.modules = filepath.Join(h.tsxCommand, "../../..") // node_modules/tsx/dist/cli.mjs
	h.driver, err = filepath.Abs("testdata/driver.mjs")
	h.check(err)
	if h.binary == "" {
		h.binary = filepath.Join(t.TempDir(), "tsad-dl")
		if output, err := exec.Command("go", "build", "-o", h.binary, "../..").CombinedOutput(); err != nil {
			t.Fatalf("go build: %v\n%s", err, output)
		}
	}
	return h
}

func (h *harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// compareWithTsx generates one project for each seed, quickCount of them by default. It fails if a
// build succeeds with another result than tsx's, or if too many that tsx loads are refused.
func compareWithTsx(t *testing.T, quickCount int, generate func(seed uint64) project) {
	h := newHarness(t)
	total := cmp.Or(*caseCount, quickCount)
	var equalCount, refusedCount, bothFailCount, differentCount int
	for start := 0; start < total; start += batchSize {
		root, err := filepath.EvalSymlinks(t.TempDir())
		h.check(err)
		batch := make([]writtenProject, min(batchSize, total-start))
		for i := range batch {
			seed := *firstSeed + uint64(start+i)
			batch[i] = writtenProject{h.writeProject(generate(seed), filepath.Join(root, strconv.FormatUint(seed, 10))), seed}
		}
		for i, expected := range h.runTsx(batch, filepath.Join(root, "outcomes")) {
			p := batch[i]
			switch actual := h.runBuild(p); {
			case actual.Error != "" && expected.Error != "":
				if bothFailCount++; *logsFailures {
					t.Logf("seed %d fails in both\n  tsx: %s\nbuild: %s", p.seed, expected.Error, actual.Error)
				}
			case actual.Error != "":
				refusedCount++
				t.Logf("seed %d is refused: %s", p.seed, actual.Error)
			case expected.Error == "" && isSameJSON(actual.JSON, expected.JSON):
				equalCount++
			default:
				differentCount++
				t.Errorf("seed %d differs\n  tsx: %s%s\nbuild: %s\n%s", p.seed, expected.JSON, expected.Error, actual.JSON, p.project)
			}
		}
		h.check(os.RemoveAll(root))
	}
	t.Logf("%d cases: %d equal, %d fail in both, %d refused although tsx loads them, %d differ", total, equalCount, bothFailCount, refusedCount, differentCount)
	// One refusal is more than the permitted share of a small sample.
	if refusedCount > 1 && equalCount*100 < (equalCount+refusedCount)*minBuildPercent || equalCount*4 < total {
		t.Errorf("too few projects build: expected %d%% of those that tsx loads, and a quarter of all", minBuildPercent)
	}
}

// writeProject writes p below root, and returns it with its defaults and an absolute directory.
func (h *harness) writeProject(p project, root string) project {
	create := func(name string, write func(path string) error) {
		path := filepath.Join(root, name)
		h.check(os.MkdirAll(filepath.Dir(path), 0o777))
		h.check(write(path))
	}
	for name, text := range p.files {
		create(name, func(path string) error { return os.WriteFile(path, []byte(text), 0o666) })
	}
	for name, target := range p.symlinks {
		create(name, func(path string) error { return os.Symlink(target, path) })
	}
	if p.usesPackages {
		h.check(os.Symlink(h.modules, filepath.Join(root, "node_modules")))
	}
	p.directory, p.entry = filepath.Join(root, p.directory), cmp.Or(p.entry, "main.ts")
	return p
}

func (h *harness) runCommand(directory string, arguments ...string) (stdout, stderr string, exitCode int) {
	ctx, cancel := context.WithTimeout(h.t.Context(), processTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	var output, errorOutput strings.Builder
	command.Dir, command.Stdout, command.Stderr = directory, &output, &errorOutput
	command.Env = append(os.Environ(), "TZ=UTC", "TSX_DISABLE_CACHE=1", "TSAD_DL_CACHE=off")
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		h.check(err)
	}
	return output.String(), errorOutput.String(), command.ProcessState.ExitCode()
}

// runTsx returns the outcome of each project. Projects share a process where they can.
func (h *harness) runTsx(projects []writtenProject, outputPath string) (outcomes []outcome) {
	for len(outcomes) < len(projects) {
		remaining := projects[len(outcomes):]
		arguments := []string{"node", h.driver, outputPath, filepath.Join(h.modules, "tsx")}
		count := slices.IndexFunc(remaining, func(p writtenProject) bool { return p.needsOwnProcess || *processPerCase })
		if count < 0 {
			count = len(remaining)
		} else if count == 0 {
			arguments, count = []string{"node", h.tsxCommand, h.driver, outputPath, ""}, 1
		}
		for _, p := range remaining[:count] {
			arguments = append(arguments, p.directory, strings.Join(append([]string{p.entry}, p.otherEntries...), ","))
		}
		h.check(os.WriteFile(outputPath, nil, 0o666))
		_, stderr, _ := h.runCommand(remaining[0].directory, arguments...)
		lines, err := os.ReadFile(outputPath)
		h.check(err)
		for line := range bytes.Lines(lines) {
			var next outcome
			h.check(json.Unmarshal(line, &next))
			outcomes, count = append(outcomes, next), count-1
		}
		if count > 0 {
			outcomes = append(outcomes, outcome{Error: "the process ended: " + stderr})
		}
	}
	return outcomes
}

func (h *harness) runBuild(p writtenProject) outcome {
	arguments := append([]string{h.binary, "build", ".", "--include", p.entry, "--select", p.entry + ":result"}, p.buildFlags...)
	for _, entry := range p.otherEntries {
		arguments = append(arguments, "--include", entry)
	}
	stdout, stderr, exitCode := h.runCommand(p.directory, arguments...)
	if exitCode == 0 {
		return outcome{JSON: stdout}
	}
	if exitCode != 2 || strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "runtime error") {
		h.t.Errorf("seed %d: build crashed with exit status %d: %s\n%s", p.seed, exitCode, stderr, p.project)
	}
	return outcome{Error: cmp.Or(strings.TrimSpace(stderr), "no message")}
}

// isSameJSON compares token by token, so that key order counts and spacing does not.
func isSameJSON(a, b string) bool {
	first, second := json.NewDecoder(strings.NewReader(a)), json.NewDecoder(strings.NewReader(b))
	for {
		firstToken, firstErr := first.Token()
		secondToken, secondErr := second.Token()
		if firstErr != nil || secondErr != nil || firstToken != secondToken {
			return firstErr != nil && errors.Is(secondErr, firstErr)
		}
	}
}
