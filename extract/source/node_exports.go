package source

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// nodeExports has a line for each of Node's common modules: its name, then the keys of its namespace in Node 24.
//
//go:embed node_exports.txt
var nodeExports string

var getNodeExports = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(nodeExports) {
		fields := strings.Fields(line)
		table[fields[0]] = fields[1:]
	}
	return table
})

// linkNodeNames checks the names that an ES module imports from one of Node's modules.
func (m *Module) linkNodeNames(imp *Import) {
	names := getNodeExports()[strings.TrimPrefix(imp.Specifier, "node:")]
	if kind := imp.Node().Kind(); names == nil || imp.Requires || kind != syntax.Import && kind != syntax.ExportFrom {
		return
	}
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		if name := specifier.First(); !specifier.Has(syntax.Star) && m.erasure.keeps(imp.Node(), specifier) && !slices.Contains(names, name.Text()) {
			m.addLinkError(name, "%s exports no value named `%s`", imp.Specifier, name.Text())
		}
	}
}
