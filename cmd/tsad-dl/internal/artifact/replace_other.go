//go:build !windows

package artifact

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// stageReplacement creates its temporary file beside the target, which so inherits that directory's
// group and default ACL.
func stageReplacement(name string, data []byte) (stagedFile, error) {
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return stagedFile{}, err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	// A build may stage more files than the process may keep open.
	if err := errors.Join(err, file.Close()); err != nil {
		return stagedFile{}, errors.Join(err, os.Remove(file.Name()))
	}
	return stagedFile{
		commit:  func() error { return os.Rename(file.Name(), name) },
		discard: func() error { return os.Remove(file.Name()) },
	}, nil
}
