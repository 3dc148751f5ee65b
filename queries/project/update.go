package project

import (
	"context"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// Update returns what [Open] would now. changedPaths are all the files and directories that were
// edited, added or removed since s was made, relative to the project. s stays valid.
//
// After an edit of source files, only those and their importers are parsed and folded again.
func (s *Snapshot) Update(ctx context.Context, changedPaths []string) (*Snapshot, error) {
	defer s.lock(ctx)()
	if s.withMissingHost == nil && s.serialized == nil { // a serializer reads files that the extraction does not know of
		switch extracted, err := s.extracted.Update(&s.engineContext, changedPaths); {
		case err != nil:
			return nil, err
		case extracted == s.extracted && s.options.Allow == (engine.Allow{}): // else running code may read any path
			return s, nil
		case extracted != nil:
			return checkParams(s.solveWithHostFallback(ctx, extracted))
		}
	}
	return checkParams(s.extractAndSolve(ctx, s.Dir, s.extracted.NewSourceCache(changedPaths)))
}

// executeIncrementally is execute for a caller to which it does not matter which objects are shared.
// After an Update it runs only what the edits reach, if that is sure to give the same.
func (s *Snapshot) executeIncrementally() (e *extract.Execution, err error) {
	if s.execution == nil {
		e = s.lastRun.Rerun(&s.engineContext, s.extracted, s.runs)
	}
	if e == nil {
		if e, err = s.execute(); err != nil {
			return nil, err
		}
	}
	s.lastRun = e
	return e, nil
}
