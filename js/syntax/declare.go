package syntax

import "iter"

// DeclaredIdents yields the Ident of each variable that n declares. n is a pattern or a part of
// one, Params, a Declarator, a Specifier of an Import, or a declaration, which may be exported.
func (n Node) DeclaredIdents() iter.Seq[Node] {
	return func(yield func(Node) bool) { n.yieldDeclared(yield) }
}

func (n Node) yieldDeclared(yield func(Node) bool) bool {
	switch n.Kind() {
	case Ident:
		return yield(n)
	case Property, Specifier:
		return n.First().Next().yieldDeclared(yield)
	case ExportDefault:
		if kind := n.First().Kind(); kind == FunctionDecl || kind == ClassDecl {
			return n.First().yieldDeclared(yield)
		}
	case Default, Rest, Declarator, FunctionDecl, ClassDecl, Enum, EnumMember, Namespace, ImportEquals, Export, Catch:
		return n.First().yieldDeclared(yield)
	case ArrayPattern, ObjectPattern, Params, Variables, Import:
		for child := n.First(); child.index != 0; child = child.Next() {
			if !child.yieldDeclared(yield) {
				return false
			}
		}
	default:
	}
	return true
}

var bindingKinds = [...]BindingKind{
	FunctionDecl: FunctionBinding, ClassDecl: ClassBinding, Enum: EnumBinding, Namespace: NamespaceBinding,
	ImportEquals: ImportBinding,
}

// getBindingKind returns the kind of the variables that a declaration makes.
func getBindingKind(declaration Node) BindingKind {
	switch {
	case declaration.Kind() != Variables:
		return bindingKinds[declaration.Kind()]
	case declaration.Op() == Var:
		return VarBinding
	case declaration.Op() == Let:
		return LetBinding
	}
	return ConstBinding
}

// hoist declares what a list of statements declares, in the current scope. A var belongs to it
// only if it is the scope of a function or the like, which then takes the vars of inner blocks too.
func (r *resolver) hoist(first Node, takesVars bool) {
	for n := range first.SelfAndSiblings() {
		statement := n
		if kind := n.Kind(); kind == Export || kind == ExportDefault {
			statement = n.First()
		}
		switch statement.Kind() {
		case Variables:
			if statement.Op() != Var || takesVars {
				r.declareVariables(statement)
			}
		case FunctionDecl, ClassDecl, ImportEquals:
			r.declareAll(statement.First(), getBindingKind(statement), statement)
		case Enum, Namespace:
			r.declare(statement.First(), getBindingKind(statement), statement)
			r.declareMembers(statement)
		case Import:
			r.declareImports(statement)
		default:
			if takesVars && r.input.hasVar {
				r.hoistVars(statement)
			}
		}
	}
}

// hoistVars declares the vars inside a statement.
func (r *resolver) hoistVars(statement Node) {
	switch statement.Kind() {
	case Variables:
		if statement.Op() == Var {
			r.declareVariables(statement)
		}
	case Block, If, For, ForEach, While, DoWhile, Switch, Case, Try, Catch, Labeled:
		for child := range statement.Children() {
			r.hoistVars(child)
		}
	default:
	}
}

func (r *resolver) declareVariables(variables Node) {
	kind := getBindingKind(variables)
	for declarator := range variables.Children() {
		r.declareAll(declarator.First(), kind, declarator)
	}
}

func (r *resolver) declareImports(statement Node) {
	for specifier := range statement.First().Next().SelfAndSiblings() {
		local := specifier.First().Next()
		if !statement.Has(TypeOnly) && !specifier.Has(TypeOnly) {
			r.declare(local, ImportBinding, specifier)
			continue
		}
		// The import is erased, so it conflicts with nothing and hides nothing.
		name := local.Text()
		index := r.newBinding(name, local, ImportBinding, specifier, r.scope.owner)
		if r.bindings[index].typeOnly = true; r.names.find(name) == 0 {
			r.names.push(name, index)
		}
	}
}

// declareAll declares the variables of a pattern.
func (r *resolver) declareAll(pattern Node, kind BindingKind, decl Node) {
	if pattern.Kind() == Ident {
		r.declare(pattern, kind, decl)
		return
	}
	for ident := range pattern.DeclaredIdents() {
		r.declare(ident, kind, decl)
	}
}

// declare puts a variable in the current scope, or joins it to one of the same name.
func (r *resolver) declare(ident Node, kind BindingKind, decl Node) {
	name := ident.Text()
	r.checkName(ident, true)
	if at := r.names.find(name); at >= r.scope.first {
		// TypeScript lets a declaration replace an import, which may have been of a type.
		index := r.names.entries[at].value
		if earlier := &r.bindings[index]; !r.input.typescript || (Node{r.tree, earlier.decl}).Kind() != Specifier {
			if !r.canMerge(earlier.kind, kind) {
				r.failRedeclared(ident)
			}
			earlier.reassigned = true
			ident.bind(index)
			return
		}
	}
	if !ident.Has(bound) { // an exported member of a namespace is bound already
		r.newBinding(name, ident, kind, decl, r.scope.owner)
	}
	r.names.push(name, ident.getExtent().link)
}

// canMerge reports whether two declarations in the current scope make one variable.
func (r *resolver) canMerge(earlier, later BindingKind) bool {
	switch later {
	case NamespaceBinding:
		return earlier == NamespaceBinding || earlier == EnumBinding || earlier == FunctionBinding || earlier == ClassBinding
	case EnumBinding:
		return earlier == EnumBinding || earlier == NamespaceBinding
	case VarBinding, FunctionBinding:
		switch r.scope.owner.Kind() {
		case Function, FunctionDecl, StaticBlock, Namespace:
			return earlier == VarBinding || earlier == FunctionBinding || earlier == ParameterBinding
		default:
			return earlier == VarBinding && later == VarBinding
		}
	default:
		return false
	}
}

func (r *resolver) failRedeclared(ident Node) {
	r.fail(CannotLoad, ident, quote(ident.Text())+" is already declared")
}

func (r *resolver) newBinding(name string, ident Node, kind BindingKind, decl, owner Node) int32 {
	index := int32(len(r.bindings))
	r.bindings = append(r.bindings, binding{kind: kind, ident: ident.index, decl: decl.index, owner: owner.index})
	if name != ident.Source() {
		if r.tree.escapedNames == nil {
			r.tree.escapedNames = map[int32]string{}
		}
		r.tree.escapedNames[index] = name
	}
	r.tree.bindings = r.bindings
	ident.bind(index)
	return index
}

// checkVar refuses a var that is hoisted past a block's own variable of the same name.
func (r *resolver) checkVar(ident Node) {
	name, own := ident.Text(), ident.getExtent().link
	for at := r.names.find(name); at != 0; at = r.names.findFrom(r.names.entries[at].outer, name) {
		index := r.names.entries[at].value
		passed := &r.bindings[index]
		if index == own {
			return
		}
		if passed.kind != CatchBinding || (Node{r.tree, passed.decl}).First().index != passed.ident {
			r.failRedeclared(ident)
			return
		}
		passed.reassigned = true // in `catch (e) { var e = 1 }` the value goes to the parameter
	}
}
