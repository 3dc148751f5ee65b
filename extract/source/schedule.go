package source

// batchSize is the number of files that are parsed between two rounds of Options.OnReady. Their
// trees fit in a processor's cache.
const batchSize = 256

// A schedule orders the work of a loader so that few trees are in memory at once: what a parsed
// module imports is parsed next, and a module is ready as soon as all that it imports has been reported.
type schedule struct {
	// importedModules are imported by parsed modules, and sweepIndex is the next of loader.modules to consider after those.
	importedModules []*Module
	sweepIndex      int
	// ready import only modules that have been reported.
	ready []*Module
	// waitListNodes has an entry for each discovered module, by its Index. It is nil without OnReady.
	waitListNodes []waitListNode
}

// A waitListNode links the modules that wait for the same import into a list.
type waitListNode struct {
	firstWaiter, nextWaiter *Module
	readyImportCount        int32
}

// A loadStage is how far the loading of a module has come.
type loadStage uint8

const (
	stageAdded loadStage = iota
	stageScheduled
	stageReported
)

// takeBatch returns the modules to parse next, in batch's storage.
func (l *loader) takeBatch(batch []*Module) []*Module {
	batch = batch[:0]
	for (len(batch) < batchSize || l.waitListNodes == nil) && (len(l.importedModules) > 0 || l.sweepIndex < len(l.modules)) {
		var m *Module
		if last := len(l.importedModules) - 1; last >= 0 {
			m, l.importedModules = l.importedModules[last], l.importedModules[:last]
		} else {
			m = l.modules[l.sweepIndex]
			l.sweepIndex++
		}
		if m.stage == stageAdded {
			m.stage, batch = stageScheduled, append(batch, m)
		}
	}
	return batch
}

// scheduleResolved takes note of a module whose imports have been resolved.
func (s *schedule) scheduleResolved(m *Module) {
	if s.waitListNodes == nil || !m.Discovered {
		return
	}
	for i := range m.Imports {
		if imp := &m.Imports[i]; imp.Target != nil && imp.Target.stage == stageAdded && imp.MayBeEdge {
			s.importedModules = append(s.importedModules, imp.Target)
		}
	}
	s.checkReady(m)
}

// checkReady appends m to s.ready, or makes it wait for its next import that has not been reported. It does
// neither if m imports a package or a file that was not discovered.
func (s *schedule) checkReady(m *Module) {
	w := &s.waitListNodes[m.Index]
	for ; int(w.readyImportCount) < len(m.Imports); w.readyImportCount++ {
		switch imp := &m.Imports[w.readyImportCount]; {
		case !imp.MayBeEdge || imp.Missing:
		case imp.Target == nil || !imp.Target.Discovered:
			return
		case imp.Target.stage != stageReported:
			target := &s.waitListNodes[imp.Target.Index]
			w.nextWaiter, target.firstWaiter = target.firstWaiter, m
			return
		}
	}
	s.ready = append(s.ready, m)
}

// reportReady links the ready modules and passes them to onReady, and then those that this makes ready.
func (l *loader) reportReady() {
	var modules []*Module
	for len(l.ready) > 0 {
		modules, l.ready = l.ready, modules[:0]
		for _, m := range modules {
			m.stage = stageReported
			m.markEdges()
			m.link()
		}
		for _, m := range modules {
			for waiter := l.waitListNodes[m.Index].firstWaiter; waiter != nil; {
				next := l.waitListNodes[waiter.Index].nextWaiter
				l.checkReady(waiter)
				waiter = next
			}
		}
		for _, m := range l.onReady(modules) {
			// Another graph may be reading a tree that came from the cache, and a re-export is resolved in its tree.
			if m.ownsTree && !m.parsedFile.hasExportSpecifiers {
				m.Tree.Release()
			}
		}
	}
}
