package syntax

import "slices"

// isTypeOnly reports whether an Ident at the top level names a type, and no variable.
func (r *resolver) isTypeOnly(ident Node) bool {
	if index, found := r.lookUp(ident.Text()); found {
		return r.bindings[index].typeOnly
	}
	return r.declaresType(ident.Text())
}

// declaresType reports whether the file declares a type, and no variable or import, of a name.
func (r *resolver) declaresType(name string) bool {
	_, found := slices.BinarySearch(r.input.typeNames, name)
	return found && r.names.find(name) == 0
}

// eraseTypeExports removes `export default T` for a type T.
func (r *resolver) eraseTypeExports() {
	if len(r.input.typeNames) == 0 {
		return
	}
	slices.Sort(r.input.typeNames)
	for statement := range r.tree.Root().Children() {
		if value := statement.First().Unwrap(); statement.Kind() == ExportDefault && value.Kind() == Ident && r.declaresType(value.Text()) {
			statement.erase()
		}
	}
}

func (r *resolver) visitExportNames(statement Node) {
	for specifier := range statement.Children() {
		local := specifier.First()
		if !statement.Has(TypeOnly) && !specifier.Has(TypeOnly) && !r.isTypeOnly(local) {
			if r.resolveReference(local) == nil && !r.input.typescript {
				r.fail(CannotLoad, local, quote(local.Text())+" is exported, but not declared")
			}
			continue
		}
		specifier.getData().flags |= TypeOnly
		if index, found := r.lookUp(local.Text()); found {
			local.bind(index)
		}
	}
}

// checkExportsDiffer refuses two exports of one name. The name table is empty when it starts.
func (r *resolver) checkExportsDiffer() {
	outer := r.enter(r.tree.Root())
	for statement := range r.tree.Root().Children() {
		switch statement.Kind() {
		case Export:
			for ident := range statement.DeclaredIdents() {
				r.recordExport(ident.Text(), ident, statement.First().Kind())
			}
		case ExportDefault:
			r.recordExport("default", statement, ExportDefault)
		case ExportNames, ExportFrom:
			for specifier := range statement.Children() {
				erased := statement.Has(TypeOnly) || specifier.Has(TypeOnly) || specifier.Kind() != Specifier
				if local, name := specifier.TwoChildren(); !erased && (local.Kind() != Ident || local.Has(bound)) {
					r.recordExport(name.Text(), name, Specifier)
				}
			}
		default:
		}
	}
	r.leave(outer)
}

// recordExport records an exported name. An enum or namespace may merge with an earlier declaration.
func (r *resolver) recordExport(name string, at Node, by Kind) {
	earlier := r.names.find(name)
	if earlier == 0 {
		r.names.push(name, int32(by))
	} else if by != Enum && by != Namespace || Kind(r.names.entries[earlier].value) == Specifier {
		r.fail(CannotLoad, at, quote(name)+" is exported twice")
	}
}
