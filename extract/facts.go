package extract

import (
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// Facts returns a new database with the relations that facts.Schema marks as Extracted.
// Each is filled when it is first asked for. Rows follow the order of files and of their source,
// which decides ties between proofs. `reads` and `writes` depend on J3, and are filled by rules.Solve.
func (p *Project) Facts() *facts.Database {
	w := &factWriter{Project: p, db: facts.New(), files: make([]facts.Value, len(p.Files)), rows: make([]facts.Value, 0, 8*len(p.Files))}
	for i, f := range p.Files {
		w.files[i] = w.db.Symbol(f.Path)
	}
	writers := w.listRowWriters()
	for _, d := range facts.Schema() {
		if write := writers[d.Name]; write != nil {
			w.db.Defer(d.Name, len(d.Attributes), write)
		}
	}
	w.db.SetPhase(w.addConflicts)
	return w.db
}

type factWriter struct {
	*Project
	db    *facts.Database
	files []facts.Value // by module
	rows  []facts.Value // scratch
}

func (w *factWriter) listRowWriters() map[string]func(*facts.Relation) {
	return map[string]func(*facts.Relation){
		"profile":   func(r *facts.Relation) { r.Add(w.db.Symbol(string(w.Profile))) },
		"file":      w.filesWhere(func(*source.Module) bool { return true }),
		"typesOnly": w.filesWhere(IsTypesOnly),
		"throws":    w.filesWhere(func(m *source.Module) bool { return w.Files[m.Index].throws }),
		"tentative": w.newPerFileWriter(w.writeTentative),
		"blocker":   w.newPerFileWriter(w.writeBlockers),
		"hint":      w.newPerFileWriter(w.writeHints),

		"imports":     w.newEdgeWriter(w.appendImports),
		"loads":       w.newEdgeWriter(w.appendLoads),
		"uses":        w.newEdgeWriter(w.appendUses),
		"usesBlocked": w.newEdgeWriter(w.appendBlockedUses),
		"interprets":  w.newEdgeWriter(w.appendInterpretations),
		"holds":       w.newEdgeWriter(w.appendHolds),
		"captures":    w.newEdgeWriter(w.appendCaptures),
		"leaks":       w.newEdgeWriter(w.appendLeaks),
		"site":        w.newPerFileWriter(w.writeSites),

		"writes": func(*facts.Relation) {}, // filled by addConflicts
		"reads":  func(*facts.Relation) {},

		"exportsName": w.newPerFileWriter(w.writeExportedNames),
		"importsName": w.newPerFileWriter(w.writeImportedNames),
		"usesName":    w.newPerFileWriter(w.writeUsedNames),
	}
}

func (w *factWriter) newPerFileWriter(write func(*facts.Relation, facts.Value, *source.Module)) func(*facts.Relation) {
	return func(r *facts.Relation) {
		for i, m := range w.Graph.Modules {
			write(r, w.files[i], m)
		}
	}
}

func (w *factWriter) filesWhere(holds func(*source.Module) bool) func(*facts.Relation) {
	return w.newPerFileWriter(func(r *facts.Relation, file facts.Value, m *source.Module) {
		if holds(m) {
			r.Add(file)
		}
	})
}

func (w *factWriter) writeTentative(r *facts.Relation, file facts.Value, m *source.Module) {
	verdict := "run"
	if w.folds(m) {
		verdict = "fold"
	}
	r.Add(file, w.db.Symbol(verdict))
}

func (w *factWriter) writeBlockers(r *facts.Relation, file facts.Value, m *source.Module) {
	for _, b := range w.Files[m.Index].Blockers {
		r.Add(file, w.db.Symbol(b.Rule), w.db.Int(b.At.Line), w.db.Int(b.At.Column), w.db.Symbol(b.Message.Text))
	}
}

func (w *factWriter) writeHints(r *facts.Relation, file facts.Value, m *source.Module) {
	for _, b := range w.Files[m.Index].Blockers {
		if b.Hint() != "" {
			r.Add(file, w.db.Symbol(b.Rule), w.db.Int(b.At.Line), w.db.Int(b.At.Column), w.db.Symbol(b.Hint()))
		}
	}
}

func (w *factWriter) newEdgeWriter(of edgeSource) func(*facts.Relation) {
	return func(r *facts.Relation) {
		var found []edge
		w.rows = w.rows[:0]
		lastSources := make([]*source.Module, len(w.files)) // by target
		for i, m := range w.Graph.Modules {
			found = of(found[:0], m)
			for _, e := range found {
				if lastSources[e.to.Index] != m {
					lastSources[e.to.Index] = m
					w.rows = append(w.rows, w.files[i], w.files[e.to.Index])
				}
			}
		}
		r.AddNew(len(w.rows)/2, w.rows)
	}
}

func (w *factWriter) writeSites(r *facts.Relation, file facts.Value, m *source.Module) {
	type site struct {
		to   *source.Module
		kind string
	}
	seen := map[site]bool{}
	for _, e := range w.appendHolds(w.appendUses(w.appendImports(nil, m), m), m) {
		if !seen[site{e.to, e.kind}] {
			seen[site{e.to, e.kind}] = true
			line, column := m.Position(e.offset)
			r.Add(file, w.files[e.to.Index], w.db.Symbol(e.kind), w.db.Int(line), w.db.Int(column))
		}
	}
}

func (w *factWriter) writeExportedNames(r *facts.Relation, file facts.Value, m *source.Module) {
	for _, export := range m.Exports {
		r.Add(file, w.db.Symbol(export.Name))
	}
}

func (w *factWriter) writeImportedNames(r *facts.Relation, file facts.Value, m *source.Module) {
	for _, imp := range m.Imports {
		if imp.Target != nil {
			for _, name := range listImportedNames(imp) {
				r.Add(file, w.files[imp.Target.Index], w.db.Symbol(name))
			}
		}
	}
}

func (w *factWriter) writeUsedNames(r *facts.Relation, file facts.Value, m *source.Module) {
	for _, use := range w.build.Results[m.Index].Uses {
		r.Add(file, w.files[use.Target().Index], w.db.Symbol(use.Name()))
	}
}

func listImportedNames(imp source.Import) (names []string) {
	if kind := imp.Node().Kind(); kind != syntax.Import && kind != syntax.ExportFrom {
		return []string{"*"}
	}
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		names = append(names, specifier.First().Text())
	}
	return names
}

// IsTypesOnly reports whether m holds no code at all.
func IsTypesOnly(m *source.Module) bool {
	if m.Tree == nil || m.LoadError != nil || len(m.Exports) > 0 {
		return false
	}
	for statement := range m.Tree.Root().Children() {
		imp := m.ImportAt(statement)
		if kind := statement.Kind(); kind != syntax.Empty && kind != syntax.ExportNames && (imp == nil || !imp.Erased) {
			return false
		}
	}
	return true
}
