package source

import (
	"io/fs"
	"path"
	"sync"
)

// A Cache keeps directory listings, texts and trees from one [Load] to the next. Provided that Forget is
// told of every path at which their file systems differ, a Load with a cache gives what one without
// gives. It is safe for concurrent use.
type Cache struct {
	lock  sync.Mutex
	files fileTree
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{} }

// Forget reports that the file or directory at a path of the file system was changed, added or removed.
func (c *Cache) Forget(fsysPath string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if fsysPath = path.Clean(fsysPath); fsysPath == "." {
		c.files = fileTree{}
	} else if c.files.root != nil {
		c.files.forget(fsysPath)
	}
}

func (c *Cache) open(fsys fs.FS) fileTree {
	if c.files.root == nil {
		c.files = newFiles(fsys)
	}
	c.files.fsys = fsys
	return c.files
}
