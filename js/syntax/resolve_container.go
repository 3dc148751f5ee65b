package syntax

// Enums and namespaces are containers. Declarations of one name merge, and code in each sees the
// members of all: an enum's code its members, a namespace's code what the namespaces export.

type container struct {
	binding int32
	kind    Kind // Enum or Namespace
}

type member struct {
	container
	name string
}

// An openContainer is one whose code is being resolved, in the scope that starts at entry first.
type openContainer struct {
	container
	first int32
}

func (r *resolver) findContainer(declaration Node) container {
	return container{declaration.First().getExtent().link, declaration.Kind()}
}

// declareMembers binds the members of an Enum or Namespace, whose own name is bound.
func (r *resolver) declareMembers(owner Node) {
	if r.members == nil {
		r.members = map[member]int32{}
	}
	for child := range owner.First().Next().SelfAndSiblings() {
		switch declaration := child.First(); {
		case child.Kind() == EnumMember:
			r.declareMember(owner, declaration, EnumMemberBinding, child)
		case child.Kind() != Export:
		case declaration.Kind() == Variables:
			for declarator := range declaration.Children() {
				for ident := range declarator.DeclaredIdents() {
					r.declareMember(owner, ident, getBindingKind(declaration), declarator)
				}
			}
		default:
			kind := getBindingKind(declaration)
			if r.declareMember(owner, declaration.First(), kind, declaration) && (kind == EnumBinding || kind == NamespaceBinding) {
				r.declareMembers(declaration)
			}
		}
	}
}

// declareMember reports false if the member has been through here before.
func (r *resolver) declareMember(owner, ident Node, kind BindingKind, decl Node) bool {
	if ident.Has(bound) {
		return false
	}
	key := member{r.findContainer(owner), ident.Text()}
	index, found := r.members[key]
	if !found {
		r.members[key] = r.newBinding(key.name, ident, kind, decl, owner)
		return true
	}
	if kind == EnumMemberBinding && r.bindings[index].owner == owner.index {
		r.failRedeclared(ident)
	}
	r.bindings[index].reassigned = true
	ident.bind(index)
	return true
}

// visitContainer resolves the code of an Enum or Namespace, which compiles to a function.
func (r *resolver) visitContainer(n Node) {
	outer, saved := r.enter(n), r.enterFunctionContext(r.allowed&canUseArguments)
	r.containers = append(r.containers, openContainer{r.findContainer(n), r.scope.first})
	body := n.First().Next()
	r.hoist(body, true)
	r.visitAll(body)
	r.containers = r.containers[:len(r.containers)-1]
	r.functionContext = saved
	r.leave(outer)
}
