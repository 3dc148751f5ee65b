package differential

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var rewriteSupportFiles = map[string]string{
	"package.json":  `{"type": "module"}`,
	"tsconfig.json": `{"compilerOptions": {"strict": true, "noEmit": true, "module": "esnext", "moduleResolution": "bundler", "target": "es2022", "lib": ["es2022"], "types": [], "skipLibCheck": true}}`,
	"host.json":     `{"version": 1, "name": "kit", "packages": {"kit": {"module": "./node_modules/kit/index.js", "composite": "Module"}}, "markers": {"entity": ["kit.entity"]}}`,

	"node_modules/kit/package.json": `{"name": "kit", "type": "module", "main": "index.js"}`,
	"node_modules/kit/index.js": `export class Queue { constructor(props) { globalThis.trace?.push("new"); this.props = props; this[Symbol.for("kit.entity")] = true; } }
export const Module = (factory) => (props) => factory(props);`,
	"node_modules/kit/index.d.ts": `export class Queue { constructor(props: object); props: object }
export function Module<P, M>(factory: (props: P) => M): (props: P) => M;`,
}

var (
	commentPattern   = regexp.MustCompile(`note \d+\b`)
	typeErrorPattern = regexp.MustCompile(`(?m)^(before|after)/(\d+)/.*`)
)

// TestRewritesPreserveBehaviour runs `fix --write` on random programs. Under Node each must then give the same
// results for varied arguments, read their properties in the same order, and pass tsc if it did before.
func TestRewritesPreserveBehaviour(t *testing.T) {
	h := newHarness(t)
	root, total := t.TempDir(), cmp.Or(*caseCount, 100)
	files, originals := map[string]string{"tsconfig.json": rewriteSupportFiles["tsconfig.json"]}, map[string]map[string]string{}
	for i := range total {
		seed := *firstSeed + uint64(i)
		originals[fmt.Sprint(seed)] = generateRewritable(seed)
	}
	for _, side := range []string{"before", "after"} {
		for name, text := range rewriteSupportFiles {
			files[side+"/"+name] = text
		}
		for seed, program := range originals {
			for name, text := range program {
				files[side+"/"+seed+"/"+name] = text
			}
		}
	}
	h.writeProject(project{files: files}, root)
	for _, expected := range []string{"Checked: every affected file", "No rewrite"} {
		if stdout, stderr, _ := h.runCommand(filepath.Join(root, "after"), h.binary, "fix", "--write", "--host", "host.json"); !strings.Contains(stdout, expected) {
			t.Fatalf("fix --write printed\n%s%s\nexpected %q", stdout, stderr, expected)
		}
	}

	driver, err := filepath.Abs("testdata/rewrites.mjs")
	h.check(err)
	seeds := slices.Sorted(maps.Keys(originals))
	differences, stderr, exitCode := h.runCommand(root, append([]string{"node", h.tsxCommand, driver}, seeds...)...)
	if exitCode != 0 || differences != "" {
		t.Errorf("under Node: %s%s", differences, stderr)
	}
	output, stderr, _ := h.runCommand(root, "node", filepath.Join(h.modules, "typescript/bin/tsc"))
	if stderr != "" {
		t.Fatalf("tsc: %s", stderr)
	}
	typeErrors := map[string]string{}
	for _, match := range typeErrorPattern.FindAllStringSubmatch(output, -1) {
		typeErrors[match[1]+match[2]] = match[0]
	}
	var changedCount, wellTypedCount int
	for _, seed := range seeds {
		var before, after string
		for _, name := range slices.Sorted(maps.Keys(originals[seed])) {
			data, err := os.ReadFile(filepath.Join(root, "after", seed, name))
			h.check(err)
			before, after = before+originals[seed][name], after+string(data)
		}
		if before == after {
			continue
		}
		changedCount++
		if typeErrors["before"+seed] == "" {
			wellTypedCount++
		}
		isLost := func(comment string) bool { return !slices.Contains(commentPattern.FindAllString(after, -1), comment) }
		if typeErrors["before"+seed] == "" && typeErrors["after"+seed] != "" || slices.ContainsFunc(commentPattern.FindAllString(before, -1), isLost) ||
			strings.Contains(before, "\r") && strings.Count(after, "\n") != strings.Count(after, "\r\n") || strings.Contains("\n"+differences, "\n"+seed+":") {
			t.Errorf("seed %s differs in results, types, comments or line endings: %s\n%s\n-- after --\n%s", seed, typeErrors["after"+seed], before, after)
		}
	}
	t.Logf("%d programs: %d rewritten, %d of them well typed before", total, changedCount, wellTypedCount)
	if wellTypedCount*4 < total {
		t.Errorf("expected a quarter of the programs to be well typed and rewritten")
	}
}
