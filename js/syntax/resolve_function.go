package syntax

// visitFunction visits a function, to which being a method may allow more.
func (r *resolver) visitFunction(function Node, allowed permissions) {
	name, params, body := function.ThreeChildren()
	for param := range params.Children() {
		if param.Kind() == Decorator { // it runs with the class, and does not see the parameters
			r.visit(param)
		}
	}
	r.checkParameters(function, allowed)
	around := r.enter(function)
	if function.Kind() == Function {
		r.declareAll(name, SelfBinding, function)
	}
	if function.Has(Arrow) {
		allowed = r.allowed & (canUseThis | canUseArguments | canUseNewTarget | canUseSuper | canCallSuper)
	} else {
		allowed |= canUseThis | canUseArguments | canUseNewTarget
	}
	outer, saved := r.enter(function), r.enterFunctionContext(allowed)
	r.declareAll(params, ParameterBinding, params)
	for param := range params.Children() {
		if param.Kind() != Decorator {
			r.visit(param)
		}
	}
	r.allowed |= getBodyPermissions(function)
	if body.Kind() == Block {
		r.visitBody(body, true)
	} else {
		r.visit(body)
	}
	r.functionContext = saved
	r.leave(outer)
	r.leave(around)
}

// visitMethod visits the function of a Method, in a class or an object.
func (r *resolver) visitMethod(method Node, allowed permissions) {
	function := method.First().Next()
	params := function.First().Next()
	count, rest := 0, false
	for param := range params.Children() {
		if param.Kind() != Decorator {
			count, rest = count+1, param.Kind() == Rest
		}
	}
	if method.Op() == Get && count != 0 {
		r.fail(Invalid, params, "a getter cannot have parameters")
	} else if method.Op() == Set && (count != 1 || rest) {
		r.fail(Invalid, params, "a setter must have exactly one parameter")
	}
	r.visitFunction(function, allowed)
}

func (r *resolver) checkParameters(function Node, allowed permissions) {
	_, params, body := function.ThreeChildren()
	simple := true
	for param := range params.Children() {
		simple = simple && (param.Kind() == Ident || param.Kind() == Decorator)
		switch isProperty := param.Has(ParameterProperty) || param.First().Has(ParameterProperty); {
		case param.Kind() == Decorator && allowed&canDecorate == 0:
			r.fail(Invalid, param, "only the parameters of a class's methods can have decorators")
		case isProperty && allowed&canDeclareProperties == 0:
			r.fail(Invalid, param, "only a constructor's parameters can have modifiers")
		}
	}
	if simple || body.Kind() != Block {
		return
	}
	for statement := range body.Children() {
		if statement.Kind() != Expression || statement.First().Kind() != String {
			return
		}
		if directive := statement.First().Source(); directive[1:len(directive)-1] == "use strict" {
			r.fail(Invalid, statement, `"use strict" is not valid in a function with defaults, patterns or a rest parameter`)
		}
	}
}
