package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const repository = "../.."

var (
	shellBlock = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```")
	link       = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// These commands build the project or test it. .ci/run runs them.
	buildsProject = regexp.MustCompile(`^(go |\.ci/|tar |dist/tsad-dl-v)`)
	optionalTool  = regexp.MustCompile(`(?:^|\| )(souffle|dot|make|ninja|git) `)
)

func listPages(t *testing.T) (names []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		found, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil || len(found) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

func readPage(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// TestCommandsInPages runs each line of every `sh` block. In a `console` block it runs the lines
// that start with `$ `, and compares their output with the rest.
func TestCommandsInPages(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the pages are written for a POSIX shell")
	}
	for _, name := range listPages(t) {
		t.Run(strings.TrimPrefix(name, repository+"/"), func(t *testing.T) {
			t.Parallel()
			page, dir := readPage(t, name), createWorkingCopy(t, name)
			updatedPage := shellBlock.ReplaceAllStringFunc(page, func(block string) string {
				parts := shellBlock.FindStringSubmatch(block)
				transcript := ""
				for line := range strings.Lines(strings.ReplaceAll(parts[2], "\\\n", "")) {
					if command, prompted := strings.CutPrefix(line, "$ "); prompted || parts[1] == "sh" {
						transcript += line + runDocumentedCommand(t, dir, command)
					}
				}
				if parts[1] == "sh" {
					return block
				}
				return "```console\n" + transcript + "```"
			})
			if updatedPage != page && *update {
				if err := os.WriteFile(name, []byte(updatedPage), 0o666); err != nil {
					t.Fatal(err)
				}
			} else if updatedPage != page {
				t.Error("the page shows other output than its commands give; run go test ./cmd/tsad-dl -update")
			}
		})
	}
}

// createWorkingCopy returns a directory with the examples and the other files that pages mention. The
// commands of an example's page that do not start from the top start in that example.
func createWorkingCopy(t *testing.T, page string) string {
	dir := t.TempDir()
	for to, from := range map[string]string{"examples": repository + "/examples", "bench": repository + "/bench", ".": "testdata/pages"} {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(filepath.Join(dir, "docs"), 0o777); err != nil {
		t.Fatal(err)
	}
	if example, _ := filepath.Rel(repository, filepath.Dir(page)); strings.HasPrefix(example, "examples/") && !strings.Contains(readPage(t, page), " "+example) {
		return filepath.Join(dir, example)
	}
	return dir
}

func runDocumentedCommand(t *testing.T, dir, command string) string {
	if buildsProject.MatchString(command) {
		return ""
	}
	if tool := optionalTool.FindStringSubmatch(command); tool != nil {
		if _, err := exec.LookPath(tool[1]); err != nil {
			t.Logf("left out for lack of %s: %s", tool[1], command)
			return ""
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil && (cmd.ProcessState.ExitCode() != 1 || !strings.Contains(command, "# exits 1")) {
		t.Errorf("%s%v\n%s", command, err, stderr.String())
	}
	return string(output)
}

func TestLinksInPages(t *testing.T) {
	for _, name := range listPages(t) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, name), -1) {
			target := name
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(name), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if match[2] != "" && !hasAnchor(readPage(t, target), match[2]) {
				t.Errorf("%s: %s has no heading #%s", name, target, match[2])
			}
		}
	}
}

func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(match[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}
