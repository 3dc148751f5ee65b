package engine

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// The members of the built-in prototypes in Node 24, each between spaces.
const (
	objectMembers = " constructor __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__" +
		" hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf "
	numberMembers = " toExponential toFixed toPrecision "
	stringMembers = " length anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed fontcolor" +
		" fontsize includes indexOf isWellFormed italics lastIndexOf link localeCompare match matchAll normalize" +
		" padEnd padStart repeat replace replaceAll search slice small split startsWith strike sub substr substring" +
		" sup toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft" +
		" trimRight trimStart "
	arrayMembers = " length at concat entries every filter find findIndex findLast findLastIndex flat flatMap forEach" +
		" includes indexOf join keys lastIndexOf map reduce reduceRight slice some toReversed toSorted toSpliced" +
		" values with" + mutatingMembers
	mutatingMembers = " copyWithin fill pop push reverse shift sort splice unshift "
	functionMembers = " length name apply arguments bind call caller "
)

// Inherits reports whether values of the receiver's kind have name on their prototype chain.
func Inherits(receiver js.Kind, name string) bool {
	own := ""
	switch receiver {
	case js.KindUndefined, js.KindNull:
		return false
	case js.KindNumber:
		own = numberMembers
	case js.KindString:
		own = stringMembers
	case js.KindArray:
		own = arrayMembers
	case js.KindFunction:
		own = functionMembers
	}
	return containsMember(own, name) || containsMember(objectMembers, name)
}

// MutatesReceiver reports whether the array method name changes its array.
func MutatesReceiver(name string) bool { return containsMember(mutatingMembers, name) }

func containsMember(members, name string) bool {
	return !strings.Contains(name, " ") && strings.Contains(members, " "+name+" ")
}
