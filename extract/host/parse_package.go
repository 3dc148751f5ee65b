package host

import (
	"strings"
	"unicode"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js"
)

// ParsePackage reads one entry of a description's `packages`.
func ParsePackage(name string, data []byte) (*Package, error) {
	root, err := jsonc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	r := reader{forms: map[string]registration{}}
	p := r.readPackage(name, root, nil)
	return p, r.err
}

func isPackageName(name string) bool {
	return name != "" && name == packagejson.GetPackageName(name) && !strings.ContainsAny(name[:1], "./#") && (name[0] == '@') == strings.Contains(name, "/")
}

func (r *reader) readPackage(name string, node, packages *jsonc.Node) *Package {
	r.checkKeys(node, "a package", "description", "version", "module", "intrinsics", "helpers", "composite", "data")
	p := &Package{Name: name, Version: r.readString(node.Get("version")), Module: r.readString(node.Get("module")), Helpers: r.readStrings(node.Get("helpers")), Composite: r.readExportName(node.Get("composite"))}
	if p.Data = r.readData(node.Get("data"), packages); p.Data != nil && p.Module != "" {
		r.fail(node.Get("data").Key, "`data` is for a package without a `module`; a module exports its own")
	}
	registered := map[string]bool{p.Composite: true}
	register := func(name *jsonc.Node, form Form) {
		earlier := r.forms[r.readExportName(name)]
		switch {
		case registered[name.Text()]:
			r.fail(name, "%s registers `%s` twice", p.Name, name.Text())
		case form != Inert && earlier.form != Unregistered && earlier.form != form:
			// The classifier sees a name and not its package (S-Call).
			r.fail(name, "`%s` is %s here, but %s in %s; a name folds in one form", name.Text(), form, earlier.form, earlier.packageName)
		case form != Inert:
			r.forms[name.Text()] = registration{form, p.Name}
		}
		registered[name.Text()] = true
	}
	for _, item := range r.readArray(node.Get("intrinsics")) {
		intrinsic := r.readIntrinsic(item)
		register(item.Get("name"), intrinsic.Form)
		p.Intrinsics = append(p.Intrinsics, intrinsic)
	}
	for _, helper := range node.Get("helpers").Items() {
		register(helper, Helper)
	}
	return p
}

// readIntrinsic reads an IntrinsicDef (F-Host-Registry).
func (r *reader) readIntrinsic(node *jsonc.Node) Intrinsic {
	r.checkKeys(node, "an intrinsic", "name", "description", "isTag", "foldsAsCall", "foldsEagerly")
	r.requireKeys(node, "an intrinsic", "name", "isTag")
	intrinsic := Intrinsic{r.readString(node.Get("name")), Inert}
	for i, key := range [...]string{"isTag", "foldsAsCall", "foldsEagerly"} {
		flag := node.Get(key)
		if !r.readBool(flag) {
			continue
		}
		if intrinsic.Form != Inert {
			r.fail(flag.Key, "only one of `isTag`, `foldsAsCall` and `foldsEagerly` may be true")
		}
		intrinsic.Form = [...]Form{Tag, Call, Eager}[i]
	}
	return intrinsic
}

// readExportName catches a stray space or mark, with which a registration would never match.
func (r *reader) readExportName(node *jsonc.Node) string {
	name := r.readString(node)
	if strings.ContainsFunc(name, func(c rune) bool { return c != '$' && !unicode.In(c, unicode.L, unicode.N, unicode.M, unicode.Pc) }) {
		r.fail(node, "%q is not an identifier", name)
	}
	return name
}

// readData reads a package's `data`: a table of its exports, or the name of another package whose table it shares.
func (r *reader) readData(node, packages *jsonc.Node) *js.Object {
	switch {
	case node == nil:
		return nil
	case node.Kind() == js.KindString:
		if shared := packages.Get(node.Text()).Get("data"); shared.Kind() == js.KindObject {
			return r.readData(shared, packages)
		}
		r.fail(node, "no package named %q states `data` of its own", node.Text())
		return nil
	}
	for _, export := range r.readMembers(node, "`data`") {
		r.readExportName(export.Key)
		r.checkData(export)
	}
	table, _ := node.Value().(*js.Object)
	return table
}

func (r *reader) checkData(node *jsonc.Node) {
	for _, item := range node.Items() {
		r.checkData(item)
	}
	if node.Kind() != js.KindObject {
		return
	}
	if node.Get("$text") == nil && node.Get("$members") == nil {
		for _, member := range r.readMembers(node, "data") {
			r.checkData(member)
		}
		return
	}
	r.checkKeys(node, "an instance", "$text", "$members", "$except")
	r.requireKeys(node, "an instance", "$text")
	r.checkKind(node.Get("$text"), js.KindString, "`$text`", "a string")
	r.readStrings(node.Get("$except"))
	if members := node.Get("$members"); members != nil && strings.Count(r.readString(members), "*") != 1 {
		r.fail(members, "`$members` must have one `*`, which stands for the path to a member")
	}
}
