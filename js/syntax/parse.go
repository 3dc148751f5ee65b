// Package syntax turns the text of a TypeScript or JavaScript module into a tree with positions,
// in which each variable is tied to its declaration.
//
// Types are skipped, as a compiler erases them; everything that runs has a node. [Parse] refuses
// what esbuild or V8 would refuse on loading the module, since a file that cannot load has no
// values to fold. It knows nothing of verdicts, of other files or of tsconfig.json.
//
// The parser builds pending nodes by recursive descent and accepts generously. The packer makes
// them a compact tree. The resolver then walks the tree once, binding names and raising the errors that
// depend on context.
package syntax

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Dialect is the language of a file.
type Dialect uint8

// The dialects.
const (
	TypeScript Dialect = iota
	TSX
	JavaScript
	JavaScriptJSX
)

// The limits. Text past one of them gives an Error whose Cause is TooLarge.
const (
	// MaxSize is the most bytes that a source may have.
	MaxSize = 1 << 28
	// MaxNesting is how deep brackets, blocks, functions, prefix operators and types may nest.
	MaxNesting = 2000
	// MaxDepth bounds the depth of every tree, so that it is safe to walk by recursion. It is
	// what limits chains such as a+b+c, a.b.c and else-if ladders.
	MaxDepth = 20000
)

const byteOrderMark = "\uFEFF"

// scratch is the memory that one call of Parse works in, and leaves to the next.
type scratch struct {
	parser   parser
	resolver resolver
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// Parse parses source as an ECMAScript module and resolves its names. It reports the first error
// that it finds. The Tree is nil if there is an Error, unless the Error's Cause is CannotLoad.
func Parse(source string, dialect Dialect) (*Tree, *Error) { return parse(source, dialect, true) }

// ParseUnresolved is Parse without name resolution and the errors that depend on context, so it also
// accepts most code that is not a module. The tree has no bindings and no DynamicImports.
func ParseUnresolved(source string, dialect Dialect) (*Tree, *Error) {
	return parse(source, dialect, false)
}

func parse(source string, dialect Dialect, resolvesNames bool) (*Tree, *Error) {
	if err := CheckText(source); err != nil {
		return nil, err
	}
	s, _ := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)

	p := &s.parser
	p.reset(source, dialect)
	root := p.parseProgram()
	if p.failed {
		err := p.err
		return nil, &err
	}
	tree, err := pack(p, root)
	if err == nil && resolvesNames {
		tree.dialect = dialect
		err = s.resolver.resolve(tree, &p.resolverInput)
	}
	if err != nil && err.Cause != CannotLoad {
		return nil, err
	}
	return tree, err
}

// CheckText refuses a source that is too long or is not UTF-8.
func CheckText(source string) *Error {
	if len(source) > MaxSize {
		return &Error{Cause: TooLarge, Message: fmt.Sprintf("the file is larger than %d MiB", MaxSize>>20)}
	}
	if strings.HasPrefix(source, "\xFF\xFE") || strings.HasPrefix(source, "\xFE\xFF") || len(source) >= 2 && (source[0] == 0) != (source[1] == 0) {
		return &Error{Message: "the file is UTF-16, not UTF-8; save it as UTF-8"}
	}
	if utf8.ValidString(source) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(source[at:])
		if r == utf8.RuneError && size == 1 {
			return &Error{Start: at, End: at, Message: fmt.Sprintf("the file is not UTF-8 (byte 0x%02X); save it as UTF-8", source[at])}
		}
		at += size
	}
}
