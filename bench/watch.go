//go:build unix

package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// runWatchSuite times build --watch from the saving of one file until the artifact is written.
func (b *bench) runWatchSuite() {
	printHeader("Files", "Edited file", "fresh build, wall ms", "--watch, wall ms", "fresh ÷ watch")
	for _, files := range b.sizes {
		dir := b.generateProject("layered", files)
		build := []string{b.binary, "build", dir, "-o", b.getPath("watched.json"), "--env", "CHANNEL"}
		fresh := b.measureMedian(build...).Wall
		for _, edited := range []struct{ name, path string }{
			{"one that folds", "team000/svc00015.ts"},
			{"one that runs", "team001/svc00035.ts"},
			{"one that 19 import", "team000/svc00000.ts"},
		} {
			answer := b.timeEdits(append(build, "--watch"), filepath.Join(dir, edited.path))
			printRow(files, edited.name, formatMilliseconds(fresh), formatMilliseconds(answer), formatRatio(fresh, answer))
		}
	}
}

// timeEdits returns the median time in which a watch answers an edit of the file.
func (b *bench) timeEdits(command []string, file string) time.Duration {
	original := string(must(os.ReadFile(file)))
	defer writeFile(file, original)

	watcher := exec.Command(command[0], command[1:]...)
	messages := bufio.NewScanner(must(watcher.StderrPipe()))
	exitOnError(watcher.Start())
	awaitBuild := func(outcomes ...string) {
		if !messages.Scan() || !slices.ContainsFunc(outcomes, func(s string) bool { return strings.Contains(messages.Text(), s) }) {
			log.Fatalf("%s: %s", strings.Join(command, " "), messages.Text())
		}
	}
	awaitBuild("Wrote", "unchanged")

	times := make([]time.Duration, 2*b.runs+1)
	for i := range times {
		time.Sleep(200 * time.Millisecond) // longer than the debounce interval
		start := time.Now()
		writeFile(file, strings.Replace(original, "/metrics", fmt.Sprint("/metrics/", i), 1))
		awaitBuild("Wrote")
		times[i] = time.Since(start)
	}
	exitOnError(watcher.Process.Signal(os.Interrupt))
	exitOnError(watcher.Wait())
	return findMedian(times)
}

func findMedian(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func formatMilliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", 1000*d.Seconds()) }
