package syntax

// visitClass resolves a class, and checks its members and private names.
func (r *resolver) visitClass(class Node) {
	name, superclass := class.TwoChildren()
	for child := range superclass.Next().SelfAndSiblings() {
		if child.Kind() == Decorator {
			r.visit(child)
		}
	}
	outer := r.enter(class)
	if class.Kind() == Class {
		r.declareAll(name, SelfBinding, class)
	}
	r.visit(superclass)
	r.declareClassMembers(superclass.Next())
	for child := range superclass.Next().SelfAndSiblings() {
		r.visitClassMember(child, superclass.Kind() != Absent)
	}
	r.leave(outer)
}

func (r *resolver) declareClassMembers(first Node) {
	hasConstructor := false
	for child := range first.SelfAndSiblings() {
		if child.Kind() != Method && child.Kind() != Field {
			continue
		}
		key := child.First()
		switch name, _ := key.Key(); {
		case key.Kind() == PrivateName:
			r.declarePrivate(child)
		case child.Op() == Constructor:
			if hasConstructor {
				r.fail(Invalid, key, "a class can have only one constructor")
			}
			if decorator := key.Next().Next(); decorator.Kind() == Decorator {
				r.fail(Invalid, decorator, "a constructor cannot have decorators")
			}
			hasConstructor = true
		case name == "constructor" && child.Kind() == Field:
			r.fail(Invalid, key, "a field cannot be named `constructor`")
		case name == "prototype" && child.Has(Static):
			r.fail(Invalid, key, "a static member cannot be named `prototype`")
		}
	}
}

// declarePrivate declares a member's private name, which only a getter and a setter may share.
func (r *resolver) declarePrivate(member Node) {
	key := member.First()
	name := key.Text()
	if name == "#constructor" {
		r.fail(Invalid, key, "a member cannot be named `#constructor`")
	}
	at := r.names.find(name)
	if at < r.scope.first {
		r.names.push(name, member.index)
		return
	}
	earlier := Node{r.tree, r.names.entries[at].value}
	paired := earlier.Op() == Get && member.Op() == Set || earlier.Op() == Set && member.Op() == Get
	if !paired || earlier.Has(Static) != member.Has(Static) {
		r.failRedeclared(key)
	}
	r.names.entries[at].value = 0 // pairs with nothing more
}

func (r *resolver) resolvePrivateName(n Node) {
	if name := n.Text(); r.names.find(name) == 0 {
		r.fail(Invalid, n, quote(name)+" is not declared in a class around it")
	}
}

func (r *resolver) visitClassMember(member Node, derived bool) {
	const inInitializer = canUseThis | canUseSuper | canUseNewTarget
	switch member.Kind() {
	case Decorator:
		return
	case StaticBlock:
		outer, saved := r.enter(member), r.enterFunctionContext(inInitializer)
		r.visitBody(member, true)
		r.functionContext = saved
		r.leave(outer)
		return
	default:
	}
	key, value, decorators := member.ThreeChildren()
	r.visitAll(decorators)
	if key.Kind() == Computed {
		r.visit(key)
	}
	switch {
	case member.Kind() == Field:
		saved := r.enterFunctionContext(inInitializer)
		r.visit(value)
		r.functionContext = saved
	case member.Op() != Constructor:
		r.visitMethod(member, canUseSuper|canDecorate)
	case derived:
		r.visitMethod(member, canUseSuper|canDecorate|canDeclareProperties|canCallSuper)
	default:
		r.visitMethod(member, canUseSuper|canDecorate|canDeclareProperties)
	}
}
