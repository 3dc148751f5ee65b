package hosting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// An Instance is what a package's Data says of an object that is not plain. It is written as
// `{"$text": …}`.
type Instance struct {
	// Text is what the object gives in a template, added to a string, and from toString().
	Text string
	// Members is the text of any member, at any depth, with a `*` for the dotted path to it.
	// It is "" if nothing is known of the members, and says nothing of those in Except.
	Members string
	Except  []string
}

// InstanceOf returns the instance that a part of a package's Data stands for, if it stands for one.
func InstanceOf(stated js.Value) (instance Instance, ok bool) {
	object, ok := stated.(*js.Object)
	if !ok {
		return instance, false
	}
	text, ok := object.Get("$text")
	if !ok {
		return instance, false
	}
	instance.Text = string(text.(js.String))
	if members, ok := object.Get("$members"); ok {
		instance.Members = string(members.(js.String))
	}
	except, _ := object.Get("$except")
	for _, name := range js.Entries(except) {
		instance.Except = append(instance.Except, string(name.(js.String)))
	}
	return instance, true
}

// Member returns what is known of the member key, if anything is.
func (i Instance) Member(key string) (Instance, bool) {
	if i.Members == "" || slices.Contains(i.Except, key) || strings.Contains(key, "*") {
		return Instance{}, false
	}
	return Instance{strings.Replace(i.Members, "*", key, 1), strings.Replace(i.Members, "*", key+".*", 1), i.Except}, true
}

// FindDifference returns the path, from name, of the first part where a loaded export is not as stated,
// or "". text converts an instance as a template does.
func FindDifference(name string, stated, loaded js.Value, text func(js.Live) (js.String, error)) string {
	if instance, ok := InstanceOf(stated); ok {
		if live, ok := loaded.(js.Live); ok {
			if actual, err := text(live); err == nil && string(actual) == instance.Text {
				return ""
			}
		}
		return name
	}
	if js.IsPrimitive(stated) && stated == loaded {
		return ""
	}
	expected, actual := listParts(stated), listParts(loaded)
	if js.IsPrimitive(stated) || js.IsPrimitive(loaded) || (stated.Kind() == js.KindArray) != (loaded.Kind() == js.KindArray) || len(expected) != len(actual) {
		return name
	}
	for i, part := range expected {
		if part.Key != actual[i].Key {
			return name
		}
		if at := FindDifference(fmt.Sprint(name, ".", part.Key), part.Value, actual[i].Value, text); at != "" {
			return at
		}
	}
	return ""
}

func listParts(v js.Value) (parts []js.Property) {
	for key, part := range js.Entries(v) {
		parts = append(parts, js.Property{Key: key, Value: part})
	}
	return parts
}
