//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing/fstest"
	"time"

	"github.com/tsad-dl/tsad-dl/queries/project"
)

// openSnapshot is what a Go program does to get verdicts, under the runtime's default settings.
func openSnapshot(osPath string) (*project.Snapshot, fstest.MapFS) {
	fsys, dir, err := project.OpenDir(osPath)
	exitOnError(err)
	files := fstest.MapFS{}
	return must(project.Open(context.Background(), project.NewOverlay(fsys, files), dir, project.Options{})), files
}

const editCount = 100

// An edit changes an exported value of a file. It also adds and removes the statement in turns.
type edit struct{ name, file, statement string }

func (b *bench) listEdits(dir string) []edit {
	folding := b.findFile(dir, "folds")
	return []edit{
		{"of a value", folding, ""},
		{"of verdicts", folding, "export const editedStage = process.env.STAGE;"},
		{"of a file that runs", b.findFile(dir, "runs"), ""},
	}
}

func (e edit) apply(original string, version int) string {
	return fmt.Sprintf("%s\nexport const editedValue = %d;%s", original, version, strings.Repeat(e.statement, version%2))
}

// runUpdateSuite times Snapshot.Update in this process, for edits of one file in an overlay.
func (b *bench) runUpdateSuite() {
	printHeader("Project", "Edit", "solve, CPU ms", "Update, CPU ms", "heap before, MiB", fmt.Sprint("after ", editCount, " edits"))
	for _, dir := range b.listProjects() {
		solve := b.measureMedian(b.binary, "solve", dir).CPU
		snapshot, files := openSnapshot(dir)
		for _, e := range b.listEdits(dir) {
			original := string(must(os.ReadFile(filepath.Join(dir, e.file))))
			heapBefore, start := measureLiveHeap(), getCPUTime()
			for version := 1; version <= editCount; version++ {
				files[path.Join(snapshot.Dir, e.file)] = &fstest.MapFile{Data: []byte(e.apply(original, version))}
				snapshot = must(snapshot.Update(context.Background(), []string{e.file}))
			}
			update := (getCPUTime() - start) / editCount
			printRow(filepath.Base(dir), e.name, formatMilliseconds(solve), formatMilliseconds(update), heapBefore, measureLiveHeap())
		}
		runtime.KeepAlive(snapshot)
	}
}

func getCPUTime() time.Duration {
	var usage syscall.Rusage
	exitOnError(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measureLiveHeap returns MiB.
func measureLiveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc >> 20
}
