package repl

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/peterh/liner"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries"
)

// NewPipeReader reads lines from in, and shows no prompt.
func NewPipeReader(in io.Reader) LineReader {
	lines := bufio.NewReader(in)
	return func(string) (string, error) {
		line, err := lines.ReadString('\n')
		if line != "" {
			err = nil
		}
		return strings.Trim(line, "\r\n\uFEFF"), err
	}
}

// NewTerminalReader reads lines from the terminal, with completion and with the history kept at historyPath,
// unless that is empty. The caller must call done, which restores the terminal and saves the history.
func (r *REPL) NewTerminalReader(historyPath string) (read LineReader, done func() error) {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(r.completeWord)
	if history, err := os.ReadFile(historyPath); err == nil {
		_, _ = editor.ReadHistory(bytes.NewReader(history)) // a damaged history is a shorter one
	}
	read = func(prompt string) (string, error) {
		line, err := editor.Prompt(prompt)
		if errors.Is(err, liner.ErrPromptAborted) {
			return "", ErrAborted
		}
		if strings.TrimSpace(line) != "" {
			editor.AppendHistory(line)
		}
		return line, err
	}
	return read, func() error { return errors.Join(saveHistory(editor, historyPath), editor.Close()) }
}

func saveHistory(editor *liner.State, path string) error {
	if path == "" {
		return nil
	}
	var history bytes.Buffer
	if _, err := editor.WriteHistory(&history); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, history.Bytes(), 0o600)
}

// completeWord returns what can replace the word that ends at the cursor, which counts runes.
func (r *REPL) completeWord(line string, cursor int) (head string, completions []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	start, candidates := r.listCandidates(before)
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, before[start:]) && candidate == term.Escape(candidate) {
			completions = append(completions, candidate)
		}
	}
	slices.Sort(completions)
	return before[:start], completions, tail
}

// listCandidates returns where the last word of text starts, and all that can replace it.
func (r *REPL) listCandidates(text string) (start int, candidates []string) {
	first, _, hasSpace := strings.Cut(text, " ")
	switch {
	case strings.Count(text, `"`)%2 == 1:
		for _, file := range r.Files {
			candidates = append(candidates, file+`"`)
		}
		return strings.LastIndex(text, `"`) + 1, candidates
	case hasSpace && (first == ":why" || isQuery(first)):
		return len(first) + 1, r.Files
	case !hasSpace && strings.HasPrefix(text, ":"):
		for _, c := range r.listCommands() {
			candidates = append(candidates, c.name)
		}
		return 0, candidates
	}
	start = len(strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }))
	for _, name := range r.listRelations() {
		candidates = append(candidates, name+"(")
	}
	if start == 0 {
		for _, query := range queries.Named() {
			candidates = append(candidates, query.Name)
		}
	}
	return start, candidates
}
