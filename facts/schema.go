package facts

import (
	"slices"
	"strings"
)

// A Declaration documents one relation of a project: what extraction gives, or the rules derive.
type Declaration struct {
	Name       string
	Attributes []Attribute
	Source     RelationSource
	// Meaning says what a row states, in terms of the attributes' names.
	Meaning string
}

// An Attribute is one column of a declared relation.
type Attribute struct {
	Name string
	// Type is "symbol", "number", "float" or "valueId".
	Type string
}

// A RelationSource is the step that fills a relation.
type RelationSource string

// The sources. Values cost time and memory, so they are extracted only on demand.
const (
	Extracted       RelationSource = "extracted"
	ExtractedValues RelationSource = "values"
	Derived         RelationSource = "derived"
)

// ProvidesAny reports whether s fills any of the relations.
func (s RelationSource) ProvidesAny(relations ...string) bool {
	return slices.ContainsFunc(Schema(), func(d Declaration) bool { return d.Source == s && slices.Contains(relations, d.Name) })
}

// Schema returns the relations of a project, inputs first.
func Schema() []Declaration {
	const position = "Line:number Column:number"
	return []Declaration{
		newDeclaration(Extracted, "profile", "Profile", `the build's profile, "full" or "data-host"`),
		newDeclaration(Extracted, "file", "F", "F is a file of the build"),
		newDeclaration(Extracted, "tentative", "F Verdict", `F's verdict before taint: "run" if it has a blocker or uses a file that is tentatively "run", else "fold"`),
		newDeclaration(Extracted, "blocker", "F Rule "+position+" Message", "a cause to run in F's own source"),
		newDeclaration(Extracted, "hint", "F Rule "+position+" Text", "how to fix that blocker"),
		newDeclaration(Extracted, "imports", "F G", "F imports or re-exports from G"),
		newDeclaration(Extracted, "captures", "F G", "both tentatively fold, and F holds an object that G exports"),
		newDeclaration(Extracted, "leaks", "F G", "F tentatively folds, and holds a live object that a function of G returned"),
		newDeclaration(Extracted, "uses", "F G", "F's fold reads a value of G; given for blocked files too"),
		newDeclaration(Extracted, "holds", "F G", "F captures or leaks from G, or would if both folded"),
		newDeclaration(Extracted, "interprets", "F G", "F's fold interprets a composite of G, which is neither a need nor a capture"),
		newDeclaration(Extracted, "usesBlocked", "F G", "F uses an export of G that is itself blocked"),
		newDeclaration(Extracted, "site", "F G Kind "+position, `where in F the first edge to G of that kind is: "import", "capture", "leak" or "use"`),
		newDeclaration(Extracted, "typesOnly", "F", "F holds no code at all"),
		newDeclaration(Extracted, "loads", "F G", "loading F loads G: the imports that are neither erased nor lazy"),
		newDeclaration(Extracted, "throws", "F", "F's own code may fail while it loads; a blocker says why"),
		newDeclaration(Extracted, "writes", "W Object "+position, "running code that starts there may write Object: a built-in, a package's export as package#name, or the location of a variable's initializer"),
		newDeclaration(Extracted, "reads", "F Object "+position, "loading F reads Object; given only for objects that are written"),

		newDeclaration(Extracted, "exportsName", "F Name", "F exports Name"),
		newDeclaration(Extracted, "importsName", "F G Name", `F imports or re-exports Name from G; "*" means all`),
		newDeclaration(Extracted, "usesName", "F G Name", "F's fold reads G's export Name"),

		newDeclaration(ExtractedValues, "export", "F Name V:valueId", "F exports the value V as Name"),
		newDeclaration(ExtractedValues, "emitted", "F Name V:valueId", "the same as it is in the artifact: without exported functions and keys that hold undefined, and after toJSON"),
		newDeclaration(ExtractedValues, "kind", "V:valueId Kind", `V is an "undefined", "null", "boolean", "number", "string", "bigint", "symbol", "array", "object" or "function"`),
		newDeclaration(ExtractedValues, "field", "V:valueId Key W:valueId", "the object V holds W under Key"),
		newDeclaration(ExtractedValues, "item", "V:valueId Index:number W:valueId", "the array V holds W at Index"),
		newDeclaration(ExtractedValues, "text", "V:valueId S", "V is the string S"),
		newDeclaration(ExtractedValues, "number", "V:valueId N:float", "V is the finite number that JavaScript prints as N"),
		newDeclaration(ExtractedValues, "bool", "V:valueId B", `V is the boolean B, "true" or "false"`),
		newDeclaration(ExtractedValues, "entity", "V:valueId Type", "V is a host's entity; Type is its entityType, or else the name of its class"),
		newDeclaration(ExtractedValues, "at", "V:valueId F "+position, "where V was written: the literal or `new` that made it or, for a primitive, its property, element or declaration"),
		newDeclaration(ExtractedValues, "leaf", "F Name Path Text", "F's export Name holds a primitive at Path, such as `ports[0].name`, which prints as Text"),

		newDeclaration(Derived, "needs", "F G", `F uses G, which is tentatively "run"`),
		newDeclaration(Derived, "unfoldable", "F", "F has a blocker, or needs a file that is unfoldable"),
		newDeclaration(Derived, "seed", "F", `F is tentatively "run" (F-Seed)`),
		newDeclaration(Derived, "succ", "F G", "if F runs, so must G (F-Succ)"),
		newDeclaration(Derived, "tainted", "F", "F runs by the specification's rules (F-Taint)"),
		newDeclaration(Derived, "failsToLoad", "F", "loading F may fail, in F or in a file that it loads (X-Throws)"),
		newDeclaration(Derived, "staleFold", "F", "F, or a file that it loads, reads an object that running code may write (X-Stale)"),
		newDeclaration(Derived, "alsoTainted", "F", "F is not tainted, but fails to load, is stale, or is reached from such a file"),
		newDeclaration(Derived, "runs", "F", "F's final verdict is to run, or in data-host to be refused: it is tainted or alsoTainted"),
		newDeclaration(Derived, "folds", "F", "F's final verdict is to fold"),
	}
}

// newDeclaration reads attributes as "Name" or "Name:type", separated by spaces. The default type is symbol.
func newDeclaration(source RelationSource, name, attributes, meaning string) Declaration {
	d := Declaration{Name: name, Source: source, Meaning: meaning}
	for attribute := range strings.FieldsSeq(attributes) {
		name, kind, typed := strings.Cut(attribute, ":")
		if !typed {
			kind = "symbol"
		}
		d.Attributes = append(d.Attributes, Attribute{name, kind})
	}
	return d
}

// String returns the relation as an atom, such as "imports(F, G)".
func (d Declaration) String() string {
	names := make([]string, len(d.Attributes))
	for i, attribute := range d.Attributes {
		names[i] = attribute.Name
	}
	return d.Name + "(" + strings.Join(names, ", ") + ")"
}
