package extract

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/effects"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// findSharedState returns the indexes of the running modules whose values may depend on more than their imports, or nil for all.
func findSharedState(analysis *effects.Analysis, running []*source.Module) map[int]bool {
	indexes := analysis.FindSharedState(running)
	for _, m := range running {
		if indexes != nil && (m.CommonJS || m.Tree != nil && mayHideState(m.Tree.Root(), syntax.Node{}, 0)) {
			indexes[m.Index] = true
		}
	}
	return indexes
}

// synchronousCallbackMethods do not keep the function that they are given.
var synchronousCallbackMethods = strings.Fields("map flatMap filter forEach reduce some every find findIndex sort toSorted from replace replaceAll")

// mayHideState reports whether n can create a function or regular expression that holds state which no top-level variable
// leads to. closure is the innermost function around n that may outlive its creator's call.
func mayHideState(n, closure syntax.Node, functionDepth int) bool {
	isCallbackCall := false
	switch n.Kind() {
	case syntax.Ident:
		binding, bound := n.Binding()
		if !bound {
			return n.Text() == "Proxy" || n.Text() == "arguments"
		}
		declared := binding.Ident().Start()
		return closure.Kind() != syntax.Absent && !binding.TopLevel() && (declared < closure.Start() || declared >= closure.End())
	case syntax.RegExp: // lastIndex
		return functionDepth == 0 && strings.ContainsAny(n.Source()[strings.LastIndexByte(n.Source(), '/'):], "gy")
	case syntax.This:
		return functionDepth > 1
	case syntax.Member:
		if n.First().Next().Text() == "bind" {
			return true
		}
	case syntax.Call:
		isCallbackCall = n.First().Kind() == syntax.Member && slices.Contains(synchronousCallbackMethods, n.First().First().Next().Text())
	}
	for child := range n.Children() {
		inner, depth := closure, functionDepth
		if syntax.IsFunction(child) || syntax.IsClass(child) {
			if depth++; !isCallbackCall {
				inner = child
			}
		}
		if mayHideState(child, inner, depth) {
			return true
		}
	}
	return false
}
