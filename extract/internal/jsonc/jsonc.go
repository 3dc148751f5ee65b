// Package jsonc reads configuration files: JSON that may have comments, trailing commas and a byte
// order mark. It keeps the order of keys and the position of every value, for messages.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// ErrEmpty is the cause of the error for a file that holds no value.
var ErrEmpty = errors.New("the file is empty")

// A Node is one value of a document. A nil Node is a value that is absent.
type Node struct {
	// Scalar is nil for an array and for an object.
	Scalar js.Value
	// Children are an array's elements or an object's members, in order, repeated keys included.
	Children []*Node
	// Key is the String that names a member of an object.
	Key *Node

	kind   js.Kind
	doc    *document
	offset int
	end    int
}

type document struct {
	name string
	text []byte
}

// Parse reads data. Errors start with name and a position.
func Parse(name string, data []byte) (*Node, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	doc := &document{name, text}
	plain := jsonc.ToJSON(text) // keeps every offset
	if len(bytes.TrimSpace(plain)) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrEmpty)
	}
	if offset, message, isInvalid := Validate(plain); isInvalid {
		return nil, doc.errorAt(offset, message)
	}
	return doc.readNode(jsontext.NewDecoder(bytes.NewBuffer(plain), asInJavaScript...), plain), nil
}

var asInJavaScript = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Validate says where and why data is not strict JSON.
func Validate(data []byte) (offset int, message string, isInvalid bool) {
	if jsontext.Value(data).IsValid(asInJavaScript...) {
		return 0, "", false
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntaxError.Offset)-1, 0)
	}
	return offset, "not valid JSON: " + err.Error(), true
}

// readNode returns the next value of plain, a text that is known to be valid, and so of bounded depth.
func (d *document) readNode(decoder *jsontext.Decoder, plain []byte) *Node {
	ahead := bytes.TrimLeft(plain[decoder.InputOffset():], " \t\r\n,:")
	token, _ := decoder.ReadToken()
	n := &Node{doc: d, offset: len(plain) - len(ahead), kind: containerKinds[token.Kind()]}
	switch token.Kind() {
	case '[', '{':
		for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
			var key *Node
			if n.kind == js.KindObject {
				key = d.readNode(decoder, plain)
			}
			child := d.readNode(decoder, plain)
			child.Key, n.Children = key, append(n.Children, child)
		}
		_, _ = decoder.ReadToken()
	case '"':
		if n.Scalar = js.String(token.String()); strings.ContainsRune(string(n.Scalar.(js.String)), utf8.RuneError) {
			// The decoder replaces a lone surrogate, which the parser of JavaScript keeps.
			tree, _ := syntax.Parse("("+string(plain[n.offset:decoder.InputOffset()])+")", syntax.TypeScript)
			n.Scalar = js.String(tree.Root().First().First().Unwrap().Text())
		}
	case '0':
		n.Scalar = js.ParseNumber(token.String())
	case 'n':
		n.Scalar = js.Null
	default:
		n.Scalar = js.Bool(token.Bool())
	}
	if n.end = int(decoder.InputOffset()); n.Scalar != nil {
		n.kind = n.Scalar.Kind()
	}
	return n
}

var containerKinds = [256]js.Kind{'[': js.KindArray, '{': js.KindObject}

func (d *document) errorAt(offset int, message string) error {
	before := d.text[:min(offset, len(d.text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Errorf("%s:%d:%d: %s", d.name, bytes.Count(before, []byte("\n"))+1, js.String(line).Length()+1, message)
}

// Errorf returns an error that starts with the file's name and n's position.
func (n *Node) Errorf(format string, args ...any) error {
	return n.doc.errorAt(n.offset, fmt.Sprintf(format, args...))
}

// Span returns the byte offsets of n in the text, decoded to UTF-8 and without a byte order mark.
func (n *Node) Span() (start, end int) { return n.offset, n.end }

// Kind says what n is. An absent value is undefined.
func (n *Node) Kind() js.Kind {
	if n == nil {
		return js.KindUndefined
	}
	return n.kind
}

// Members returns an object's members, and nothing for any other value.
func (n *Node) Members() []*Node {
	if n.Kind() != js.KindObject {
		return nil
	}
	return n.Children
}

// Items returns an array's elements, and nothing for any other value.
func (n *Node) Items() []*Node {
	if n.Kind() != js.KindArray {
		return nil
	}
	return n.Children
}

// Get returns the last member with the key, or nil.
func (n *Node) Get(key string) (found *Node) {
	for _, member := range n.Members() {
		if member.Key.Text() == key {
			found = member
		}
	}
	return found
}

// Text returns a string's content, and "" for any other value.
func (n *Node) Text() string {
	if n.Kind() != js.KindString {
		return ""
	}
	return string(n.Scalar.(js.String))
}

// IsTrue reports whether n is the value true.
func (n *Node) IsTrue() bool { return n != nil && n.Scalar == js.Bool(true) }

// Value returns n as JSON.parse would.
func (n *Node) Value() js.Value {
	switch n.Kind() {
	case js.KindUndefined:
		return js.Undefined
	case js.KindArray:
		items := make([]js.Value, len(n.Children))
		for i, child := range n.Children {
			items[i] = child.Value()
		}
		return js.NewArray(items)
	case js.KindObject:
		properties := make([]js.Property, len(n.Children))
		for i, child := range n.Children {
			properties[i] = js.Property{Key: child.Key.Text(), Value: child.Value()}
		}
		return js.NewObject(properties)
	}
	return n.Scalar
}

// Describe formats a setting's value for an error message.
func Describe(value js.Value) string {
	if text, ok := value.(js.String); ok {
		return strconv.Quote(string(text))
	}
	if !js.IsPrimitive(value) {
		return "a value of the kind " + value.Kind().String()
	}
	text, _ := js.ToString(value)
	return string(text)
}

// SuggestKey names the choice that a mistyped name was meant to be, or else all of them.
func SuggestKey(name string, choices []string) string {
	if len(choices) == 0 {
		return "there are none"
	}
	nearest := spelling.Suggest(name, choices)
	if nearest == "" {
		return "the choices are " + strings.Join(choices, ", ")
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}
