package project

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/encode"
)

// A session is shared by a snapshot and all that derive from it. They share Datalog tables, fold
// results and an engine, which are filled lazily, so their operations hold one mutex.
type session struct {
	mu sync.Mutex
	// engineContext is given to extraction, since an engine outlives the call that creates it.
	engineContext currentContext
	// lastRun is that of the last whole Build, from which a later one may start.
	lastRun *extract.Execution
	encoder encode.DocumentEncoder
}

// lock begins an operation, during which ctx can interrupt running code.
func (s *session) lock(ctx context.Context) (unlock func()) {
	s.mu.Lock()
	s.engineContext.current.Store(&ctx)
	return func() {
		s.engineContext.current.Store(nil)
		s.mu.Unlock()
	}
}

// A currentContext is the context of the operation in progress, and between operations never ends.
type currentContext struct {
	current atomic.Pointer[context.Context]
}

func (c *currentContext) get() context.Context {
	if ctx := c.current.Load(); ctx != nil {
		return *ctx
	}
	return context.Background()
}

func (c *currentContext) Deadline() (time.Time, bool) { return c.get().Deadline() }
func (c *currentContext) Done() <-chan struct{}       { return c.get().Done() }
func (c *currentContext) Err() error                  { return c.get().Err() }
func (c *currentContext) Value(key any) any           { return c.get().Value(key) }
