package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var editCount = flag.Int("edits", 24, "the number of random edits after which incremental builds are compared with a fresh one")

// newMonorepo returns a repository whose project, src, reaches outside itself in every way that it can.
func newMonorepo(t *testing.T) workspace {
	files := map[string]string{
		".git/HEAD": "", "package.json": `{"type": "module"}`, "shared/n/index.ts": "export const n = 0", "data/d.json": `{"d": 0}`,
		"Makefile": "made/out.json:\n\ttsad-dl build src -o $@ --depfile made/out.d\n.PHONY: src\nsrc:\n\tfalse\n-include made/out.d\n",
	}
	for _, version := range []string{"v0", "v1"} {
		maps.Copy(files, map[string]string{
			"packages/" + version + "/package.json": `{"name": "kit", "type": "module", "main": "index.ts"}`,
			"packages/" + version + "/index.ts":     fmt.Sprintf("export const kit = %q", version),
			version + "/linked.ts":                  `export { kit } from "kit"`,
			version + "/outside.ts":                 `export { n } from "../shared/n"`,
			version + "/fields.ts":                  "class A { field } export const keys = Object.keys(new A())",
			version + "/required.ts":                `import { createRequire } from "node:module"; export const { d } = createRequire(import.meta.url)("../data/d.json")`,
			version + "/limits.ts":                  fmt.Sprintf("export const limits = { version: %q }", version),
			version + "/reader.ts":                  `import { limits } from "./limits"; export const { version } = limits`,
		})
	}
	w := newWorkspace(t, files)
	w.link("src", "v0")
	w.link("node_modules/kit", "../packages/v0")
	return w
}

func (w workspace) link(name, target string) {
	w.check(os.MkdirAll(w.path(name+"/.."), 0o777))
	w.check(os.Symlink(target, w.path(name+".new")))
	w.check(os.Rename(w.path(name+".new"), w.path(name)))
}

// editMonorepo makes the edit of a kind, and returns the path that Git would report.
func (w workspace) editMonorepo(kind, n int) string {
	root, _ := os.Readlink(w.path("src"))
	kit, _ := os.Readlink(w.path("node_modules/kit"))
	otherVersion := strings.NewReplacer("v0", "v1", "v1", "v0")
	write := func(name, format string) string {
		w.write(name, fmt.Sprintf(format, n))
		return name
	}
	toggle := func(name, format string) string {
		if os.Remove(w.path(name)) == nil {
			return name
		}
		return write(name, format)
	}
	switch kind {
	case 0:
		return write(kit[len("../"):]+"/index.ts", "export const kit = %d")
	case 1:
		return write("data/d.json", `{"d": %d}`)
	case 2:
		return toggle("shared/n.ts", "export const n = %d")
	case 3:
		return toggle("tsconfig.json", `{"compilerOptions": {"useDefineForClassFields": false}} // %d`)
	case 4:
		w.link("src", otherVersion.Replace(root))
		return "src"
	case 5:
		w.link("node_modules/kit", otherVersion.Replace(kit))
		return "node_modules/kit"
	case 6:
		return toggle(root+"/deep/er/writer.ts", `import { limits } from "../../limits"; limits.version = %d; export const w = 1`)
	}
	return write(root+"/limits.ts", "export const limits = { version: %d }")
}

func (w workspace) output(words ...string) string {
	w.Helper()
	var stderr strings.Builder
	command := w.command(words...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%v: %v\n%s%s", words, err, output, &stderr)
	}
	return string(output)
}

func TestMakeWatchAndAffectedEqualAFreshBuild(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs make and symbolic links")
	}
	t.Parallel()
	const kindCount = 8
	current, previous := newMonorepo(t), newMonorepo(t)
	current.startWatch("-o", "watched/out.json")
	random, kinds := rand.New(rand.NewPCG(1, 2)), []int(nil)
	var before map[string]json.RawMessage
	for n := range *editCount + 1 {
		changed, kind := "", 0
		if n > 0 {
			if len(kinds) == 0 {
				kinds = random.Perm(kindCount)
			}
			time.Sleep(20 * time.Millisecond) // file times are coarse
			kind, kinds = kinds[0], kinds[1:]
			changed = current.editMonorepo(kind, n)
		}
		fresh := current.output("tsad-dl", "build", "src")
		current.waitUntil("--watch after "+changed, func() bool { return current.read("watched/out.json") == fresh })
		if current.output("make"); current.read("made/out.json") != fresh {
			t.Fatalf("after edit %d of %s, make leaves\n%s, expected\n%s", n, changed, current.read("made/out.json"), fresh)
		}
		if output := current.output("make"); strings.Contains(output, "tsad-dl build") {
			t.Fatalf("after edit %d of %s, a second make builds again", n, changed)
		}
		var after map[string]json.RawMessage
		current.check(json.Unmarshal([]byte(fresh), &after))
		if n > 0 {
			affected := strings.Fields(current.output("tsad-dl", "affected", "src", "--changed", current.path(changed), "--before", previous.path("src")))
			for _, file := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
				if string(before[file]) != string(after[file]) && !slices.Contains(affected, file) {
					t.Fatalf("edit %d of %s changes %s, but affected lists %v", n, changed, file, affected)
				}
			}
			previous.editMonorepo(kind, n)
		}
		before = after
	}
}
