package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/solver"
)

// readFile reads a file that the command line names.
func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, failure.Err)
	}
	return data, err
}

// readText is readFile for text, which a byte order mark may say to be UTF-8 or UTF-16.
func readText(path string) (string, error) {
	data, err := readFile(path)
	if err != nil {
		return "", err
	}
	return decodeText(data)
}

// readInput is readText for the command's standard input.
func readInput(cmd *cobra.Command) (string, error) {
	data, err := io.ReadAll(cmd.InOrStdin())
	if err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	return decodeText(data)
}

func decodeText(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

func readRules(paths ...string) ([]solver.Source, error) {
	sources := make([]solver.Source, len(paths))
	for i, path := range paths {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		sources[i] = solver.Source{Name: path, Text: text}
	}
	return sources, nil
}

func readParams(path string) (*js.Object, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return extract.ParseParams(path, data)
}
