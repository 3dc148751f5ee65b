//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ensureInput returns the directory name under the work directory, which write creates unless an earlier run has.
func (b *bench) ensureInput(name string, write func(dir string)) string {
	dir := b.getPath(name)
	if _, err := os.Stat(dir); err != nil {
		unfinished := dir + ".unfinished"
		exitOnError(os.RemoveAll(unfinished))
		write(unfinished)
		exitOnError(os.Rename(unfinished, dir))
	}
	return dir
}

func (b *bench) generateProject(shape string, files int) string {
	return b.ensureInput(fmt.Sprint(shape, files), func(dir string) {
		runCommand("python3", "bench/genproject.py", dir, "--files", strconv.Itoa(files), "--shape", shape)
	})
}

// installNodeModule returns a path in the packages that serve as baselines and as real code.
func (b *bench) installNodeModule(path string) string {
	dir := b.ensureInput("node", func(dir string) {
		runCommand("npm", "install", "--silent", "--prefix", dir, "typescript@5.9.3", "tsx@4.21.0", "rxjs@7.8.2", "effect@3.17.0")
	})
	return filepath.Join(dir, "node_modules", path)
}

// getPackageSource copies a package's TypeScript out of node_modules, where it would not be a project.
func (b *bench) getPackageSource(name string) string {
	return b.ensureInput(name, func(dir string) { exitOnError(os.CopyFS(dir, os.DirFS(b.installNodeModule(name+"/src")))) })
}

// generateFiles returns a project of count files, f0.ts and so on.
func (b *bench) generateFiles(name string, count int, text func(i int) string) string {
	return b.ensureInput(name, func(dir string) {
		exitOnError(os.MkdirAll(dir, 0o777))
		for i := range count {
			writeFile(filepath.Join(dir, fmt.Sprintf("f%d.ts", i)), text(i))
		}
	})
}

func writeFile(path, text string) { exitOnError(os.WriteFile(path, []byte(text), 0o666)) }

func repeatFormat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func (b *bench) generateHugeFiles() string {
	return b.generateFiles("huge", 4, func(int) string {
		return "const zone = \"eu\";\nexport const records = [\n" +
			repeatFormat(40_000, "  { id: %[1]d, name: `host-%[1]d.${zone}`, tags: [\"a\", \"b\"], weight: %[1]d * 1.5 },\n") + "];\n"
	})
}

func (b *bench) generateDeepChain() string {
	const length = 50_000
	return b.generateFiles("deep", length, func(i int) string {
		if i == length-1 {
			return "export const level = { depth: process.pid };\n"
		}
		return fmt.Sprintf("import { level as next } from \"./f%d\";\nexport const level = { depth: next.depth + 1 };\n", i+1)
	})
}

// generateBarrel has one file that re-exports all the others, and one that reads them all through it.
func (b *bench) generateBarrel() string {
	const leaves = 10_000
	return b.generateFiles("barrel", leaves+2, func(i int) string {
		switch i {
		case leaves:
			return repeatFormat(leaves, "export { v%[1]d } from \"./f%[1]d\";\n")
		case leaves + 1:
			return fmt.Sprintf("import * as all from \"./f%d\";\nexport const list = [%s];\n", leaves, repeatFormat(leaves, "all.v%d, "))
		}
		return fmt.Sprintf("export const v%[1]d = { id: %[1]d };\n", i)
	})
}

// generateManyCauses has 1,000 root causes among 10,000 files, each of which taints nine others.
func (b *bench) generateManyCauses() string {
	return b.generateFiles("causes", 10_000, func(i int) string {
		if i%10 == 0 {
			return fmt.Sprintf("export const base = { id: %d };\n", i)
		}
		text := fmt.Sprintf("import { base } from \"./f%d\";\nexport const service = { ...base, port: %d };\n", i-i%10, i)
		if i%10 == 5 {
			text += "export const stage = process.env.STAGE;\n"
		}
		return text
	})
}

// generateStatements gives the analysis of effects something to do in every file.
func (b *bench) generateStatements() string {
	return b.generateFiles("statements", 10_000, func(i int) string {
		return fmt.Sprintf(`export const ports = [%d, 443];
const seen = new Map<number, string>();
for (const port of ports) seen.set(port, String(port));
console.log(ports.filter((port) => port > 80).length, seen.size);
`, i)
	})
}

// generateHostCalls is a generated project whose services each make four calls into the host of
// genhostproject.py. That is one call in about 350 bytes, as in chant's examples.
func (b *bench) generateHostCalls(files int) string {
	return b.ensureInput(fmt.Sprint("hosted", files), func(dir string) {
		exitOnError(os.CopyFS(dir, os.DirFS(b.generateProject("layered", files))))
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "svc*.ts"))) {
			writeFile(path, "import { Service as Deployment, Store, secret, sub } from \"@bench/cloud\";\n"+string(must(os.ReadFile(path)))+
				"export const store = new Store({ name: sub`${name}-data`, versioned: critical });\n"+
				"export const deployment = new Deployment({ name, port, probe, store, key: secret(name) });\n")
		}
	})
}
