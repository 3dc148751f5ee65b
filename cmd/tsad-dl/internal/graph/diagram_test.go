package graph_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph/graphtest"
)

// A drawing is a diagram as its JSON gives it.
type drawing struct {
	Nodes []struct {
		Kind, File, Directory string
		Files                 []string
	}
	Edges []struct {
		From, To, Count int
		Kind            string
		Proof           bool
	}
}

func newDiagram(t *testing.T, m *graph.Model, options graph.Options) (d drawing) {
	t.Helper()
	var text bytes.Buffer
	if err := m.NewDiagram(options).WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

// listNames has a file's path for each node of one, and a count for each group.
func (d drawing) listNames() (names []string) {
	for _, n := range d.Nodes {
		if n.File != "" {
			names = append(names, n.File)
		} else {
			names = append(names, fmt.Sprintf("%s%d %s", n.Directory, len(n.Files), n.Kind))
		}
	}
	return names
}

func (d drawing) files() (files []string) {
	for _, n := range d.Nodes {
		if files = append(files, n.Files...); n.File != "" {
			files = append(files, n.File)
		}
	}
	slices.Sort(files)
	return files
}

func newRandomProject(seed uint64) graphtest.Files {
	r := rand.New(rand.NewPCG(seed, 0))
	paths, width := make([]string, 1+r.IntN(200)), 1+r.IntN(40)
	files := graphtest.Files{"tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`}
	for i := range paths {
		for range r.IntN(4) {
			paths[i] += fmt.Sprintf("d%d/", r.IntN(1+r.IntN(width)))
		}
		paths[i] += fmt.Sprintf("d%d.ts", i)
		text := []string{graphtest.Blocked, "export type T = 1;", "", "", "", "", "", "", "", ""}[r.IntN(10)]
		if text != "export type T = 1;" {
			text += "export const own = {};"
			for k := range min(i, r.IntN(3)) {
				text += fmt.Sprintf("import * as m%d from '@/%s'; export const held%[1]d = m%[1]d.own;", k, paths[r.IntN(i)])
			}
		}
		files[paths[i]] = text
	}
	return files
}

func TestDiagramsKeepTheirLimitsAndLoseNoFile(t *testing.T) {
	for seed := range uint64(30) {
		_, m := newRandomProject(seed).Solve(t)
		for _, focus := range []string{"", m.Files[0].Path, m.Files[len(m.Files)/2].Path} {
			whole := newDiagram(t, m, graph.Options{Focus: focus})
			if len(whole.Nodes) != len(whole.files()) || focus == "" && (len(whole.Nodes) != len(m.Files) || len(whole.Edges) != len(m.Edges)) {
				t.Fatalf("seed %d, focus %q: without a limit, the diagram is not whole: %v", seed, focus, whole.listNames())
			}
			for _, limit := range []int{graph.MinNodeLimit, 17, graph.DefaultMaxNodes} {
				d := newDiagram(t, m, graph.Options{Focus: focus, MaxNodes: limit})
				if len(d.Nodes) > limit || len(d.Edges) > 2*limit {
					t.Fatalf("seed %d, focus %q: %d nodes and %d edges at a limit of %d", seed, focus, len(d.Nodes), len(d.Edges), limit)
				}
				if !slices.Equal(d.files(), whole.files()) {
					t.Fatalf("seed %d, focus %q, limit %d: files are lost or repeated: %v", seed, focus, limit, d.listNames())
				}
				if focus == "" && len(m.Plan.Causes) > 0 && !slices.Contains(d.listNames(), m.Plan.Causes[0].File) {
					t.Fatalf("seed %d, limit %d: the best fix is out of sight: %v", seed, limit, d.listNames())
				}
				reached := map[int]bool{}
				for _, edge := range d.Edges {
					reached[edge.To] = reached[edge.To] || edge.Proof
				}
				for i, n := range d.Nodes {
					if focus == "" && n.Kind == "dragged" && !reached[i] {
						t.Fatalf("seed %d, limit %d: no proof leads to %s", seed, limit, d.listNames()[i])
					}
				}
			}
		}
	}
}

func TestGrouping(t *testing.T) {
	teams := graphtest.Files{"main.ts": graphtest.Blocked + `import "./a/0"; import "./a/1";`}
	for i := range 24 {
		teams[fmt.Sprintf("%c/%d.ts", "aabbbbcccccc"[i/2], i)] = "export const x = 1;"
	}
	hub := graphtest.Files{"hub.ts": "export const shared = {};", "app.ts": graphtest.Blocked + `import "./hub";`}
	for i := range 100 {
		hub[fmt.Sprintf("users/%d.ts", i)] = `import { shared } from "../hub"; export const mine = shared;`
	}
	link := graphtest.FormatChainName
	for name, test := range map[string]struct {
		files    graphtest.Files
		options  graph.Options
		expected []string
	}{
		"the tainted directory opens first": {teams, graph.Options{MaxNodes: 10},
			[]string{"a/0.ts", "a/1.ts", "a/2.ts", "a/3.ts", "b/8 folded", "c/12 folded", "main.ts"}},
		"a flat directory is split by kind": {graphtest.NewChain(500, 100), graph.Options{MaxNodes: 10},
			[]string{link(0), "./495 dragged", "./4 cause"}},
		"a long proof keeps its ends": {graphtest.NewChain(500, 500), graph.Options{MaxNodes: 20, Focus: link(400)},
			[]string{link(0), link(1), "397 dragged", link(399), link(400), link(401)}},
		"many neighbours are grouped": {hub, graph.Options{MaxNodes: 10, Focus: "hub.ts"},
			[]string{"app.ts", "hub.ts", "users/100 dragged"}},
		"a file that folds has only neighbours": {graphtest.NewSmallProject(), graph.Options{MaxNodes: 10, Focus: "port.ts"},
			[]string{"port.ts", "lib/config.ts"}},
	} {
		_, m := test.files.Solve(t)
		if actual := newDiagram(t, m, test.options).listNames(); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: got %q, expected %q", name, actual, test.expected)
		}
	}
}

func BenchmarkDiagram(b *testing.B) {
	_, m := graphtest.NewChain(10_000, 10).Solve(b)
	for b.Loop() {
		m.NewDiagram(graph.Options{MaxNodes: graph.DefaultMaxNodes})
	}
}
