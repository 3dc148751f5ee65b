package project

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A sourceValue is the folded value that a token of the source names, or is a part of.
type sourceValue struct {
	// name is a top-level name, and keys lead from its value to value.
	name  string
	keys  []string
	value js.Value

	// The value is under exportKeys in the namespace of module, or if they are nil, under keys in binding.
	module     *source.Module
	exportKeys []string
	binding    syntax.Binding
}

// WhyValueAt is WhyValue for the token at a byte offset in the file with the path: for a top-level name and
// its members, or else for the innermost property, element or declaration around it. It returns nil if
// there is none, or the file does not fold. It runs no file, and without withSteps folds nothing.
func (s *Snapshot) WhyValueAt(ctx context.Context, path string, offset int, withSteps bool) (*ValueExplanation, error) {
	file := s.File(path)
	if file == nil || file.Runs() || file.Module.Tree == nil {
		return nil, nil
	}
	defer s.lock(ctx)()
	nodes := file.Module.Tree.Root().FindDescendantsAt(offset)
	if len(nodes) == 0 || nodes[len(nodes)-1].Kind() >= syntax.Empty {
		return nil, nil
	}
	v := cmp.Or(s.findReferencedValue(file.Module, nodes), s.findEnclosingValue(file.Module, nodes))
	if v == nil {
		return nil, nil
	}
	explanation := &ValueExplanation{File: file, Subject: v.formatSubject(), Value: v.value, At: locateNode(file.Module, nodes[len(nodes)-1])}
	if isNamespace := v.exportKeys != nil && len(v.exportKeys) == 0; !withSteps || isNamespace {
		return explanation, nil
	}
	lineage, err := s.extracted.NewLineage(&s.engineContext, []string{v.module.Path}, s.fileRuns)
	if err != nil {
		return nil, err
	}
	var root int
	if v.exportKeys == nil {
		root, err = lineage.AddConstValue(v.binding, v.keys, extract.Identity)
	} else {
		root, err = lineage.AddValue(v.module, v.exportKeys[0], v.exportKeys[1:], extract.Identity)
	}
	if err != nil {
		return nil, err
	}
	return explanation, explanation.appendSteps(ctx, lineage, root, -1)
}

func (v *sourceValue) formatSubject() string {
	path := []any{v.name}
	for _, key := range v.keys {
		if index, isIndex := js.ArrayIndex(key); isIndex {
			path = append(path, int(index))
		} else {
			path = append(path, key)
		}
	}
	return engine.FormatPath(path)
}

// findReferencedValue resolves the name or member access that ends in the last of nodes.
func (s *Snapshot) findReferencedValue(m *source.Module, nodes []syntax.Node) *sourceValue {
	n := nodes[len(nodes)-1]
	if len(nodes) > 1 {
		switch parent := nodes[len(nodes)-2]; {
		case parent.Kind() == syntax.Specifier && nodes[0].Kind() != syntax.Import:
			return s.getExportValue(m, parent.First().Next().Text()).omitFunction()
		case parent.Kind() == syntax.Specifier, parent.Kind() == syntax.Property && parent.Has(syntax.Shorthand):
			n = parent.First().Next()
		case syntax.IsAccess(parent) && n != parent.First() && n.Kind() != syntax.Ident:
			n = parent
		}
	}
	var keys []string
	for ; syntax.IsAccess(n); n = n.First().Unwrap() {
		key, isStatic := getStaticKey(n.First().Next())
		if !isStatic {
			return nil
		}
		keys = append(keys, key)
	}
	slices.Reverse(keys)
	return s.getNamedValue(m, n).selectKeys(keys...).omitFunction()
}

// findEnclosingValue follows nodes from their top-level declaration through object and array literals.
func (s *Snapshot) findEnclosingValue(m *source.Module, nodes []syntax.Node) *sourceValue {
	var v *sourceValue
	if nodes[0].Kind() == syntax.Export {
		nodes = nodes[1:]
	}
	if nodes[0].Kind() == syntax.ExportDefault {
		v, nodes = s.getExportValue(m, "default"), nodes[1:]
	} else if nodes[0].Kind() == syntax.Variables && len(nodes) > 2 {
		v, nodes = s.getNamedValue(m, nodes[1].First()), nodes[2:]
	}
	for i := 0; v != nil && i+1 < len(nodes); i++ {
		key, isStatic := "", false
		switch parent, child := nodes[i], nodes[i+1]; parent.Kind() {
		case syntax.Wrapped, syntax.Property:
			continue
		case syntax.Object:
			key, isStatic = getStaticKey(child.First())
			isStatic = isStatic && child.Kind() == syntax.Property
		case syntax.Array:
			elements := slices.Collect(parent.Children())
			index := slices.Index(elements, child)
			key, isStatic = strconv.Itoa(index), !slices.ContainsFunc(elements[:index+1], func(n syntax.Node) bool { return n.Kind() == syntax.Spread })
		case syntax.New:
			key, isStatic = "props", child == parent.First().Next() && child.Next().Kind() == syntax.Absent
		}
		member := v.selectKeys(key)
		if !isStatic || member == nil {
			break
		}
		v = member
	}
	return v.omitFunction()
}

func getStaticKey(n syntax.Node) (key string, isStatic bool) {
	switch n.Kind() {
	case syntax.Name, syntax.String:
		return n.Text(), true
	case syntax.Number:
		_, isIndex := js.ArrayIndex(n.Source())
		return n.Source(), isIndex
	}
	return "", false
}

// getNamedValue returns the value of the top-level const or import that name refers to.
func (s *Snapshot) getNamedValue(m *source.Module, name syntax.Node) *sourceValue {
	if name.Kind() != syntax.Ident {
		return nil
	}
	binding, isBound := name.Binding()
	if !isBound || !binding.TopLevel() {
		return nil
	}
	if imp, imported := m.ImportOf(binding); imp != nil {
		if imp.Target == nil || !binding.Used() && s.runs[imp.Target.Index] {
			return nil
		}
		v := s.getExportValue(imp.Target, imported)
		if v != nil {
			v.name = binding.Name()
		}
		return v
	}
	for _, export := range m.Exports {
		if node := export.Node(); node == binding.Ident() || node.Kind() == syntax.Specifier && node.First().Kind() == syntax.Ident && node.First().Text() == binding.Name() {
			return s.getExportValue(m, export.Name)
		}
	}
	if value := s.extracted.GetConstValue(m, binding); value != nil {
		return &sourceValue{name: binding.Name(), value: value, module: m, binding: binding}
	}
	return nil
}

// getExportValue takes "*" for the namespace. Of a file that runs, a fold may still copy primitives.
func (s *Snapshot) getExportValue(m *source.Module, name string) *sourceValue {
	exports := s.extracted.Files[m.Index].Exports
	if exports == nil {
		return nil
	}
	v := &sourceValue{value: exports, module: m, exportKeys: []string{}}
	if name != "*" {
		v = v.selectKeys(name)
	}
	if v == nil || s.runs[m.Index] && !js.IsPrimitive(v.value) {
		return nil
	}
	v.name, v.keys = name, nil
	return v
}

// selectKeys returns the member under keys, or nil if v is nil or lacks it.
func (v *sourceValue) selectKeys(keys ...string) *sourceValue {
	if v == nil {
		return nil
	}
	member := *v
	for _, key := range keys {
		var err error
		root := js.NewObject([]js.Property{{Key: "value", Value: member.value}})
		if member.value, _, err = extract.SelectValue(root, "value["+strconv.Quote(key)+"]"); err != nil {
			return nil
		}
	}
	if member.keys = slices.Concat(v.keys, keys); v.exportKeys != nil {
		member.exportKeys = append(slices.Clip(v.exportKeys), keys...)
	}
	return &member
}

// omitFunction returns nil for a function, and otherwise v.
func (v *sourceValue) omitFunction() *sourceValue {
	if v == nil || v.value.Kind() == js.KindFunction {
		return nil
	}
	return v
}
