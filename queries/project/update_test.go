package project_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

var seedCount = flag.Int("seeds", 4, "the number of random projects that are edited, for each kind of host")

// Each template is a module that exports x and f. It may import the module $I, and holds the number $N.
var (
	commonTemplates = []string{
		`export const x = [$N]; export function f() { return $N; }`,
		`import { x as y } from "./$I"; export const x = [y[0] + $N]; export function f() { return x; }`,
		`import { x as y } from "./$I"; export const x = [$N, y]; export function f() { return 0; }`,
		`import { f as g } from "./$I"; export const x = [$N, g()]; export function f() { return g(); }`,
		`import { x as y } from "./$I"; export const x = y.map(() => $N); export function f() { return 1; }`,
		`export { x, f } from "./$I"; // $N`,
	}
	rareTemplates = []string{
		`const hidden = { n: $N }; export const x = [$N]; export function f() { return hidden; }`,
		`import { x as y } from "./$I"; y[0] = $N; export const x = [0]; export function f() { return 1; }`,
		`import { x as unused } from "./$I"; export const x = [$N]; export function f() { return 1; }`,
		`import { x as y } from "./$I"; if (y[0] > 50) throw new Error(); export const x = [$N]; export function f() { return 1; }`,
		`import "./$I"; globalThis.shared = $N; export const x = [0]; export function f() { return 1; }`,
		`String.prototype.trim = () => "$N"; export const x = [0]; export function f() { return 1; }`,
		`export const x = [" $N".trim()]; export function f() { return 1; }`,
		`export const x = [globalThis.shared ?? $N]; export function f() { return 1; }`,
		`const name = "./$I.ts"; export const x = [$N, (await import(name)).f.length]; export function f() { return 1; }`,
		`import data from "../data.json"; export const x = [data.n]; export function f() { return 1; }`,
		`import { Outside } from "../types"; export const x: Outside = [$N]; export function f() { return 1; }`,
		`export * from "./$I"; // $N`,
		`export const x = [$N; export function f() {}`,
	}
	hostTemplates = []string{
		`import { Queue } from "kit"; export const x = [$N, new Queue({ n: $N })]; export function f() { return 1; }`,
		`import { Queue } from "kit"; import { x as y } from "./$I"; export const x = [0], q = new Queue({ n: y[0] }); export function f() { return q; }`,
		`import { days } from "kit"; export const x = [days($N)]; export function f() { return days(1); }`,
		`import { Queue } from "kit"; export const x = [$N].map((n) => new Queue({ n })); export function f() { return 1; }`,
		`import { table } from "kit"; export const x = [table.size + $N]; export function f() { return 1; }`,
		`import { table } from "kit"; table.size = $N; export const x = [0]; export function f() { return 1; }`,
		`import { Stack } from "./stack"; export const x = [$N], stack = Stack({ n: $N }); export function f() { return 1; }`,
	}
)

const kit = `export class Queue { constructor(props) { this[Symbol.for("kit.entity")] = true; this.props = props; } }
export const days = (n) => n * 86400, table = { size: 1 };
export const Composite = (factory) => (props) => factory(props);`

func newHostOptions(kind string) project.Options {
	if kind == "none" {
		return project.Options{}
	}
	text := `{"version": 1, "name": "kit", "markers": {"entity": ["kit.entity"]}, "packages": {"kit": {
		"composite": "Composite", "intrinsics": [{"name": "days", "isTag": false, "foldsEagerly": true}]}}}`
	return project.Options{Host: must(host.Parse("host.json", []byte(text))), LoadHost: kind == "loaded"}
}

// A randomProject is edited through an overlay, and mirrored in a plain file system.
type randomProject struct {
	*rand.Rand
	hasHost bool
	files   fstest.MapFS
	edits   fstest.MapFS
	overlay fs.FS
}

const moduleCount = 8

func newRandomProject(seed uint64, hasHost bool) *randomProject {
	base := fstest.MapFS{}
	for name, text := range map[string]string{
		"package.json": `{"type": "module"}`, "data.json": `{"n": 0}`, "types.ts": `export type Outside = number[];`,
		"node_modules/kit/package.json": `{"type": "module", "main": "kit.js"}`, "node_modules/kit/kit.js": kit,
	} {
		base[name] = &fstest.MapFile{Data: []byte(text)}
	}
	edits := fstest.MapFS{}
	p := &randomProject{rand.New(rand.NewPCG(seed, 9)), hasHost, maps.Clone(base), edits, project.NewOverlay(base, edits)}
	if hasHost {
		p.write("stack.ts", `import { Composite, Queue, days, table } from "kit";
			export const Stack = Composite((props) => { const queue = new Queue({ n: props.n }); return { queue }; }, "Stack");
			export function unused() { return [days, table]; }`)
	}
	for i := range moduleCount {
		p.writeModule(i)
	}
	return p
}

func (p *randomProject) write(name, text string) string {
	full := strings.TrimPrefix("src/"+name, "src/../")
	p.files[full] = &fstest.MapFile{Data: []byte(text)}
	p.edits[full] = &fstest.MapFile{Data: []byte(text)}
	return name
}

func (p *randomProject) writeModule(i int) string {
	templates, imported := commonTemplates, p.IntN(max(i, 1))
	switch n := p.IntN(20); {
	case i == 0 && n > 3:
		templates = templates[:1]
	case n < 5:
		templates = rareTemplates
	case n < 11 && p.hasHost:
		templates = hostTemplates
	case n == 19: // which may close a cycle
		imported = p.IntN(moduleCount)
	}
	text := strings.NewReplacer("$I", fmt.Sprint("m", imported), "$N", fmt.Sprint(p.IntN(60))).Replace(templates[p.IntN(len(templates))])
	return p.write(fmt.Sprintf("m%d.ts", i), text)
}

// edit returns the path that it has changed.
func (p *randomProject) edit() string {
	switch name := "extra.ts"; p.IntN(16) {
	case 0:
		if p.files["src/"+name] == nil {
			return p.write(name, `import { x } from "./m1"; x[0] = -1; export const extra = 1;`)
		}
		delete(p.files, "src/"+name)
		delete(p.edits, "src/"+name)
		return name
	case 1:
		return p.write("../data.json", fmt.Sprintf(`{"n": %d}`, p.IntN(100)))
	case 2:
		return p.write("notes.txt", fmt.Sprint(p.IntN(100)))
	case 3:
		return p.write("../types.ts", []string{"export type Outside = number[];", "export const Outside = 1;"}[p.IntN(2)])
	}
	return p.writeModule(p.IntN(moduleCount))
}

// formatAllAnswers returns all that a snapshot answers.
func formatAllAnswers(ctx context.Context, s *project.Snapshot, build bool) string {
	var text strings.Builder
	add := func(values ...any) { fmt.Fprintf(&text, "%s\n", must(json.Marshal(values))) }
	add(s.Counters, s.Assumptions)
	for _, file := range s.Files() {
		add(file, file.Module.Text, must(s.Why(ctx, file.Path)).Steps, must(s.Why(ctx, file.Path)).Provenance)
	}
	for _, goal := range []string{"holds(F, G)", "uses(F, G)", "leaf(F, N, P, T)", "at(V, F, L, C)"} {
		add(must(s.Query(ctx, goal)))
	}
	add(must(s.PlanFixes(ctx)))
	if build {
		artifact, err := s.Build(ctx, project.BuildOptions{})
		add(string(artifact), fmt.Sprint(err))
	}
	return text.String()
}

func TestUpdateEqualsOpen(t *testing.T) {
	for _, kind := range []string{"none", "described", "loaded"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			var counts updateCounts
			for seed := range uint64(*seedCount) {
				compareUpdates(t, seed, kind, &counts)
			}
			if t.Logf("%+v", counts); counts.incremental < counts.all/3 || counts.changingVerdicts < counts.all/12 {
				t.Errorf("too few updates are incremental: %+v", counts)
			}
		})
	}
}

type updateCounts struct{ all, incremental, changingVerdicts int }

func compareUpdates(t *testing.T, seed uint64, kind string, counts *updateCounts) {
	ctx, p, options := t.Context(), newRandomProject(seed, kind != "none"), newHostOptions(kind)
	options.Trace = seed%2 == 0
	p.write("constant.ts", "export const constant = {};")
	snapshot := must(project.Open(ctx, p.overlay, "src", options))
	expected := formatAllAnswers(ctx, must(project.Open(ctx, maps.Clone(p.files), "src", options)), true)
	for step := range 12 {
		changed, builds := []string{p.edit()}, p.IntN(3) == 0
		if p.IntN(5) == 0 {
			changed = append(changed, p.edit())
		}
		// The old snapshot is read while it is updated, and must answer as it did.
		var reader sync.WaitGroup
		earlier, expectedOfEarlier := snapshot, expected
		reader.Go(func() {
			if actual := formatAllAnswers(ctx, earlier, builds); !strings.HasPrefix(expectedOfEarlier, actual) {
				t.Errorf("seed %d: step %d has changed the old snapshot:\n%s", seed, step, findDifference(actual, expectedOfEarlier))
			}
		})
		snapshot = must(snapshot.Update(ctx, changed))
		reader.Wait()
		expected = formatAllAnswers(ctx, must(project.Open(ctx, maps.Clone(p.files), "src", options)), true)
		if actual := formatAllAnswers(ctx, snapshot, p.IntN(3) == 0); !strings.HasPrefix(expected, actual) {
			t.Fatalf("seed %d: step %d, a change of %v:\n%s", seed, step, changed, findDifference(actual, expected))
		}
		if counts.all++; snapshot.File("constant.ts").Exports == earlier.File("constant.ts").Exports {
			if counts.incremental++; fmt.Sprint(snapshot.Running()) != fmt.Sprint(earlier.Running()) {
				counts.changingVerdicts++
			}
		}
	}
}

func findDifference(actual, expected string) string {
	expectedLines := strings.Split(expected, "\n")
	for i, line := range strings.Split(actual, "\n") {
		if line != expectedLines[i] {
			return fmt.Sprintf("actual   %s\nexpected %s", line, expectedLines[i])
		}
	}
	return ""
}

// Each provider has state that one importer changes and another reads, so none can run again alone.
func TestBuildAfterUpdateSeesSharedState(t *testing.T) {
	for name, c := range map[string]struct{ provider, use string }{
		"no state":        {`export function f(n) { return [n]; }`, `f(N)`},
		"variable":        {`let n = 0; export const f = (m) => (n += m);`, `f(N)`},
		"closure":         {`export const f = (() => { let n = 0; return (m) => (n += m); })();`, `f(N)`},
		"bound method":    {`const all = []; export const f = all.push.bind(all), first = () => all[0];`, `f(N) * N`},
		"captured this":   {`function C() { this.n = 0; return (m) => (this.n += m); } export const f = new C();`, `f(N)`},
		"captured object": {`function make() { const all = []; return { add(n) { all.push(n); return all[0]; } }; } const o = make(); export const f = (n) => o.add(n);`, `f(N)`},
		"object":          {`export const f = [];`, `f.push(N) + f[0]`},
		"parameter":       {`const all = []; export function f(n) { add(all, n); return all[0]; } function add(to, n) { to.push(n); }`, `f(N)`},
		"function":        {`export function f() {}`, `(f.n = (f.n ?? 0) + N)`},
		"own property":    {`export function f(n) { return (f.n = (f.n ?? 0) + n); }`, `f(N)`},
		"static field":    {`export class f { static n = 0; static add(m) { return (this.n += m); } }`, `f.add(N)`},
		"private field":   {`class C { #n = 0; add(m) { return (this.#n += m); } } export const f = new C();`, `f.add(N)`},
		"pattern":         {`const r = /./g; export const f = () => r;`, `f().exec("abcdef")[0] + N`},
		"generator":       {`function* g() { let n = 0; for (;;) yield n++; } const i = g(); export const f = () => i;`, `f().next().value + N`},
		"map":             {`const m = new Map(); export const f = () => m;`, `f().set(f().size, N).get(0)`},
		"global variable": {`export function f(n) { return (globalThis.n = (globalThis.n ?? 0) + n); }`, `f(N)`},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, files := t.Context(), fstest.MapFS{}
			writeUser := func(name string, n int) []string {
				files[name] = &fstest.MapFile{Data: []byte(`import { f } from "./provider"; export const x = [0].map(() => ` + strings.ReplaceAll(c.use, "N", fmt.Sprint(n)) + ")")}
				return []string{name}
			}
			files["provider.ts"] = &fstest.MapFile{Data: []byte(c.provider)}
			writeUser("a.ts", 1)
			writeUser("b.ts", 2)
			snapshot := must(project.Open(ctx, files, ".", project.Options{}))
			must(snapshot.Build(ctx, project.BuildOptions{}))
			for i, edited := range []string{"b.ts", "a.ts"} {
				snapshot = must(snapshot.Update(ctx, writeUser(edited, 3+i)))
				expected := must(must(project.Open(ctx, files, ".", project.Options{})).Build(ctx, project.BuildOptions{}))
				if actual := must(snapshot.Build(ctx, project.BuildOptions{})); string(actual) != string(expected) {
					t.Fatalf("after an edit of %s:\n%s\nexpected\n%s", edited, actual, expected)
				}
			}
		})
	}
}
