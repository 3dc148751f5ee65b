package extract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// checkData notes where an installed package is not as its description states. That is not an
// error, since the package may be newer, and its own data is what the fold uses.
func (l *loader) checkData(p *host.Package, namespace js.Live) {
	if p.Data == nil || l.options.Host.Adapter != "" { // with an adapter, the data is that of the installed version
		return
	}
	var paths []string
	for _, stated := range p.Data.Properties() {
		loaded, err := namespace.Get(stated.Key)
		if err != nil {
			loaded = js.Undefined
		}
		text := func(v js.Live) (js.String, error) { return l.engine.ToString(v, false) }
		if at := hosting.FindDifference(stated.Key, stated.Value, loaded, text); at != "" {
			paths = append(paths, at)
		}
	}
	if len(paths) > 0 {
		l.notes = append(l.notes, fmt.Sprintf("%s differs from the data that the host %s states, so a fold that does not load it may be wrong about: %s", p.Name, l.options.Host.Name, strings.Join(paths, ", ")))
	}
}

// checkRegistry is F-Host-Registry's validation of each registration against the export that it names.
func (l *loader) checkRegistry(p *host.Package, namespace js.Live) error {
	registered := slices.Clone(p.Intrinsics)
	for _, name := range p.Helpers {
		registered = append(registered, host.Intrinsic{Name: name, Form: host.Helper})
	}
	if p.Composite != "" {
		registered = append(registered, host.Intrinsic{Name: p.Composite, Form: host.Call})
	}
	exported, err := namespace.Keys()
	if err != nil {
		return err
	}
	for _, r := range registered {
		mismatch := ""
		if !slices.Contains(exported, r.Name) {
			mismatch = "does not export it"
		} else if v, err := namespace.Get(r.Name); r.Form != host.Inert && (err != nil || v.Kind() != js.KindFunction) {
			mismatch = "exports it as something other than a function"
		} else {
			mismatch = l.checkSignature(p.Name, r)
		}
		if mismatch != "" {
			return fmt.Errorf("the host %s registers %q, but %s %s", l.options.Host.Name, r.Name, p.Name, mismatch)
		}
	}
	return nil
}

// parameterType matches the annotation that follows a parameter's name. The tree holds no types.
var parameterType = regexp.MustCompile(`^\??\s*:\s*([^,)=]*)`)

// tagParameterType matches the types that a template's strings can have.
var tagParameterType = regexp.MustCompile(`TemplateStringsArray|string\[\]|Array<string>|\b(any|unknown)\b`)

// checkSignature returns how the declaration of a registered name contradicts its form, or "".
// Without an annotation, a function may be either a tag or a plain call.
func (l *loader) checkSignature(specifier string, r host.Intrinsic) string {
	declaration := findDeclaration(l.linker, specifier, r.Name)
	if !syntax.IsFunction(declaration) {
		if r.Form != host.Inert && syntax.IsClass(declaration) {
			return "exports it as a class"
		}
		return ""
	}
	first := declaration.First().Next().First()
	if first.Kind() != syntax.Ident {
		return ""
	}
	annotation := parameterType.FindStringSubmatch(first.Tree().Source[first.End():])
	switch {
	case annotation == nil:
	case r.Form == host.Tag && !tagParameterType.MatchString(annotation[1]):
		return "does not declare it as a template tag"
	case r.Form.IsCall() && strings.TrimSpace(annotation[1]) == "TemplateStringsArray":
		return "declares it as a template tag"
	}
	return ""
}

// findDeclaration returns the declaration or initializer of a package's export, or an Absent node. It evaluates nothing.
func findDeclaration(linker engine.Linker, specifier, name string) syntax.Node {
	target, err := linker.Resolve(engine.Request{Importer: adapterPath, Specifier: specifier})
	if err != nil {
		return syntax.Node{}
	}
	binding, _ := linker.ResolveExport(target.Path, name)
	if binding.Declaration.Kind() == syntax.Declarator {
		return binding.Declaration.First().Next().Unwrap()
	}
	return binding.Declaration
}
