package source

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A format is what tsx makes of a file that is imported. It compiles whatever is required to
// CommonJS, so an ES module that is both imported and required has two instances.
type format uint8

const (
	esModule format = iota
	commonJS
	// unscoped is a file with no package.json above it: an ES module with one instance, unless it is written as CommonJS.
	unscoped
	// detected is JavaScript in a package without `type`: an ES module if it has module syntax.
	detected
	jsonModule
)

// findFormat returns the format that a file's extension and package.json give it.
func (r *resolver) findFormat(file *entry) (format, error) {
	extension := path.Ext(file.name)
	switch extension {
	case ".mts", ".mjs":
		return esModule, nil
	case ".cts", ".cjs":
		return commonJS, nil
	case ".json":
		return jsonModule, nil
	}
	scope, err := r.findScope(file.parent)
	switch packageType, isInstalled := scope.content.Get("type").Text(), r.isInstalled(file); {
	case packageType == "module", packageType != "" && packageType != "commonjs" && extension != ".js": // tsx compiles these as ES modules
		return esModule, err
	case packageType != "commonjs" && (extension == "" || extension == ".js" && isInstalled):
		return detected, err
	case scope.root == "" && !isInstalled:
		return unscoped, err
	}
	return commonJS, err
}

// applyText returns the format once the file's text is known, which is never detected.
func (f format) applyText(parsed *parsedFile) format {
	switch {
	case f == unscoped && parsed.commonJS, f == detected && !parsed.hasModuleSyntax():
		return commonJS
	case f == detected:
		return esModule
	}
	return f
}

// findScriptTree returns the tree of a file, also if it is valid only as a script, or nil.
func (parsed *parsedFile) findScriptTree() *syntax.Tree {
	parsed.parseScript.Do(func() {
		if parsed.scriptTree = parsed.tree; parsed.tree == nil && parsed.isCode {
			parsed.scriptTree, _ = syntax.ParseUnresolved(parsed.text, parsed.dialect) // loadError has the error
		}
	})
	return parsed.scriptTree
}

// containsNode reports whether a node satisfies isMatch. Only a text that holds keyword can have one.
func (parsed *parsedFile) containsNode(keyword string, isMatch func(syntax.Node) bool) bool {
	if !strings.Contains(parsed.text, keyword) || parsed.findScriptTree() == nil {
		return false
	}
	for node := range parsed.scriptTree.Nodes() {
		if isMatch(node) {
			return true
		}
	}
	return false
}

func (parsed *parsedFile) usesImportMeta() bool {
	return parsed.containsNode("meta", func(n syntax.Node) bool { return n.Kind() == syntax.ImportMeta })
}

// usesCommonJSExports reports whether the file refers to the global `module` or `exports`.
func (parsed *parsedFile) usesCommonJSExports() bool {
	return parsed.containsNode("exports", func(n syntax.Node) bool {
		if n.Kind() != syntax.Ident {
			return false
		}
		_, isBound := n.Binding()
		return !isBound && (n.Text() == "module" || n.Text() == "exports")
	})
}

func (parsed *parsedFile) hasModuleSyntax() bool {
	if parsed.tree != nil {
		return parsed.hasDeclarations || parsed.usesImportMeta()
	}
	return parsed.containsNode("port", func(n syntax.Node) bool {
		return n.Kind() == syntax.Import || n.Kind() >= syntax.Export && n.Kind() <= syntax.ExportAll
	})
}

// findTopLevelAwait returns the first `await` outside a function, or an Absent node.
func (parsed *parsedFile) findTopLevelAwait() (await syntax.Node) {
	functionEnd := 0
	parsed.containsNode("await", func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == syntax.Absent || n.Start() < functionEnd:
		case syntax.IsFunction(n):
			functionEnd = n.End()
		case kind == syntax.Unary && n.Op() == syntax.Await, (kind == syntax.ForEach || kind == syntax.Variables) && n.Has(syntax.Async):
			await = n
		}
		return await.Kind() != syntax.Absent
	})
	return await
}

// isCompiledToCommonJS reports whether tsx passes a file through esbuild when it loads it as CommonJS.
func (parsed *parsedFile) isCompiledToCommonJS(name string) bool {
	switch path.Ext(name) {
	case ".js", ".mjs":
		return parsed.hasModuleSyntax()
	case ".cjs", "", ".json":
		return false
	}
	return true
}

// validateAttributes is Node's check of an ES module's import attributes. tsx supplies `type: "json"` for JSON.
func validateAttributes(attributes map[string]string, isJSON bool) *engine.LoadError {
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		switch value := attributes[key]; {
		case key != "type" || value != "json":
			return &engine.LoadError{Code: "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", Reason: fmt.Sprintf("the import attribute %s: %q is not supported", key, value)}
		case !isJSON:
			return &engine.LoadError{Code: "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", Reason: `it is imported with type: "json", but is not JSON`}
		}
	}
	return nil
}
