// Package artifact writes output files atomically, and the depfile that tells Make or Ninja when to rebuild one.
package artifact

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A File is the content that a path is to have.
type File struct {
	Name string
	Data []byte
}

// A stagedFile is a change that is ready, and has not been made yet.
type stagedFile struct {
	name   string
	commit func() error
	// discard does nothing after commit.
	discard func() error
}

// Write makes data the content of a file, in one step, and reports whether that changed it.
func Write(name string, data []byte) (changed bool, err error) {
	return WriteAll([]File{{name, data}})
}

// WriteAll is Write for several files. It replaces none until the new content of all is on the disk.
func WriteAll(files []File) (changed bool, err error) {
	var staged []stagedFile
	defer func() {
		for _, file := range staged {
			_ = file.discard() // the error that led here matters more
		}
	}()
	for _, file := range files {
		if isCurrent(file) {
			continue
		}
		next, err := stageChange(file)
		if next.name = file.Name; err != nil {
			return false, fmt.Errorf("cannot write %s: %w", file.Name, err)
		}
		staged = append(staged, next)
	}
	for i, file := range staged {
		if err := file.commit(); err != nil {
			return i > 0, fmt.Errorf("cannot write %s: %w", file.name, err)
		}
	}
	return len(staged) > 0, nil
}

func isCurrent(file File) bool {
	if info, err := os.Stat(file.Name); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(file.Data)) {
		return false
	}
	old, err := os.ReadFile(file.Name)
	return err == nil && bytes.Equal(old, file.Data)
}

func stageChange(file File) (stagedFile, error) {
	switch info, err := os.Stat(file.Name); {
	case err == nil && info.IsDir():
		return stagedFile{}, errors.New("it is a directory")
	case err == nil && !info.Mode().IsRegular(): // such as a pipe, which a rename would replace
		return stagedFile{commit: func() error { return os.WriteFile(file.Name, file.Data, 0o666) }, discard: func() error { return nil }}, nil
	}
	target := file.Name
	if real, err := filepath.EvalSymlinks(target); err == nil {
		target = real // keeps the link
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return stagedFile{}, err
	}
	return stageReplacement(target, file.Data)
}
