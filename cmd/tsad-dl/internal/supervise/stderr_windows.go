package supervise

import (
	"os/exec"
	"syscall"
)

// passStderr returns the handle under which child will find this process's standard error.
func passStderr(child *exec.Cmd) (uintptr, error) {
	child.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{syscall.Stderr}}
	return uintptr(syscall.Stderr), syscall.SetHandleInformation(syscall.Stderr, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}
