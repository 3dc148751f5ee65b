package report_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// An importForm is a way to use another file. In its text, %[1]d is that file's index.
type importForm struct {
	text string
	// importsObject says that it binds an object, and isRead that the fold evaluates the binding.
	importsObject, isRead bool
}

var importForms = []importForm{
	{`import { list as x%[1]d } from "./f%[1]d"; export const held%[1]d = { x%[1]d };`, true, true},
	{`import { list as x%[1]d } from "./f%[1]d"; export function get%[1]d() { return x%[1]d; }`, true, false},
	{`import { count as x%[1]d } from "./f%[1]d"; export const next%[1]d = x%[1]d + 1;`, false, true},
	{`import { wrap as x%[1]d } from "./f%[1]d"; export const result%[1]d = x%[1]d(1);`, false, true},
	{`import { stage as x%[1]d } from "./f%[1]d"; export const name%[1]d = x%[1]d;`, false, true},
	{`import "./f%[1]d";`, false, false},
}

// A randomFile has at most one fault, which fixing the file removes.
type randomFile struct {
	imports     map[int]importForm
	defect      string
	isTypesOnly bool
}

type randomProject []randomFile

func newRandomProject(random *rand.Rand) randomProject {
	files := make(randomProject, 2+random.IntN(5))
	order := random.Perm(len(files))
	forms, defects := importForms, []string{"env", "env", "two", "regexp", "throw", "write", "", "", "", "", "", ""}
	if random.IntN(4) == 0 { // a stale read takes a writer, a reader and its user, which rarely meet otherwise
		forms, defects = []importForm{importForms[0], importForms[0], importForms[2]}, []string{"write", ""}
	}
	for rank, i := range order {
		files[i].imports = map[int]importForm{}
		if files[i].isTypesOnly = random.IntN(12) == 0; files[i].isTypesOnly {
			continue
		}
		for _, target := range order[:rank] {
			if !files[target].isTypesOnly && random.IntN(5) < 2 {
				files[i].imports[target] = forms[random.IntN(len(forms))]
			}
		}
		files[i].defect = defects[random.IntN(len(defects))]
	}
	return files
}

func formatName(i int) string { return fmt.Sprintf("f%d.ts", i) }

func (p randomProject) formatSource(i int, isFixed bool) string {
	if p[i].isTypesOnly {
		return "export type T = 1;"
	}
	lines, stage, count := []string{"export const list = [1];", "export function wrap(n: number) { return [n]; }"}, `"dev"`, "1"
	for target := range p {
		if form, isImported := p[i].imports[target]; isImported {
			lines = append(lines, fmt.Sprintf(form.text, target))
			if form.importsObject && form.isRead {
				count += fmt.Sprintf(" + x%d.length", target)
			}
			if form.importsObject && p[i].defect == "write" && !isFixed {
				lines = append(lines, fmt.Sprintf("x%d.push(2);", target))
			}
		}
	}
	switch defect := p[i].defect; {
	case isFixed:
	case defect == "throw":
		lines = append(lines, "throw new Error();")
	case defect == "env":
		stage = "process.env.STAGE"
	case defect == "two":
		stage = "process.env.STAGE, region = process.env.REGION"
	case defect == "regexp":
		stage = "process.env.STAGE, pattern = /a/"
	}
	return strings.Join(append(lines, "export const count = "+count+", stage = "+stage+";"), "\n")
}

func (p randomProject) solve(t *testing.T, profile extract.Profile, fixed ...string) *project.Snapshot {
	fsys := fstest.MapFS{}
	for i := range p {
		fsys[formatName(i)] = &fstest.MapFile{Data: []byte(p.formatSource(i, slices.Contains(fixed, formatName(i))))}
	}
	snapshot, err := project.Open(t.Context(), fsys, ".", project.Options{Profile: profile})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func (p randomProject) getFile(name string) randomFile { return p[name[1]-'0'] }

func (p randomProject) findImport(from, to string) (form importForm, isImported bool) {
	form, isImported = p.getFile(from).imports[int(to[1]-'0')]
	return form, isImported
}

// A whyCase is one file's explanation, with what its sentences are compared to.
type whyCase struct {
	randomProject
	*project.Snapshot
	t              *testing.T
	file, root     string
	fixedSnapshots map[string]*project.Snapshot
}

func (c whyCase) runs(name string) bool { return c.File(name).Runs() }

func (c whyCase) isBlocked(name string) bool { return c.File(name).Reason != nil }

func (c whyCase) solveFixed(name string) *project.Snapshot {
	if c.fixedSnapshots[name] == nil {
		c.fixedSnapshots[name] = c.solve(c.t, c.Profile, name)
	}
	return c.fixedSnapshots[name]
}

// listNames returns the files that match, as `why` lists them.
func (c whyCase) listNames(matches func(name string) bool) string {
	var names []string
	for i := range c.randomProject {
		if matches(formatName(i)) {
			names = append(names, formatName(i))
		}
	}
	return strings.Join(names, " ")
}

func (c whyCase) listImporters() string {
	return c.listNames(func(name string) bool { _, isImported := c.findImport(name, c.file); return isImported })
}

// listImports returns the imported files with the verdict whose form matches.
func (c whyCase) listImports(runs bool, matches func(importForm) bool) string {
	return c.listNames(func(name string) bool {
		form, isImported := c.findImport(c.file, name)
		return isImported && c.runs(name) == runs && matches(form)
	})
}

var fileName = regexp.MustCompile(`f\d\.ts`)

func joinNames(text string) string { return strings.Join(fileName.FindAllString(text, -1), " ") }

func importsObject(form importForm) bool { return form.importsObject }

// sentenceChecks has every sentence of `why`, and whether it is true. m are the pattern's submatches.
var sentenceChecks = map[string]func(c whyCase, m []string) bool{
	`^\S+ folds: it has no blocker, and no file that runs reaches it\.$`: func(c whyCase, _ []string) bool {
		return !c.runs(c.file) && len(c.File(c.file).Diagnostics) == 0
	},
	`^In data-host nothing runs, so nothing taints\.$`: func(c whyCase, _ []string) bool { return c.Profile == extract.DataHost },
	`^No file imports it\.$`:                           func(c whyCase, _ []string) bool { return c.listImporters() == "" },
	`^Every file that imports it folds: (.*)`: func(c whyCase, m []string) bool {
		return joinNames(m[1]) == c.listImporters() && !slices.ContainsFunc(strings.Fields(joinNames(m[1])), c.runs)
	},
	`^It holds no other file's object\.$`: func(c whyCase, _ []string) bool { return c.listImports(false, importsObject) == "" },
	`^Every file whose objects it holds folds: (.*)`: func(c whyCase, m []string) bool {
		return joinNames(m[1]) == c.listImports(false, importsObject)
	},
	`^It imports objects from files that run, but its fold never reads them: (.*)`: func(c whyCase, m []string) bool {
		return joinNames(m[1]) == c.listImports(true, importsObject) && c.listImports(true, func(f importForm) bool { return f.importsObject && f.isRead }) == ""
	},
	`^From files that run it takes only primitives and plain results, which carry no taint: (.*)`: func(c whyCase, m []string) bool {
		return joinNames(m[1]) == c.listImports(true, func(f importForm) bool { return f.isRead && !f.importsObject })
	},

	`^\S+ (runs|is refused), although it could fold on its own\.$`: func(c whyCase, _ []string) bool { return c.runs(c.file) && !c.isBlocked(c.file) },
	`^\S+ (runs|is refused), because it needs a file that cannot fold\.$`: func(c whyCase, _ []string) bool {
		return c.runs(c.file) && c.listNames(func(name string) bool { form, _ := c.findImport(c.file, name); return form.isRead && c.isBlocked(name) }) != ""
	},
	`^\S+ (runs|is refused), because of its own source\.$`: func(c whyCase, _ []string) bool {
		return c.runs(c.file) && (c.getFile(c.file).defect != "" || c.getFile(c.file).isTypesOnly)
	},

	`^\S+ +(\S+) runs, and imports (\S+) +F-Succ$`: func(c whyCase, m []string) bool {
		_, isImported := c.findImport(m[1], m[2])
		return isImported && c.runs(m[1]) && c.runs(m[2])
	},
	`^(f\d\.ts)\S+ +holds an object from (\S+) +F-Succ$`: func(c whyCase, m []string) bool {
		form, _ := c.findImport(m[1], m[2])
		return form.importsObject && c.runs(m[1]) && c.runs(m[2])
	},
	`^(f\d\.ts)\S+ +uses .* from (\S+), which cannot fold +F-Import$`: func(c whyCase, m []string) bool {
		form, _ := c.findImport(m[1], m[2])
		return form.isRead && c.isBlocked(m[2]) && c.runs(m[1])
	},
	`^(f\d\.ts)\S+ +imports (\S+), which may fail while it loads +X-Throws$`: func(c whyCase, m []string) bool {
		_, isImported := c.findImport(m[1], m[2])
		return isImported && c.runs(m[1]) && c.runs(m[2])
	},
	`^\S+ +(\S+) (?:reads|uses .*, computed from|imports .*, which depends on) an object that (\S+) writes at \S+ +X-Stale$`: func(c whyCase, m []string) bool {
		return c.runs(m[1]) && c.getFile(m[2]).defect == "write"
	},
	`^(f\d\.ts)\S+ .* (F-Eval-Ident|F-NoExports|X-Effect)$|^(f\d\.ts)\S+ +.throw .* X-Throws$`: func(c whyCase, m []string) bool {
		return m[1]+m[3] == c.root && (c.getFile(c.root).defect != "" || c.getFile(c.root).isTypesOnly)
	},

	`^It holds only types and drags no code along, so there is nothing to fix\.$`: func(c whyCase, _ []string) bool { return c.getFile(c.file).isTypesOnly },
	`^That alone does not free f\d\.ts(?:, which also waits for (.*))?\.$`: func(c whyCase, m []string) bool {
		others := strings.Fields(joinNames(m[1]))
		return c.solveFixed(c.root).File(c.file).Runs() && !slices.ContainsFunc(others, func(name string) bool { return c.getFile(name).defect == "" })
	},
	`^Then (up to )?(\d+) files? folds?\.$`: func(c whyCase, m []string) bool { return c.getFile(c.root).defect != "two" && c.checkGain(m[1], m[2]) },
	`^Fix the \d+ other blockers? in (\S+) too(?:, and (up to )?(\d+) files? folds?)?\.$`: func(c whyCase, m []string) bool {
		return m[1] == c.root && slices.Contains([]string{"two", "write"}, c.getFile(c.root).defect) && (m[3] == "" || c.checkGain(m[2], m[3]))
	},
	`^That frees no file, since the subset has no equivalent of the code at (f\d\.ts)`: func(c whyCase, m []string) bool {
		return m[1] == c.root && c.getFile(c.root).defect == "regexp"
	},
	`^For a plan: fix$`: func(c whyCase, _ []string) bool { return c.solveFixed(c.root).File(c.file).Runs() },
}

// checkGain applies the fix, and compares the number of files that it frees with the promised one.
func (c whyCase) checkGain(upTo, count string) bool {
	promised, _ := strconv.Atoi(count)
	benefit := len(c.Running()) - len(c.solveFixed(c.root).Running())
	return c.getFile(c.root).defect != "regexp" && (benefit == promised || upTo != "" && benefit < promised)
}

func TestEachSentenceOfWhyIsTrue(t *testing.T) {
	const projectCount = 200
	unseen, patterns := map[string]bool{}, map[string]*regexp.Regexp{}
	for pattern := range sentenceChecks {
		unseen[pattern], patterns[pattern] = true, regexp.MustCompile(pattern)
	}
	excerptLine := regexp.MustCompile(`^ {6}|^$`)
	for seed := range uint64(projectCount) {
		files, profile := newRandomProject(rand.New(rand.NewPCG(seed, 0))), extract.Full
		if seed%10 == 0 {
			profile = extract.DataHost
		}
		snapshot, fixedSnapshots := files.solve(t, profile), map[string]*project.Snapshot{}
		for i := range files {
			c := whyCase{randomProject: files, Snapshot: snapshot, t: t, file: formatName(i), fixedSnapshots: fixedSnapshots}
			explanation, err := snapshot.Why(t.Context(), c.file)
			if err != nil {
				t.Fatal(err)
			}
			c.root = explanation.RootCause.File
			var text strings.Builder
			report.Why{Snapshot: snapshot, Explanation: explanation, All: true, Command: func(words ...string) string { return words[0] }}.WriteText(&text)
			// The hint is the blocker's own text, which the tests of hints follow.
			hint := ""
			if c.runs(c.file) {
				hint = "  " + term.Capitalize(explanation.Steps[len(explanation.Steps)-1].Hint()) + "."
			}
			if explanation.FreesFile && c.solveFixed(c.root).File(c.file).Runs() {
				t.Errorf("seed %d: fixing %s does not free %s", seed, c.root, c.file)
			}
			for line := range strings.SplitSeq(text.String(), "\n") {
				isTrue, isKnown := true, excerptLine.MatchString(line) || line == hint
				for pattern, check := range sentenceChecks {
					if m := patterns[pattern].FindStringSubmatch(strings.TrimSpace(line)); m != nil {
						isTrue, isKnown = isTrue && check(c, m), true
						delete(unseen, pattern)
					}
				}
				if !isTrue || !isKnown {
					for j := range files {
						t.Logf("%s runs=%v:\n%s", formatName(j), c.runs(formatName(j)), files.formatSource(j, false))
					}
					t.Fatalf("seed %d, %s: the sentence %q is false or unknown in\n%s", seed, profile, line, text.String())
				}
			}
		}
	}
	for pattern := range unseen {
		t.Errorf("no project gave the sentence %s", pattern)
	}
}
