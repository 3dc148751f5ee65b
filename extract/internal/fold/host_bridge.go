package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A hostBridge resolves a host's names and runs its code, or substitutes placeholders where the host is only described.
type hostBridge struct {
	*state
	hostPlaceholders
	hostExports map[hostExportKey]js.Value
	timeouts    map[any]string // the location of the call, by getTimeoutKey
	err         error          // ends the fold
}

type hostExportKey struct {
	importer        *module
	specifier, name string
}

// A hostCallee is what a file imports under the name that it calls (F-Host-NoSubstitution).
type hostCallee struct {
	name          string
	live          js.Live // nil where no code runs
	isProjectCode bool
	failed        bool
}

// isTrusted is F-Host-Trust.
func (h *hostBridge) isTrusted(imp *source.Import) bool {
	return h.module.isHostSource || h.Host.Package(imp.Specifier) != nil || imp.Target != nil && h.Loader != nil && h.Loader.Owns(imp.Target)
}

// isUnlisted reports whether imp names a plugin that may be invoked, but whose data and source are not read.
func (h *hostBridge) isUnlisted(imp *source.Import) bool {
	p := h.Host.Package(imp.Specifier)
	return p != nil && p.Unlisted && !h.module.isHostSource
}

// readPackageValue is F-Import for a bare specifier, and F-Host-DataExports.
func (h *hostBridge) readPackageValue(name syntax.Node, imp *source.Import, imported string) js.Value {
	switch {
	case !h.isTrusted(imp):
		return h.fail(name, describeUntrustedPackage("F-Reference", name, imp))
	case h.isUnlisted(imp):
		return h.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s comes from %q, which the config does not list as a plugin", quoteSource(name), imp.Specifier), "List it in the config"})
	case imported == "*" || imported == "default": // F-Namespace
		return h.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is not a named import, and only those are resolved from a package", quoteSource(name)), hintImportByName})
	}
	if !h.DataHost && !h.Loader.Describes(imp.Specifier) {
		return h.getHostExport(name, imp, imported)
	}
	if form := h.Host.Form(imported); form != host.Unregistered && form != host.Inert || h.Host.IsComposite(imp.Specifier, imported) {
		return h.fail(name, describeFunctionAsValue(name))
	}
	v, role := h.getHostExport(name, imp, imported), "data"
	if h.DataHost && js.Summarize(v).Contents.HasOpaque() {
		return h.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s comes from a package, and data-host loads none", quoteSource(name)), "Use a literal, or state it in the host's `data`"})
	}
	if _, described := h.Host.Data(imp.Specifier, imported); described {
		role = "the data that the host states"
	}
	h.recordAssumption(Assumption{imp.Specifier, imported, role})
	return v
}

func describeUntrustedPackage(rule string, name syntax.Node, imp *source.Import) diagnosticText {
	return diagnosticText{rule, diagnostic.Sprintf("%s comes from the package %q, which no host describes", quoteSource(name), imp.Specifier), hintPackage}
}

// getHostExport returns an export of a trusted package: the real one, or a placeholder if none is loaded.
func (h *hostBridge) getHostExport(at syntax.Node, imp *source.Import, name string) js.Value {
	key := hostExportKey{specifier: imp.Specifier, name: name}
	if imp.Target != nil || h.module.isHostSource { // a relative specifier means nothing by itself
		key.importer = h.module
	}
	v, known := h.hostExports[key]
	switch {
	case known:
		return v
	case h.DataHost || h.Loader.Describes(imp.Specifier):
		v = h.newDescribedExport(imp, name)
	default:
		v = h.getLoadedExport(at, imp, name, func() (js.Value, error) { return h.Loader.Package(imp.Specifier, h.module.Module) })
	}
	if !isUnknown(v) {
		h.hostExports[key] = v
	}
	return v
}

// getLoadedExport returns an export of the namespace that load gives.
func (h *hostBridge) getLoadedExport(at syntax.Node, imp *source.Import, name string, load func() (js.Value, error)) js.Value {
	namespace, loaded := h.runCode(at, "F-Import", [2]any{imp.Target, imp.Specifier}, load).(js.Live)
	if !loaded {
		return unknown{}
	}
	v := h.runCode(at, "F-Import", [2]any{namespace, name}, func() (js.Value, error) { return namespace.Get(name) })
	if v == js.Undefined {
		if names, err := namespace.Keys(); err == nil && !slices.Contains(names, name) {
			return h.fail(at, diagnosticText{XThrows, diagnostic.Sprintf("%q does not export %s", imp.Specifier, quoteKey(name)), "Correct the import"})
		}
	}
	return v
}

// resolveCallee resolves what n calls or constructs through the file's imports, as revival does.
// rule is the one that fails if the name is not the host's (F-Div-Provenance).
func (h *hostBridge) resolveCallee(n syntax.Node, rule, role string) hostCallee {
	name := n.First()
	if h.expressionsOnly {
		return hostCallee{name: name.Text()}
	}
	imp, imported := h.module.findImport(name)
	c := hostCallee{name: imported}
	var v js.Value
	switch invokes := rule == "F-Eval-New" || rule == "F-Call"; {
	case imp == nil || imported == "*":
		v = h.fail(n, h.describeMissingImport(name, rule))
	case imp.Missing:
		v = h.rejectUnresolvedImport(name, imp)
	case h.DataHost && rule != "F-Call" && imp.Target == nil && (h.isTrusted(imp) || h.Host == nil):
		return hostCallee{name: name.Text()} // revival is serialization
	case h.isTrusted(imp) && !h.DataHost:
		v = h.getHostExport(name, imp, imported)
	case imp.Target != nil && h.Executing && invokes:
		v, c.isProjectCode = h.loadProjectExport(n, imp, imported), true
	case rule == "F-Eval-New" && imp.Target == nil && !h.Isolated:
		v = h.fail(n, describeUntrustedPackage("F-Val-Fate", name, imp))
	case invokes:
		v = h.fail(n, h.describeRefusedInvocation(name, imp))
	default:
		v = h.fail(n, diagnosticText{rule, diagnostic.Sprintf("%s has the name of a host's function, but comes from %q", quoteSource(name), imp.Specifier), "Import it from the host, or rename it"})
	}
	switch live, _ := v.(js.Live); {
	case v.Kind() == js.KindFunction:
		c.live = live
	case v.Kind() == js.KindEnvelope && !h.isKnownObject(v.(*js.Envelope)):
		h.recordAssumption(Assumption{imp.Specifier, imported, role})
	case isUnknown(v):
		c.failed = true
	default:
		c.failed = true
		h.fail(n, diagnosticText{rule, diagnostic.Sprintf("%s is %s, not %s", quoteSource(name), describeKind(v), role), "Check the import"})
	}
	return c
}

func (h *hostBridge) describeMissingImport(name syntax.Node, rule string) diagnosticText {
	if rule == "F-Eval-New" {
		return diagnosticText{"F-Val-Fate", diagnostic.Sprintf("%s is not a class that a host supplies", quoteSource(name)), hintClass}
	}
	return diagnosticText{rule, diagnostic.Sprintf("%s is not imported from the host", quoteSource(name)), "Import it"}
}

// describeRefusedInvocation is F-Call step 5 and F-IsolatedRefusal. It keeps F-NoOwnExecution.
func (h *hostBridge) describeRefusedInvocation(name syntax.Node, imp *source.Import) diagnosticText {
	rule := "F-Call"
	if h.Isolated {
		rule = "F-IsolatedRefusal"
	}
	switch {
	case imp == nil || imp.Target != nil:
		return diagnosticText{rule, diagnostic.Sprintf("%s is the project's own code, which a fold does not run", quoteSource(name)), hintProjectCode}
	case h.isTrusted(imp):
		return diagnosticText{rule, diagnostic.Sprintf("%s would have to be invoked, and data-host invokes nothing", quoteSource(name)), hintNoEquivalent}
	}
	return describeUntrustedPackage(rule, name, imp)
}

// loadProjectExport runs a module of the project, as only the mode executing does. It runs none for a
// module that has failed already, since the module would then run twice.
func (h *hostBridge) loadProjectExport(n syntax.Node, imp *source.Import, name string) js.Value {
	if h.speculative || h.log.isModuleLog && h.currentModuleRuns() {
		return unknown{}
	}
	h.dependencies |= dependsOnExecutedCode
	return h.getLoadedExport(n, imp, name, func() (js.Value, error) { return h.Loader.Module(imp.Target) })
}

// lookUpForm says how the host registers callee. A name that the file declares is never the host's.
func (h *hostBridge) lookUpForm(callee syntax.Node) host.Form {
	if binding, bound := callee.Binding(); bound && binding.Kind() != syntax.ImportBinding {
		return host.Unregistered
	}
	switch form := h.Host.Form(callee.Text()); {
	case h.DataHost && (form == host.Helper || form == host.Eager): // F-Profile-DataHost: there is nothing to invoke
		return host.Inert
	default:
		return form
	}
}

// isUnclaimed is S-Unclaimed (F-Div-Step).
func (h *hostBridge) isUnclaimed(callee syntax.Node) bool {
	if callee.Kind() != syntax.Ident || h.module.isProjectFunction(callee) {
		return false
	}
	if binding, bound := callee.Binding(); bound && binding.Kind() != syntax.ImportBinding {
		return false
	}
	return !h.lookUpForm(callee).IsCall()
}

func (h *hostBridge) isSymbolic(name syntax.Node) bool {
	binding, bound := name.Binding()
	if !bound || binding.Kind() != syntax.ImportBinding {
		return !bound && name.Text() != "undefined"
	}
	imp, _ := h.module.ImportOf(binding)
	return h.expressionsOnly || imp != nil && imp.Target == nil && !imp.Missing && !h.Host.IsParams(imp.Specifier)
}
