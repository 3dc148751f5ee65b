package syntax

// A BindingKind is the way in which a variable is declared.
type BindingKind uint8

// The ways to declare a variable.
const (
	ConstBinding BindingKind = iota // `using` too
	LetBinding
	VarBinding
	FunctionBinding
	ClassBinding
	ImportBinding // ImportEquals too
	EnumBinding
	EnumMemberBinding
	NamespaceBinding
	ParameterBinding
	CatchBinding
	SelfBinding // the name of a function or class expression, seen from inside
)

type binding struct {
	kind       BindingKind
	used       bool
	reassigned bool
	typeOnly   bool // an import marked `type`
	ident      int32
	decl       int32
	owner      int32
}

// A Binding is one variable of a Tree. Bindings are comparable.
type Binding struct {
	tree  *Tree
	index int32
}

// Binding returns the variable that an Ident declares or refers to. A global has none.
func (n Node) Binding() (Binding, bool) {
	at := n.getData()
	return Binding{n.tree, n.tree.getLink(at)}, at.flags&bound != 0
}

// BindingCount returns the number of variables in all of t's scopes.
func (t *Tree) BindingCount() int { return len(t.restore().bindings) }

// BindingAt returns the variable whose Index is i.
func (t *Tree) BindingAt(i int) Binding { return Binding{t.restore(), int32(i)} }

// Index numbers a tree's variables from 0.
func (b Binding) Index() int { return int(b.index) }

// Name returns the variable's name.
func (b Binding) Name() string {
	if name, ok := b.tree.escapedNames[b.index]; ok {
		return name
	}
	return b.Ident().Source()
}

// Kind says how the variable is declared.
func (b Binding) Kind() BindingKind { return b.tree.bindings[b.index].kind }

// Ident returns the name in the variable's first declaration.
func (b Binding) Ident() Node { return Node{b.tree, b.tree.bindings[b.index].ident} }

// Decl returns what first declares the variable: a Declarator, FunctionDecl, ClassDecl, Specifier,
// ImportEquals, Enum, EnumMember, Namespace, Params, Catch, Function or Class.
func (b Binding) Decl() Node { return Node{b.tree, b.tree.bindings[b.index].decl} }

// Owner returns the node whose scope holds the variable: Program for a top-level one, the
// Function or FunctionDecl for parameters and the body's own declarations, else a block or loop.
func (b Binding) Owner() Node { return Node{b.tree, b.tree.bindings[b.index].owner} }

// TopLevel reports whether the variable is in the module's scope.
func (b Binding) TopLevel() bool { return b.tree.bindings[b.index].owner == rootIndex }

// Used reports whether code, as opposed to a type, mentions the variable. `export { a }` does.
func (b Binding) Used() bool { return b.tree.bindings[b.index].used }

// Reassigned reports whether the variable is the target of an assignment, or is declared twice.
func (b Binding) Reassigned() bool { return b.tree.bindings[b.index].reassigned }
