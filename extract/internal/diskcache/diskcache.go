// Package diskcache keeps results between commands, keyed by all that they were computed from.
//
// It uses the Go build cache's implementation, which is safe between processes and verifies
// each entry's checksum. Any failure is a miss, so a damaged or unwritable cache changes no answer.
package diskcache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/cache"
)

// A Cache is opened on first use.
type Cache struct {
	open func() *cache.Cache
	trim sync.Once
}

// New returns the cache that TSAD_DL_CACHE selects: a directory, "off", or by default the user's cache directory.
func New() *Cache { return &Cache{open: sync.OnceValue(openDirectory)} }

func openDirectory() *cache.Cache {
	directory := os.Getenv("TSAD_DL_CACHE")
	if directory == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		directory = filepath.Join(base, "tsad-dl")
	}
	// Entries are code that will run, so only the user may write them.
	if directory == "off" || os.MkdirAll(directory, 0o700) != nil {
		return nil
	}
	opened, _ := cache.Open(directory)
	return opened
}

func hashKey(key []string) (id cache.ActionID) {
	hash := sha256.New()
	for _, part := range key {
		_, _ = fmt.Fprintf(hash, "%d:", len(part))
		_, _ = io.WriteString(hash, part)
	}
	hash.Sum(id[:0])
	return id
}

// Get returns what was stored under key.
func (c *Cache) Get(key ...string) ([]byte, bool) {
	if c.open() == nil {
		return nil, false
	}
	data, _, err := c.open().GetBytes(hashKey(key))
	return data, err == nil
}

// Put stores data under key if it can, and drops entries that have not been used for days.
func (c *Cache) Put(data []byte, key ...string) {
	if c.open() != nil && c.open().PutBytes(hashKey(key), data) == nil {
		c.trim.Do(func() { _ = c.open().Trim() })
	}
}
