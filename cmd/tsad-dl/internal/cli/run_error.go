package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A runError is a failure of running code, with its source and a hint.
type runError struct {
	error
	details string
}

func (f runError) Unwrap() error   { return f.error }
func (f runError) Details() string { return f.details }

// addErrorDetails adds a source excerpt and hints to an error of the engine.
func (p *openProject) addErrorDetails(err error) error {
	located, ok := errors.AsType[*engine.Error](err)
	if !ok {
		return err
	}
	var details strings.Builder
	if text, err := os.ReadFile(filepath.Join(p.realPath, located.Path)); err == nil && located.Line > 0 {
		term.WriteExcerpt(&details, "    ", syntax.NewLines(strings.TrimPrefix(string(text), "\uFEFF")), located.Line, located.Column, 1)
	}
	if located.Loading != "" && located.Loading != located.Path {
		fmt.Fprintf(&details, "  This happened while %s ran.\n", term.Escape(located.Loading))
	}
	if errors.Is(err, engine.ErrTimeout) {
		fmt.Fprintf(&details, "  If the code is only slow, %s.\n", timeoutHint)
	}
	if errors.Is(err, engine.ErrNotFound) && len(p.MissingHostPackages) > 0 {
		details.WriteString("  Running files needs the host's own code: install its packages.\n")
	}
	return runError{err, details.String()}
}
