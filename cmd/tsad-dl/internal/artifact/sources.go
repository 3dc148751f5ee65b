package artifact

import (
	"errors"
	"fmt"
	"os"
)

// A Replacement gives a file new content, provided that it still has the content from which that was computed.
type Replacement struct {
	Name          string
	Before, After []byte
}

// ReplaceAll makes all the replacements or none. It refuses a file that is read-only or has changed.
func ReplaceAll(replacements []Replacement) error {
	var staged []stagedFile
	defer func() {
		for _, file := range staged {
			_ = file.discard() // the error that led here matters more
		}
	}()
	for _, r := range replacements {
		if info, err := os.Stat(r.Name); err == nil && info.Mode()&0o200 == 0 {
			return fmt.Errorf("no file was written, since %s is read-only", r.Name)
		}
		next, err := stageChange(File{r.Name, r.After})
		if err != nil {
			return fmt.Errorf("no file was written, since %s cannot be: %w", r.Name, err)
		}
		staged = append(staged, next)
	}
	for _, r := range replacements { // after staging, which takes most of the time
		if !isCurrent(File{r.Name, r.Before}) {
			return fmt.Errorf("no file was written, since %s has changed since it was read", r.Name)
		}
	}
	for i, file := range staged {
		if err := file.commit(); err != nil {
			return errors.Join(fmt.Errorf("cannot write %s: %w", replacements[i].Name, err), restoreAll(replacements[:i]))
		}
	}
	return nil
}

func restoreAll(replacements []Replacement) (err error) {
	for _, r := range replacements {
		_, writeErr := Write(r.Name, r.Before)
		err = errors.Join(err, writeErr)
	}
	return err
}
