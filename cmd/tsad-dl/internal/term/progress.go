package term

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// Work that ends within progressDelay shows no progress at all.
const (
	progressDelay = 700 * time.Millisecond
	progressTick  = 200 * time.Millisecond
)

// IsTerminal reports whether stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// StartProgress shows label and the time spent, if w is a terminal, from a moment after the call
// until done is called, which erases it.
func StartProgress(w io.Writer, label string) (done func()) {
	if !IsTerminal(w) {
		return func() {}
	}
	stop := make(chan struct{})
	var renderer sync.WaitGroup
	renderer.Go(func() {
		start, line := time.Now(), ""
		for wait := progressDelay; ; wait = progressTick {
			select {
			case <-time.After(wait):
				line = fmt.Sprintf("%s… %.1fs", Escape(label), time.Since(start).Seconds())
				fmt.Fprint(w, "\r", line)
			case <-stop:
				if line != "" {
					fmt.Fprint(w, "\r", PadRight("", MeasureWidth(line)), "\r")
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stop)
		renderer.Wait()
	})
}
