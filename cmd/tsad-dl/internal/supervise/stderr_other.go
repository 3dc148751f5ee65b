//go:build !windows

package supervise

import (
	"os"
	"os/exec"
)

// passStderr returns the descriptor under which child will find this process's standard error.
func passStderr(child *exec.Cmd) (uintptr, error) {
	child.ExtraFiles = []*os.File{os.Stderr}
	return 3, nil
}
