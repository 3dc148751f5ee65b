package fold

import (
	"cmp"
	"context"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// Options are what a fold depends on besides its source.
type Options struct {
	// DataHost selects F-Profile-DataHost. Isolated and Executing select a mode other than open.
	DataHost, Isolated, Executing bool

	Host   *hosting.Host
	Params hosting.BoundParams

	Engine *engine.Engine
	// Loader is nil for a Prefolder.
	Loader Loader
	// Trace records where each value is written, for Build.Provenance and Build.NewLineage.
	Trace bool
	// RecordEvents adds to the trace what Lineage.ListEvents needs.
	RecordEvents bool
}

// A Loader brings in the code that a fold may invoke.
type Loader interface {
	// Describes reports whether specifier names a package that is only described.
	Describes(specifier string) bool
	// Package returns the namespace of any other trusted package.
	Package(specifier string, importer *source.Module) (js.Live, error)
	// Module runs a module of the project and returns its namespace.
	Module(m *source.Module) (js.Live, error)
	// Source finds the TypeScript module of a loaded package that declares the export name, and
	// the export's name there. It returns nil if there is none.
	Source(specifier, name string, importer *source.Module) (*source.Module, string)
	// Owns reports whether m is part of the host and not of the project.
	Owns(m *source.Module) bool
}

// A Build is the outcome of folding a graph.
type Build struct {
	// Results has one entry for each module, by its Index.
	Results []*Result
	Counters
	// Assumed holds the assumptions about packages that are only described.
	Assumed map[Assumption]bool

	modules []*module
	trace   *trace
	// evaluator serves the next Update, and refoldCount counts the modules that Updates have folded with it.
	evaluator   *moduleEvaluator
	refoldCount int
}

// Counters are those of F-Obs-Counters. They leave out what is done, after a file's first failure,
// only to find its other blockers.
type Counters struct{ Invocations, ProjectInvocations, Interpretations int }

// A Result is what J2 finds in one module. Exports, Uses and Holds are filled in after failures too.
type Result struct {
	// Exports is the namespace. It is complete only if the module and those it uses have no failures.
	Exports *js.Object
	// Failures are the causes in the module's own source, as the specification orders them.
	Failures []*Failure
	// Uses are the exports of other modules that the fold reads, in order.
	Uses []Use
	// Holds are the captures and leaks. A module may be named more than once.
	Holds []Hold
	// Interprets are the modules whose composites were interpreted.
	Interprets []*source.Module
}

// A Span is a range of bytes in a module's text.
type Span struct{ Start, End int32 }

// NewSpan returns the span between two offsets.
func NewSpan(start, end int) Span { return Span{int32(start), int32(end)} }

// Locate returns the lines and columns of the span in m.
func (s Span) Locate(m *source.Module) diagnostic.Range {
	at := diagnostic.Range{Position: Location{m, int(s.Start)}.toPosition()}
	at.EndLine, at.EndColumn = m.Position(int(max(s.Start, s.End)))
	return at
}

// A Use is the first read of another module's export.
type Use struct {
	Span
	// After is the number of failures that came before the read.
	After  int
	export *export
	reader *export
}

// Target returns the module that is used.
func (u Use) Target() *source.Module { return u.export.module.Module }

// Name returns the export's name, or "*".
func (u Use) Name() string { return u.export.name }

// Declarator names the export whose evaluation made the read.
func (u Use) Declarator() string { return u.reader.name }

// Blocked reports whether the export itself has no known value.
func (u Use) Blocked() bool { return containsKind(u.export.value, js.KindUnknown) }

// A Hold is an object of Target that the module keeps: by import (F-Capture) or by call (F-CallLeak).
type Hold struct {
	Span
	Target *source.Module
	Leak   bool
}

// An Assumption is an export of a described package, and what it was taken for.
type Assumption struct{ Package, Name, Role string }

// FoldModules folds every module of the graph. Its only error is the context's.
func FoldModules(ctx context.Context, graph *source.Graph, options Options) (*Build, error) {
	return foldRemaining(ctx, graph, options, nil)
}

// foldRemaining is FoldModules where some modules are folded already. folded may have empty ones.
func foldRemaining(ctx context.Context, graph *source.Graph, options Options, folded []*module) (*Build, error) {
	e := &moduleEvaluator{newEvaluator(ctx, options, indexModules(graph.Modules, folded)), findCyclicImports(graph.Modules)}
	return e.foldChangedModules(graph)
}

// foldChangedModules folds the modules of e.Build that have not been folded.
func (e *moduleEvaluator) foldChangedModules(graph *source.Graph) (*Build, error) {
	var folded []*module
	for _, source := range graph.LoadOrder {
		if m := e.modules[source.Index]; !m.isFolded {
			e.foldModule(m)
			folded = append(folded, m)
		}
		if err := cmp.Or(e.ctx.Err(), e.bridge.err); err != nil {
			return nil, err
		}
	}
	for _, m := range folded {
		e.currentModule, e.module = m, m
		e.linkImports(true)
	}
	e.Results = make([]*Result, len(e.modules))
	for i, m := range e.modules {
		e.Results[i] = &m.result
	}
	e.Build.evaluator = e
	return e.Build, nil
}
