// Package js defines ECMAScript values and their coercions, once, for every other package.
//
// A [Value] is [Undefined], [Null], a [Bool], a [Number], a [String], an [*Array], an [*Object],
// an [*Envelope] or a [Live] object. Arrays and objects do not change once built, and are
// compared by identity. The package knows nothing of source text or verdicts.
package js

// A Kind is one case of the value domain (F-Val-Domain).
type Kind uint8

// The kinds of value.
const (
	KindUndefined Kind = iota
	KindNull
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
	KindEnvelope
	KindLive     // a Live that cannot be called
	KindFunction // a Live that can be called, or a function of the project
	KindPending  // an envelope that an evaluator has yet to replace by what it denotes; never part of a result
	KindUnknown  // what an evaluator goes on with after a failure; never part of a result
)

var kindNames = [...]string{"undefined", "null", "boolean", "number", "string", "array", "object", "envelope", "instance", "function", "envelope", "unknown"}

func (k Kind) String() string { return kindNames[k] }

// A Value is an ECMAScript value. Two values that are not primitive are the same object if they are ==.
type Value interface {
	Kind() Kind
}

type nullish Kind

func (n nullish) Kind() Kind { return Kind(n) }

// The two values that have no properties.
const (
	Undefined = nullish(KindUndefined)
	Null      = nullish(KindNull)
)

// A Bool is true or false.
type Bool bool

// Kind returns KindBool.
func (Bool) Kind() Kind { return KindBool }

// A Number is an IEEE 754 double.
type Number float64

// Kind returns KindNumber.
func (Number) Kind() Kind { return KindNumber }

// A String is a sequence of UTF-16 units, held as WTF-8: UTF-8 in which a surrogate without its
// partner takes three bytes. Equal strings have equal bytes, provided that they are joined by [Concat].
type String string

// Kind returns KindString.
func (String) Kind() Kind { return KindString }

// A Live is a value that exists in a JavaScript engine and that plain data cannot stand for
// (F-Val-Live): an instance, a function, a symbol, a bigint, an object with accessors or a cycle.
// An error is an exception, or a limit that the engine reached.
type Live interface {
	Value
	// Class returns the name of the object's constructor, or "" if it has none.
	Class() string
	// Keys returns the object's own enumerable string keys, in order.
	Keys() ([]string, error)
	// WrittenKeys returns the keys that any output has. They are Keys, unless the object is an entity
	// that hides its props (F-Host-Interface): then they include the hidden entityType, props and
	// attributes, and leave out the members that only refer back to the entity.
	WrittenKeys() ([]string, error)
	// Get reads a property, own or inherited, and runs its getter if it has one.
	Get(key string) (Value, error)
	// Call calls the value as a function.
	Call(this Value, args []Value) (Value, error)
	// Construct calls the value with `new`.
	Construct(args []Value) (Value, error)
	// Marked reports whether the object has the property Symbol.for(key).
	Marked(key string) bool
	// HoldsData reports whether key names an own enumerable property that holds a primitive or plain data.
	HoldsData(key string) bool
}

// IsNullish reports whether v is null or undefined.
func IsNullish(v Value) bool { return v.Kind() <= KindNull }

// IsPrimitive reports whether v has no identity.
func IsPrimitive(v Value) bool { return v.Kind() <= KindString }
