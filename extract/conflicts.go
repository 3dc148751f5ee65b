package extract

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/effects"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts"
)

// addConflicts is the facts.Phase that fills `reads` and `writes`. It analyses the candidates of
// rules/candidates.dl, again as long as a stale read makes more code run.
func (w *factWriter) addConflicts(ctx context.Context, demand facts.Demand, derive facts.Deriver) error {
	analysis, conflicts := new(*w.effects), &effects.Conflicts{}
	for name, holds := range map[string]func(*source.Module) bool{
		"hasCode": func(m *source.Module) bool { return m.Tree != nil && !w.build.IsData(m) }, "declaresObject": analysis.DeclaresObject,
		"importsHost": analysis.ImportsHost, "invokesCode": analysis.InvokesCode,
		"isQueried": func(*source.Module) bool { return demand == facts.DemandAll }, "hasStaleRead": func(*source.Module) bool { return false },
	} {
		w.db.Defer(name, 1, w.filesWhere(holds))
		defer w.db.Remove(name)
	}
	if demand == facts.DemandAll {
		if err := w.addRemainingFindings(ctx, analysis); err != nil {
			return err
		}
	}
	for writerCount := 0; writerCount == 0 || len(conflicts.Reads) > 0; {
		for _, read := range conflicts.Reads {
			w.db.Find("hasStaleRead").Add(w.files[read.Module.Index])
		}
		derived, err := derive("runningCode", "candidateWriter", "loadedByFold", "candidateReader")
		if err != nil {
			return err
		}
		if derived[1].Len() == writerCount {
			break
		}
		writerCount = derived[1].Len()
		candidates := effects.Candidates{Running: w.listModules(derived[0]), Writers: w.listModules(derived[1]), LoadedByFolds: w.listModules(derived[2]), Readers: w.listModules(derived[3])}
		candidates.IncludesPackages = demand == facts.DemandAll
		if conflicts, err = analysis.FindConflicts(ctx, candidates); err != nil {
			return err
		}
	}
	for _, read := range conflicts.Reads {
		w.addLocated(demand, "reads", read.Location, read.Object)
	}
	for _, write := range conflicts.Writes {
		w.addLocated(demand, "writes", write.Location, write.Object)
	}
	return nil
}

// addRemainingFindings checks the skipped code of the files that no foldable file loads, which all run.
func (w *factWriter) addRemainingFindings(ctx context.Context, analysis *effects.Analysis) error {
	findings, err := analysis.CheckLoading(ctx, w.Graph.Modules, w.loader.engine, true)
	for _, finding := range findings {
		if finding.IsSkipped || len(w.build.Results[finding.Module.Index].Failures) > 0 {
			w.db.Relation(facts.ExtraPrefix+"throws", 1).Add(w.files[finding.Module.Index])
		}
		if finding.IsSkipped {
			w.addLocated(facts.DemandAll, "blocker", finding.Location, finding.Rule, w.db.Symbol(finding.Message.Text))
			w.addLocated(facts.DemandAll, "hint", finding.Location, finding.Rule, w.db.Symbol(finding.Hint))
			line, column := finding.Module.Position(finding.Node.Start())
			for _, quote := range finding.Message.Quotes { // which a report redacts
				w.db.Relation(facts.ExtraPrefix+"quote", 7).Add(w.files[finding.Module.Index], w.db.Int(line), w.db.Int(column),
					w.db.Symbol(finding.Message.Text), w.db.Int(int(quote.Kind)), w.db.Int(quote.Start), w.db.Int(quote.End))
			}
		}
	}
	return err
}

// addLocated adds the row (file, name, line, column, rest…) to a relation or, on DemandAll, to its extra rows.
func (w *factWriter) addLocated(demand facts.Demand, relation string, at effects.Location, name string, rest ...facts.Value) {
	line, column := at.Module.Position(at.Node.Start())
	row := append([]facts.Value{w.files[at.Module.Index], w.db.Symbol(name), w.db.Int(line), w.db.Int(column)}, rest...)
	if r := w.db.Find(relation); demand != facts.DemandAll {
		r.Add(row...)
	} else if !r.Has(row...) {
		w.db.Relation(facts.ExtraPrefix+relation, len(row)).Add(row...)
	}
}

func (w *factWriter) listModules(files *facts.Relation) []*source.Module {
	return slices.DeleteFunc(slices.Clone(w.Graph.Modules), func(m *source.Module) bool { return !files.Has(w.files[m.Index]) })
}
