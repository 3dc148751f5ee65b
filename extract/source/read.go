package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 32 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)

// ReadFile reads and parses the module at a path of fsys, as [LoadFile] does with a text.
func ReadFile(fsys fs.FS, name string) (*Module, error) {
	parsed, err := readParsedFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return newStandaloneModule(name, parsed), nil
}

// NewSingleFileGraph returns a graph of only m, a result of ReadFile in the directory dir. Its imports
// are not followed, but a Linker of the graph can load a host's code.
func NewSingleFileGraph(fsys fs.FS, dir string, m *Module) (*Graph, error) {
	r, err := newResolver(NewCache(), fsys, dir, nil)
	return &Graph{Modules: []*Module{m}, Dir: dir, resolver: r, byFSPath: func() map[string]*Module { return nil }}, err
}

func readParsedFile(fsys fs.FS, name string) (*parsedFile, error) {
	if loadError := checkExtension(name); loadError != nil {
		return &parsedFile{loadError: loadError}, nil
	}
	text, err := readText(fsys, name)
	if errors.Is(err, errTooLarge) {
		return &parsedFile{loadError: newSizeError()}, nil
	}
	if err != nil {
		return nil, err
	}
	return parseFile(name, text), nil
}

func readText(fsys fs.FS, name string) (string, error) {
	if v, ok := fsys.(volume); ok {
		if text, ok := readSmall(v.osPath(name)); ok {
			return text, nil
		}
	}
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > MaxFileSize {
		return "", errTooLarge
	}
	var text strings.Builder
	text.Grow(max(int(info.Size()), 0))
	buffer := make([]byte, min(text.Cap()+512, 1<<16))
	if _, err := io.CopyBuffer(&text, io.LimitReader(file, MaxFileSize+1), buffer); err != nil {
		return "", err
	}
	if text.Len() > MaxFileSize {
		return "", errTooLarge
	}
	return text.String(), nil
}
