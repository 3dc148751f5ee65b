//go:build unix

package source

import (
	"sync"
	"syscall"
)

type readBuffer [256 << 10]byte

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// readSmall reads a file with half the system calls that package os makes. It declines a large
// file and any failure, which are left to the general way.
func readSmall(osPath string) (text string, ok bool) {
	fd, err := syscall.Open(osPath, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer syscall.Close(fd) //nolint:errcheck // nothing was written
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	for size := 0; size < len(buffer); {
		n, err := syscall.Read(fd, buffer[size:])
		if err != nil {
			break
		}
		if n == 0 {
			return string(buffer[:size]), true
		}
		size += n
	}
	return "", false
}
