package artifact

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

// AddInputs adds the prerequisites for what recorder has recorded on a volume. Their paths are
// relative to the directory base, or absolute if that is empty.
func (d *Depfile) AddInputs(recorder *source.Recorder, volume, base string) {
	inputs := recorder.Inputs()
	for i, input := range inputs {
		name := filepath.Join(volume+"/", input.Path)
		if relative, err := filepath.Rel(base, name); err == nil && base != "" {
			name = relative
		}
		switch parent, _ := recorder.Lookup(path.Dir(input.Path)); {
		case input.Kind == source.InputFile:
			d.Files = append(d.Files, name)
		case input.Kind == source.InputListing:
			d.Directories = append(d.Directories, name)
		case parent == source.InputListing: // whose time changes with any entry
		case input.Kind == source.InputMissing:
			d.Missing = append(d.Missing, name)
		case input.Kind == source.InputLink: // Make and Ninja see only the time of its target
			d.Directories = append(d.Directories, filepath.Dir(name))
		case !hasExistingChild(inputs[i+1:], input.Path):
			d.Directories = append(d.Directories, name)
		}
	}
}

// hasExistingChild reports whether the deletion of dir would show in one of the sorted inputs.
func hasExistingChild(inputs []source.Input, dir string) bool {
	for _, input := range inputs {
		if !strings.HasPrefix(input.Path, dir) {
			break
		}
		if input.Kind != source.InputMissing && source.IsWithin(input.Path, dir) {
			return true
		}
	}
	return false
}

// Touch gives a file the file system's present time, which may lag behind the clock's.
// A directory gets it from a new entry, and is created if it is missing.
func Touch(name string) error {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		if err := os.MkdirAll(name, 0o777); err != nil {
			return err
		}
		entry, err := os.MkdirTemp(name, ".tsad-dl")
		return cmp.Or(err, os.Remove(entry))
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		err = file.Truncate(info.Size())
	}
	return errors.Join(err, file.Close())
}
