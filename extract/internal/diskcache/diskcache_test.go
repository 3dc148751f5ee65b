package diskcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestConcurrentUsersAgree(t *testing.T) {
	t.Setenv("TSAD_DL_CACHE", t.TempDir())
	expected := strings.Repeat("x", 1<<20)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			c := New()
			c.Put([]byte(expected), "a", "b")
			if data, found := c.Get("a", "b"); found && string(data) != expected {
				t.Errorf("got %d bytes, expected %d", len(data), len(expected))
			}
		})
	}
	group.Wait()
	if _, found := New().Get("a", "b"); !found {
		t.Error("the entry is missing")
	}
	if _, found := New().Get("ab"); found {
		t.Error("another key has the entry")
	}
}

// A full disk leaves such an entry.
func TestTruncatedEntryIsAMiss(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("TSAD_DL_CACHE", directory)
	New().Put([]byte("whole"), "key")
	err := filepath.WalkDir(directory, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "-d") {
			return os.Truncate(name, 2)
		}
		return err
	})
	if data, found := New().Get("key"); err != nil || found {
		t.Fatalf("got %q, %v; expected a miss", data, err)
	}
	New().Put([]byte("whole"), "key")
	if data, _ := New().Get("key"); string(data) != "whole" {
		t.Errorf("got %q after a second Put", data)
	}
}

func TestUnusableCacheIsAMiss(t *testing.T) {
	for _, setting := range []string{"off", filepath.Join(os.DevNull, "cache")} {
		t.Setenv("TSAD_DL_CACHE", setting)
		c := New()
		c.Put([]byte("data"), "key")
		if _, found := c.Get("key"); found {
			t.Errorf("TSAD_DL_CACHE=%s stored an entry", setting)
		}
	}
}
