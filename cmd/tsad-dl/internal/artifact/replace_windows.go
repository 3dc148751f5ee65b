package artifact

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

func stageReplacement(name string, data []byte) (stagedFile, error) {
	file, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name))
	if err != nil {
		return stagedFile{}, err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return stagedFile{}, errors.Join(err, os.Remove(file.Name()))
	}
	return stagedFile{
		commit:  func() error { return atomic.ReplaceFile(file.Name(), name) },
		discard: func() error { return os.Remove(file.Name()) },
	}, nil
}
