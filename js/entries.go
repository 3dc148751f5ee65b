package js

import (
	"iter"
	"strconv"
)

// Entries yields the parts of v as it is written out: an array's elements under their indexes,
// and the own enumerable properties of anything else. It leaves out a property whose getter throws.
func Entries(v Value) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		switch v := v.(type) {
		case *Array:
			for i, item := range v.items {
				if !yield(strconv.Itoa(i), item) {
					return
				}
			}
		case *Object:
			for _, p := range v.properties {
				if !yield(p.Key, p.Value) {
					return
				}
			}
		case *Envelope:
			Entries(&v.form)(yield)
		case Live:
			keys, _ := v.Keys()
			for _, key := range keys {
				if part, err := v.Get(key); err == nil && !yield(key, part) {
					return
				}
			}
		}
	}
}
