// Package generate writes a TypeScript module that folds to given values (F-Val-Source). It is the
// inverse of extraction: in the profile data-host the fold is exactly the values, and in full it is
// the values with their envelopes revived.
//
// [ParseJSON] and [ParseYAML] read a [Document], and [Document.Module] writes its source with its
// comments and anchors. A program can also make a Document of its own values.
package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// maxDepth bounds the nesting of the values, so that the source stays within what the parser takes.
const maxDepth = 500

// Options say how a document is exported and how envelopes are written. Plain data needs none.
type Options struct {
	// Export, if not empty, is the one name under which [Document.Module] exports the whole document.
	Export string
	// Plain makes [Document.Module] take markers such as {"$js": "NaN"}, and envelopes, as data.
	Plain bool
	// DataHost refuses the forms that only the profile full has.
	DataHost bool
	// Host registers the intrinsics and helpers, and has the packages that export the classes.
	Host *host.Description
	// FS and HostDir, if FS is not nil, are where the host's modules are read, for the names that they export.
	FS      fs.FS
	HostDir string
	// Imports gives names their packages. That of the name "" is for every name that the host does not resolve.
	Imports map[string]string
}

// A Source is a generated module.
type Source struct {
	Text string
	// Notes say which values fold in only one profile, or had to be written as plain data.
	Notes []string
}

// An Error says which value has no source.
type Error struct {
	// Path starts with the export's name. Each step is a string key or an int index.
	Path []any
	Err  error
}

func (e *Error) Error() string { return engine.FormatPath(e.Path) + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func generateModule(exports *js.Object, root *annotation, options Options) (*Source, error) {
	if err := checkExports(exports); err != nil {
		return nil, err
	}
	g := &generator{
		dataHost: options.DataHost, isPlain: options.Plain, imports: newImports(options),
		exports: map[string]*declaration{}, usedNames: map[string]bool{}, envelopeNames: map[string]bool{},
	}
	if root != nil && root.anchor != nil { // no alias can refer to the root
		root = root.anchor.valueAnnotation.withComments(root.comments)
	}
	g.addExports(exports, root)
	for _, p := range exports.Properties() {
		g.writeDeclaration(g.exports[p.Key])
	}
	if g.err != nil {
		return nil, g.err
	}
	text := g.formatModule(root.takeComments())
	if len(text) > source.MaxFileSize {
		return nil, newSizeError()
	}
	return &Source{text, g.notes}, nil
}

func newSizeError() error {
	return fmt.Errorf("the module would have more than %d MiB, which is the most that is folded; split the values", source.MaxFileSize>>20)
}

func checkLimits(v js.Value) error {
	switch summary := js.Summarize(v); {
	case summary.Depth > maxDepth:
		return fmt.Errorf("the values nest more than %d deep", maxDepth)
	case summary.Size > source.MaxFileSize:
		return newSizeError()
	}
	return nil
}

func checkExports(exports *js.Object) error {
	if len(exports.Properties()) == 0 {
		return errors.New("there is no value, and a module without exports does not fold (F-NoExports)")
	}
	for _, p := range exports.Properties() {
		if !utf8.ValidString(p.Key) {
			return &Error{[]any{p.Key}, errors.New("an export's name cannot have a lone surrogate")}
		}
	}
	return checkLimits(exports)
}

type generator struct {
	dataHost, isPlain bool
	imports           *imports
	exports           map[string]*declaration
	// usedNames holds the names that no new variable may have.
	usedNames map[string]bool
	// envelopeNames holds those of them that envelopes name.
	envelopeNames map[string]bool
	// suffixCount counts the numbers that were added to names, to tell them apart.
	suffixCount int
	// protoHelperName is the name of the function that makes a property __proto__, once one is needed.
	protoHelperName string

	statements []*code
	// path leads to the value that is being written, and declarationDepth counts the declarations in progress.
	path             []any
	declarationDepth int
	// annotation is that of the value that is being written.
	annotation *annotation
	// hostCallDepth counts the intrinsics and helpers around that value.
	hostCallDepth int
	notes         []string
	err           error
}

// A declaration is an export, or the const of an anchor.
type declaration struct {
	name, variable    string
	value             js.Value
	annotation        *annotation
	isExport          bool
	started, declared bool
}

// fail keeps the first error. Writing continues, and its result is dropped.
func (g *generator) fail(err error) *code {
	if g.err == nil {
		g.err = &Error{append([]any(nil), g.path...), err}
	}
	return newToken("")
}

func (g *generator) addNote(text string) {
	g.notes = append(g.notes, engine.FormatPath(g.path)+": "+text)
}

// requireFull is for a form that F-Profile-DataHost lacks.
func (g *generator) requireFull(form string) {
	if g.dataHost {
		g.fail(errors.New(form + " has no source in the profile data-host"))
	}
	g.addNote(form + " folds only in the profile full")
}

// requireDataHost is for a form that revival refuses.
func (g *generator) requireDataHost(form string) {
	if !g.dataHost {
		g.addNote(form + " folds only in the profile data-host")
	}
}

// addExports names the variable of each export. An export that has an anchor is that anchor's const.
func (g *generator) addExports(exports *js.Object, root *annotation) {
	for _, p := range exports.Properties() {
		g.usedNames[p.Key] = true
		g.reserveNames(p.Value)
	}
	for _, p := range exports.Properties() {
		d := &declaration{name: p.Key, value: p.Value, annotation: root.takeChild(p.Key), isExport: true}
		if g.exports[p.Key] = d; p.Key == "default" {
			continue
		}
		if d.variable = p.Key; !g.isOwnVariable(p.Key) {
			d.variable = g.newVariable(p.Key)
		}
		if a := d.annotation; a != nil && a.anchor != nil && !a.isAlias && isSameData(g.getSharedValue(a.anchor), p.Value) {
			a.anchor.declaration, d.annotation = d, a.anchor.valueAnnotation.withComments(a.comments)
		}
	}
}

// writeDeclaration adds the statement for d, after those of the entities and anchors that it refers to.
func (g *generator) writeDeclaration(d *declaration) {
	if d.started {
		return
	}
	outerPath, outerDepth := g.path, g.hostCallDepth
	d.started, g.path, g.hostCallDepth = true, []any{d.name}, 0
	g.declarationDepth++
	statement := g.writeAnnotated(d.value, d.annotation, atDeclarator)
	g.declarationDepth--
	d.declared, g.path, g.hostCallDepth = true, outerPath, outerDepth

	switch {
	case !d.isExport:
		statement.wrap("const "+d.variable+" = ", ";")
	case d.name == "default":
		statement.wrap("export default ", ";")
	case d.variable == d.name:
		statement.wrap("export const "+d.name+" = ", ";")
	default:
		statement.wrap("const "+d.variable+" = ", ";").close += "\nexport { " + d.variable + " as " + formatKey(d.name) + " };"
	}
	g.statements = append(g.statements, statement)
}

// formatModule puts blank lines around each statement that has several lines.
func (g *generator) formatModule(fileComments comments) string {
	var paragraphs []string
	if header := slices.Concat(fileComments.above, fileComments.inline); len(header) > 0 {
		paragraphs = append(paragraphs, formatComments(header))
	}
	if imports := g.imports.formatStatements(); len(imports) > 0 {
		paragraphs = append(paragraphs, strings.Join(imports, "\n"))
	}
	if g.protoHelperName != "" {
		paragraphs = append(paragraphs, "// `__proto__: value` would set a prototype. Only the shorthand makes a property.\n"+
			"function "+g.protoHelperName+"(__proto__: unknown) {\n  return { __proto__ };\n}")
	}
	var out strings.Builder
	for _, paragraph := range paragraphs {
		out.WriteString(paragraph + "\n\n")
	}
	wasLong := false
	for i, statement := range g.statements {
		text := statement.String()
		isLong := strings.Contains(text, "\n")
		if i > 0 && (isLong || wasLong) {
			out.WriteByte('\n')
		}
		out.WriteString(text + "\n")
		wasLong = isLong
	}
	if len(fileComments.below) > 0 {
		out.WriteString("\n" + formatComments(fileComments.below) + "\n")
	}
	return out.String()
}
