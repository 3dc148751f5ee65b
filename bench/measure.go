//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A sample is the cost of one whole process, with its children.
type sample struct {
	CPU, Wall      time.Duration
	PeakMiB        int64
	ExitCode       int
	FirstErrorLine string // the first line of standard error
}

// String is empty for a command that was not run.
func (s sample) String() string {
	text := fmt.Sprintf("%.3f / %.3f / %d", s.CPU.Seconds(), s.Wall.Seconds(), s.PeakMiB)
	switch {
	case s == sample{}:
		return ""
	case s.ExitCode != 0:
		return fmt.Sprintf("%s (status %d: %.60s)", text, s.ExitCode, s.FirstErrorLine)
	}
	return text
}

// formatRatio is empty unless both were measured.
func formatRatio[T ~int64](a, b T) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", float64(a)/float64(b))
}

const costUnits = "CPU s / wall s / MiB"

// measureMedian returns the median run of a command.
func (b *bench) measureMedian(command ...string) sample { return b.measureInterleaved(command)[0] }

// measureInterleaved takes the commands in turns, so that a change in the machine's load affects them all.
// It skips those that are nil.
func (b *bench) measureInterleaved(commands ...[]string) []sample {
	samples := make([][]sample, len(commands))
	for range b.runs {
		for i, command := range commands {
			samples[i] = append(samples[i], measureOnce(command))
		}
	}
	medians := make([]sample, len(commands))
	for i, runs := range samples {
		slices.SortFunc(runs, func(x, y sample) int { return cmp.Compare(x.CPU, y.CPU) })
		medians[i] = runs[len(runs)/2]
	}
	return medians
}

// measureOnce starts the command from a new process, since Linux counts a parent's peak memory as its child's.
func measureOnce(command []string) (s sample) {
	if command != nil {
		exitOnError(json.Unmarshal(runCommand(append([]string{must(os.Executable()), "measure"}, command...)...), &s))
	}
	return s
}

func printSample(command []string) {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	wall, state := time.Since(start), cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak >>= 10
	}
	message, _, _ := strings.Cut(stderr.String(), "\n")
	exitOnError(json.NewEncoder(os.Stdout).Encode(sample{state.UserTime() + state.SystemTime(), wall, peak, state.ExitCode(), message}))
}

// runCommand runs a command that is not measured, and returns its output.
func runCommand(command ...string) []byte {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v", strings.Join(command, " "), err)
	}
	return output
}

func printHeader(columns ...any) {
	printRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func printRow(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}
