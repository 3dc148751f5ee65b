package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A workspace is a directory in which a test runs real programs.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T, files map[string]string) workspace {
	w := workspace{t, t.TempDir()}
	for name, text := range files {
		w.write(name, text)
	}
	return w
}

func (w workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) write(name, text string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.check(os.WriteFile(w.path(name), []byte(text), 0o666))
}

func (w workspace) read(name string) string {
	text, _ := os.ReadFile(w.path(name)) // a missing file is empty
	return string(text)
}

func (w workspace) command(words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0", "MAKELEVEL=", "MAKEFLAGS=")
	return cmd
}

// waitUntil waits for a condition that another process brings about.
func (w workspace) waitUntil(what string, holds func() bool) {
	w.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s; the log has:\n%s", what, w.read(".log"))
		}
	}
}

func TestBuildToolsFollowTheDepfile(t *testing.T) {
	// The target src must not be taken for the directory.
	const makefile = "out.json:\n\ttsad-dl build %s -o $@ --depfile out.d\n.PHONY: src\nsrc:\n\tfalse\n-include out.d\n"
	const ninjaFile = "rule tsad\n  command = tsad-dl build %s -o $out --depfile out.d\n  description = tsad-dl build\n" +
		"  depfile = out.d\n  deps = gcc\n  restat = 1\nbuild out.json: tsad\n"
	for _, c := range [][4]string{{"make", "Makefile", makefile, "src"}, {"make", "Makefile", makefile, "."}, {"ninja", "out/build.ninja", ninjaFile, "../src"}} {
		t.Run(c[0]+" "+c[3], func(t *testing.T) {
			if _, err := exec.LookPath(c[0]); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			const odd = ".shared/a b/$c #d.ts"
			w := newWorkspace(t, map[string]string{
				c[1]: fmt.Sprintf(c[2], c[3]), odd: "export const n = 1", "src/notes.txt": "",
				"src/main.ts": `export { n } from "../.shared/a b/$c %23d.ts"`,
			})
			if c[0] == "ninja" { // without these, it would depend on every directory above
				w.write("tsconfig.json", "{}")
				w.write("package.json", `{"type": "module"}`)
			}
			buildDirectory := filepath.Dir(c[1])
			step := func(change func(), rebuilds bool, holds string) {
				t.Helper()
				time.Sleep(30 * time.Millisecond) // file times are coarse
				change()
				for _, expected := range []bool{rebuilds, false} {
					output, err := w.command(c[0], "-C", buildDirectory).CombinedOutput()
					if err != nil || bytes.Contains(output, []byte("tsad-dl build")) != expected || !strings.Contains(w.read(buildDirectory+"/out.json"), holds) {
						t.Fatalf("expected rebuilt = %v and %s, got %v:\n%s%s", expected, holds, err, output, w.read(buildDirectory+"/out.json"))
					}
				}
			}
			step(func() {}, true, `"n": 1`)
			step(func() { w.write(odd, "export const n = 2") }, true, `"n": 2`)
			step(func() { w.write(odd, "export const n = 2 // the same") }, true, `"n": 2`)
			step(func() { w.write("src/notes.txt", "unrelated") }, false, `"n": 2`)
			step(func() { w.write("src/z.ts", "export const added = 3") }, true, `"added": 3`)
			step(func() { w.check(os.Remove(w.path("src/z.ts"))) }, true, "2\n  }\n}")
		})
	}
}

// startWatch runs build --watch on src until the test ends.
func (w workspace) startWatch(flags ...string) {
	log, err := os.Create(w.path(".log"))
	w.check(err)
	watcher := w.command(append([]string{"tsad-dl", "build", "src", "--watch"}, flags...)...)
	watcher.Stderr = log
	w.check(watcher.Start())
	w.Cleanup(func() {
		if watcher.Process.Signal(os.Interrupt) != nil { // as on Windows
			w.check(watcher.Process.Kill())
		} else if err := watcher.Wait(); err != nil {
			w.Errorf("an interrupted watch ended with %v", err)
		}
		w.check(log.Close())
	})
}

// watch starts a watch of src, and returns a function that waits until it equals a fresh build.
func (w workspace) watch(flags ...string) (waitForFreshBuild func()) {
	w.startWatch(append(flags, "-o", "src/out.json")...)
	return func() {
		w.Helper()
		fresh, err := w.command(append([]string{"tsad-dl", "build", "src"}, flags...)...).Output()
		w.check(err)
		w.waitUntil(string(fresh), func() bool { return w.read("src/out.json") == string(fresh) })
	}
}

func TestWatchEqualsAFreshBuild(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{
		"params.json": `{"stage": 0}`, "outside/n.ts": "export const n = 0", "src/tsconfig.json": "{}",
		"src/main.ts":   `import { params } from "@intentius/chant/params"; export const { stage } = params; export { n } from "../outside/n"`,
		"src/fields.ts": "class A { field } export const keys = Object.keys(new A())",
	})
	waitForFreshBuild := w.watch("--params-file", "params.json")
	changes := []func(n int){
		func(n int) { w.write("outside/n.ts", fmt.Sprint("export const n = ", n)) },
		func(n int) { w.write("params.json", fmt.Sprintf(`{"stage": %d}`, n)) },
		func(n int) {
			w.write(fmt.Sprint("src/new/deep/", n%2, ".ts"), fmt.Sprintf("export const x = [%d].map(String)", n))
		},
		func(int) { w.check(os.RemoveAll(w.path("src/new"))) },
		func(n int) {
			w.write("src/new/a.ts", "export const a = 1")
			w.check(os.Rename(w.path("src/new"), w.path(fmt.Sprint("src/moved", n))))
		},
		func(n int) { // as editors save
			w.write("outside/n.tmp", fmt.Sprintf("export const n = Number(%d)", n))
			w.check(os.Rename(w.path("outside/n.tmp"), w.path("outside/n.ts")))
		},
		func(n int) {
			w.write("src/tsconfig.json", fmt.Sprintf(`{"compilerOptions": {"useDefineForClassFields": %v}}`, n%2 == 0))
		},
		func(n int) {
			w.check(os.RemoveAll(w.path("outside")))
			w.write("outside/n.ts", fmt.Sprint("export const n = ", n))
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 20 {
		waitForFreshBuild()
		changes[random.IntN(len(changes))](n)
	}
	waitForFreshBuild()
}

func TestWatchFollowsASerializer(t *testing.T) {
	t.Parallel()
	const serializer = `export function serialize({ output }, modules) {
		const text = "%s" + JSON.stringify(modules.map(({ exports }) => exports));
		return output ? { files: { [output]: text } } : { text };
	}`
	w := newWorkspace(t, map[string]string{
		"host/host.json":     `{"version": 1, "name": "h", "packages": {}, "serializer": {"module": "./serializer.js"}}`,
		"host/serializer.js": fmt.Sprintf(serializer, "first"), "src/a.ts": "export const a = [1].map(String)",
	})
	waitForFreshBuild := w.watch("--host", "host/host.json", "--serializer", "any")
	waitForFreshBuild()
	w.write("src/b.ts", "export const b = 2")
	waitForFreshBuild()
	w.write("host/serializer.js", fmt.Sprintf(serializer, "second"))
	waitForFreshBuild()
	if output := w.read("src/out.json"); output != `second[{"a":["1"]},{"b":2}]` {
		t.Errorf("the output is %s", output)
	}
}

func TestWatchContinuesAfterFailures(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"src/a.ts": `export { n } from "../later/n"`})
	waitForFreshBuild := w.watch("--memory", "64MiB")
	logged := func(text string) { w.waitUntil(text, func() bool { return strings.Contains(w.read(".log"), text) }) }
	logged("cannot find module")
	w.write("later/n.ts", "export const n = 1")
	waitForFreshBuild()
	w.write("later/n.ts", `export const n = Array.from({ length: 1e6 }, () => new Uint8Array(1e6))`)
	logged("memory limit")
	logged("Waiting")
	w.write("later/n.ts", "export const n = 2")
	waitForFreshBuild()
}
