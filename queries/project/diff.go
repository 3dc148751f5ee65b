package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/encode"
)

// A Diff is what differs between two snapshots.
type Diff struct {
	// Values are sorted by file and export, and then as the artifact has them.
	Values []Change
	// Verdicts have no Export, and a js.String on each side that has the file. Their Causes are the root
	// cause on the side where the file runs, and the edge to the file if that is in another.
	Verdicts []Change
	// Uncompared has the files whose values one side lacks, if anything differs between the sources or the parameters.
	Uncompared []string
	// Failures say why, unless that is foldedOnly or the profile: running code failed, or a value cannot be serialized.
	Failures []error
	// Opaque has the values whose contents are not known, in exports that a change reaches.
	Opaque []extract.Opaque
}

// A Change is a difference in a verdict, or between the artifacts: in a primitive, in a kind, or in whether a value exists.
type Change struct {
	// Path is inside the export, as in the relation leaf.
	File, Export, Path string
	// Before and After are nil on the side that lacks the value.
	Before, After js.Value
	Causes        []Cause

	keys []string
}

// A diffSide is one of the two snapshots, with its host loaded. Only one side is locked at a time.
type diffSide struct {
	*Snapshot
	isBefore bool
	// artifact has the emitted exports of the files that are compared.
	artifact map[string]*js.Object
	opaque   []extract.Opaque
	failures []error
}

// Diff returns what has changed from before to s. Unless foldedOnly is set it runs the files that must run,
// and only those that the change can reach if it can tell which. If that fails, it compares the files that fold.
func (s *Snapshot) Diff(ctx context.Context, before *Snapshot, foldedOnly bool) (*Diff, error) {
	earlier, later := &diffSide{Snapshot: before, isBefore: true}, &diffSide{Snapshot: s}
	forEachSide := func(do func(side *diffSide) error) error {
		for _, side := range []*diffSide{later, earlier} {
			unlock := side.lock(ctx)
			err := do(side)
			if unlock(); err != nil && side.isBefore {
				return fmt.Errorf("%w: %w", ErrBefore, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	err := forEachSide(func(side *diffSide) (err error) {
		side.Snapshot, err = side.loadHost(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	allPaths := slices.Compact(slices.Sorted(slices.Values(append(earlier.listPaths(), later.listPaths()...))))
	changed := slices.DeleteFunc(slices.Clone(allPaths), func(path string) bool {
		a, b := earlier.extracted.Graph.Find(path), later.extracted.Graph.Find(path)
		return a != nil && b != nil && a.Text == b.Text && earlier.fileRuns(path) == later.fileRuns(path)
	})
	hasSameSettings := haveSameSettings(earlier.Snapshot, later.Snapshot)
	var affected []string
	if hasSameSettings && !foldedOnly {
		if affected, err = listAffectedOnBothSides(ctx, forEachSide, changed); err != nil {
			return nil, err
		}
	}
	if err := forEachSide(func(side *diffSide) error { return side.emitFiles(ctx, affected, foldedOnly) }); err != nil {
		return nil, err
	}
	d := &Diff{}
	if affected != nil {
		allPaths = affected
	}
	for _, path := range allPaths {
		d.compareFile(path, earlier, later)
	}
	if hasSameSettings && len(changed) == 0 {
		d.Uncompared = nil
	}
	if len(d.Uncompared) > 0 {
		d.Failures = later.failures
		for _, err := range earlier.failures {
			d.Failures = append(d.Failures, fmt.Errorf("%w: %w", ErrBefore, err))
		}
	}
	return d, d.findCauses(ctx, earlier, later)
}

// ErrBefore is wrapped by each failure on the earlier side of Diff or Affected.
var ErrBefore = errors.New("before the change")

func (s *Snapshot) listPaths() []string {
	paths := make([]string, len(s.runs))
	for i, file := range s.extracted.Files {
		paths[i] = file.Path
	}
	return paths
}

// haveSameSettings reports whether two snapshots have equal parameters, grants and configuration files.
func haveSameSettings(a, b *Snapshot) bool {
	isSameFile := func(name string) bool {
		x, errX := fs.ReadFile(a.fsys, path.Join(a.Dir, name))
		y, errY := fs.ReadFile(b.fsys, path.Join(b.Dir, name))
		return errX == nil && errY == nil && bytes.Equal(x, y)
	}
	return reflect.DeepEqual(a.extracted.GetParams(), b.extracted.GetParams()) && reflect.DeepEqual(a.options.Env, b.options.Env) &&
		a.options.Allow == (engine.Allow{}) && b.options.Allow == (engine.Allow{}) &&
		slices.Equal(a.extracted.Inputs, b.extracted.Inputs) && !slices.ContainsFunc(a.extracted.Inputs, func(name string) bool { return !isSameFile(name) })
}

// listAffectedOnBothSides returns a set of files that is closed on both sides, or nil for every file.
func listAffectedOnBothSides(ctx context.Context, forEachSide func(func(*diffSide) error) error, changed []string) ([]string, error) {
	var results [][]string
	err := forEachSide(func(side *diffSide) error {
		affected, err := side.listAffectedByImports(ctx, changed)
		results = append(results, affected)
		return err
	})
	if err != nil || results[0] == nil || results[1] == nil {
		return nil, err
	}
	union := slices.Compact(slices.Sorted(slices.Values(slices.Concat(changed, results[0], results[1]))))
	// A file that only one side reaches needs, on the other side, the files that write to its imports.
	if isClosed := len(union) == len(changed) || slices.Equal(results[0], results[1]); !isClosed {
		return listAffectedOnBothSides(ctx, forEachSide, union)
	}
	return append([]string{}, union...), nil
}

// emitFiles fills the artifact with the files in selected, or with all for nil.
func (side *diffSide) emitFiles(ctx context.Context, selected []string, foldedOnly bool) (err error) {
	var exports map[string]*js.Object
	if !foldedOnly && side.Profile != extract.DataHost {
		if exports, err = side.evaluateFiles(selected); err != nil {
			exports, side.failures = nil, append(side.failures, err)
		}
	}
	if exports == nil {
		if exports, err = side.extracted.NameFolded(&side.engineContext, func(path string) bool { return !side.fileRuns(path) }); err != nil {
			return err
		}
	}
	if selected == nil {
		selected = side.listPaths()
	}
	var emitter encode.Emitter
	if side.Profile == extract.DataHost {
		emitter.MapEnvelope = side.extracted.FindEnvelopeMapping()
	}
	side.artifact = map[string]*js.Object{}
	withOpaque := map[string]*js.Object{}
	for _, path := range selected {
		if exports[path] == nil {
			continue
		}
		if js.Summarize(exports[path]).Contents.HasOpaque() {
			withOpaque[path] = exports[path]
		}
		if side.artifact[path], err = emitter.EmitFile(path, exports[path]); err != nil {
			side.artifact[path], side.failures = nil, append(side.failures, err)
		}
	}
	values, err := side.extracted.Values(ctx, withOpaque)
	if err == nil {
		side.opaque, err = values.ListOpaque(ctx, false)
	}
	return cmp.Or(ctx.Err(), err)
}

func (d *Diff) compareFile(path string, earlier, later *diffSide) {
	var verdicts [2]js.Value
	var exports [2]*js.Object
	isComparable := true
	for i, side := range []*diffSide{earlier, later} {
		file := side.File(path)
		if file != nil {
			verdicts[i] = js.String(file.Verdict)
		}
		if exports[i] = side.artifact[path]; exports[i] == nil {
			exports[i], isComparable = js.NewObject(nil), isComparable && (file == nil || file.TypesOnly)
		}
	}
	if verdicts[0] != verdicts[1] {
		d.Verdicts = append(d.Verdicts, Change{File: path, Before: verdicts[0], After: verdicts[1]})
	}
	if !isComparable {
		d.Uncompared = append(d.Uncompared, path)
		return
	}
	start := len(d.Values)
	d.compareValues(path, nil, exports[0], exports[1])
	slices.SortStableFunc(d.Values[start:], func(a, b Change) int { return strings.Compare(a.Export, b.Export) })
}

// compareValues compares objects by key and arrays by index. path starts with the export's name.
func (d *Diff) compareValues(file string, path []any, before, after js.Value) {
	if before != nil && after != nil && before.Kind() == after.Kind() {
		switch before := before.(type) {
		case *js.Object:
			after := after.(*js.Object)
			for _, p := range after.Properties() {
				earlier, exists := before.Get(p.Key)
				if !exists {
					earlier = nil
				}
				d.compareValues(file, append(path, p.Key), earlier, p.Value)
			}
			for _, p := range before.Properties() {
				if _, exists := after.Get(p.Key); !exists {
					d.compareValues(file, append(path, p.Key), p.Value, nil)
				}
			}
			return
		case *js.Array:
			lists := [2][]js.Value{before.Items(), after.(*js.Array).Items()}
			for i := range max(len(lists[0]), len(lists[1])) {
				var items [2]js.Value
				for side, list := range lists {
					if i < len(list) {
						items[side] = list[i]
					}
				}
				d.compareValues(file, append(path, i), items[0], items[1])
			}
			return
		}
	}
	if before != after {
		change := Change{File: file, Export: path[0].(string), Path: engine.FormatPath(path[1:]), Before: before, After: after}
		for _, step := range path[1:] {
			change.keys = append(change.keys, fmt.Sprint(step))
		}
		d.Values = append(d.Values, change)
	}
}
