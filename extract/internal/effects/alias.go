package effects

import (
	"math"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// An alias says that a value is, or holds, the tracked object or a part of it. The zero alias says that it does not.
type alias struct {
	accessPath
	// firstCallSite is the call through which the object was first passed to a function, if it was.
	firstCallSite Location
}

// An accessPath is the part of an alias that decides what can be written through it.
type accessPath struct {
	// The object is at least depth reads away, the first of which are keys. At depth 0, a write changes it.
	depth int
	keys  [maxAliasDepth]string
	// shape is the fold's value of the object, or nil. height bounds its nesting: a primitive has 0.
	shape  js.Value
	height int
	// builtin is the name of the object if it is a built-in, such as "Array.prototype".
	builtin string
	// ignoresEscapes says that only an explicit write counts.
	ignoresEscapes bool
	// isNamespace says that the value is a module's namespace, whose functions do not reach its other members by `this`.
	isNamespace bool
}

const (
	maxAliasDepth = 4
	unknownHeight = math.MaxInt
	// anyKey stands for every key, resultKey for the result of calling a function, and selectorKey
	// for the member that a string selects where it is used as a key.
	anyKey      = privatePrefix + "any"
	resultKey   = privatePrefix + "result"
	selectorKey = privatePrefix + "selector"
)

// withShape returns a with the object known to be shape, which may be nil.
func (a alias) withShape(shape js.Value) alias {
	a.shape, a.height = nil, unknownHeight
	if shape != nil && js.IsPrimitive(shape) {
		return alias{}
	}
	if shape != nil && isPlainData(shape) {
		a.shape, a.height = shape, int(js.Summarize(shape).Depth)
	} else if shape != nil && shape.Kind() == js.KindObject {
		a.shape = shape
	}
	return a
}

func (a alias) exists() bool { return a.height > 0 }

// isFunctionResult reports whether the value is a function that returns the object.
func (a alias) isFunctionResult() bool { return a.depth > 0 && a.keys[0] == resultKey }

// load returns the alias of the value's property key.
func (a alias) load(key string) alias {
	switch object, isObject := a.shape.(*js.Object); {
	case !a.exists():
	case a.depth > 0:
		if key != a.keys[0] && key != anyKey && a.keys[0] != anyKey {
			return alias{}
		}
		a.depth, a.isNamespace = a.depth-1, false
		copy(a.keys[:], a.keys[1:])
		a.keys[maxAliasDepth-1] = ""
	case a.builtin != "":
		return a.loadBuiltin(key)
	case key == "length" && a.shape != nil && !isObject:
		return alias{}
	case isObject && key != anyKey:
		part, _ := object.Get(key)
		if part == nil {
			return alias{}
		}
		return a.withShape(part)
	case a.height == unknownHeight:
		a.shape = nil
	default:
		if a.shape, a.height = nil, a.height-1; !a.exists() {
			return alias{}
		}
	}
	return a
}

// loadBuiltin follows only the members that hold methods or that other code reads.
func (a alias) loadBuiltin(key string) alias {
	switch {
	case a.builtin == "globalThis" && (standardGlobals[key] || ambientGlobals[key]):
		a.builtin = key
	case a.builtin == "globalThis" && key == anyKey:
		a.builtin = "a global"
	case key == "prototype":
		a.builtin, a.ignoresEscapes = strings.TrimSuffix(a.builtin, ".prototype")+".prototype", false
	case key == anyKey && (dataConstructors[a.builtin] || a.builtin == "constructor"):
		a.builtin += ".prototype"
	case a.builtin == "process" && key == "env":
		a.builtin = "process.env"
	default:
		return alias{}
	}
	return a
}

// wrap returns the alias of a new container that holds the value under key.
func (a alias) wrap(key string) alias {
	if !a.exists() || a.keys[maxAliasDepth-1] == selectorKey {
		return alias{}
	}
	if a.depth == maxAliasDepth {
		a = a.withShape(nil)
		a.depth, a.builtin = a.depth-1, ""
	}
	copy(a.keys[1:], a.keys[:])
	a.depth, a.keys[0], a.isNamespace = a.depth+1, key, false
	return a
}

// copyItems returns the alias of a shallow copy of the value.
func (a alias) copyItems() alias {
	if a.depth > 0 {
		a.keys[0] = anyKey
		return a
	}
	return a.load(anyKey).wrap(anyKey)
}

// widen returns the alias of a value that may hold this one at any depth, or be a part of it.
func (a alias) widen() alias {
	if !a.exists() || slices.Contains(a.keys[:], selectorKey) { // a key is only a string
		return alias{}
	}
	return alias{accessPath{height: unknownHeight, builtin: a.builtin, ignoresEscapes: a.ignoresEscapes}, a.firstCallSite}
}
