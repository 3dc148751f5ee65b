// Package packagejson maps specifiers through the `exports` and `imports` of a package.json, by
// Node's PACKAGE_EXPORTS_RESOLVE and PACKAGE_IMPORTS_RESOLVE. It does not access files.
package packagejson

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

// Node's error codes.
const (
	NotExported      = "ERR_PACKAGE_PATH_NOT_EXPORTED"
	ImportNotDefined = "ERR_PACKAGE_IMPORT_NOT_DEFINED"
	InvalidSpecifier = "ERR_INVALID_MODULE_SPECIFIER"
	invalidTarget    = "ERR_INVALID_PACKAGE_TARGET"
	invalidConfig    = "ERR_INVALID_PACKAGE_CONFIG"
)

// An Error is a failure to map a specifier.
type Error struct{ Code, Message string }

func newError(code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// Split turns the specifier "@a/b/c" into the package "@a/b" and the subpath "./c".
func Split(specifier string) (name, subpath string) {
	first, rest, _ := strings.Cut(specifier, "/")
	name = first
	if strings.HasPrefix(first, "@") && rest != "" {
		second, _, _ := strings.Cut(rest, "/")
		name = specifier[:len(first)+1+len(second)]
	}
	return name, "." + specifier[len(name):]
}

// NodeConditions returns the conditions that hold in Node, for a `require` or else for an import.
func NodeConditions(requires bool) []string {
	if requires {
		return []string{"require", "node", "node-addons", "module-sync"}
	}
	return []string{"import", "node", "node-addons", "module-sync"}
}

// HasExports reports whether `exports` decides what can be imported from the package.
func HasExports(content *jsonc.Node) bool { return content.Get("exports").Kind() > js.KindNull }

// ResolveExports returns the target of a subpath such as "." or "./a": a URL that starts with "./".
func ResolveExports(content *jsonc.Node, subpath string, conditions []string) (string, *Error) {
	exports, subpathCount := content.Get("exports"), 0
	for _, member := range exports.Members() {
		if strings.HasPrefix(member.Key.Text(), ".") {
			subpathCount++
		}
	}
	q := query{conditions: conditions}
	var target *jsonc.Node
	switch {
	case subpathCount == 0 && subpath == "." && exports.Kind() != js.KindBool && exports.Kind() != js.KindNumber:
		target = exports
	case subpathCount == len(exports.Members()):
		target, q.starText = findEntry(exports, subpath)
	case subpathCount > 0:
		return "", newError(invalidConfig, "`exports` mixes subpaths and conditions")
	}
	resolved, _, err := q.resolveTarget(target)
	if err == nil && resolved == "" {
		err = newError(NotExported, "`exports` does not define %q for the condition %s", subpath, conditions[0])
	}
	return resolved, err
}

// ResolveImports returns the target of a specifier such as "#a": a URL that starts with "./", or a package specifier.
func ResolveImports(content *jsonc.Node, specifier string, conditions []string) (string, *Error) {
	if specifier == "#" || strings.HasSuffix(specifier, "/") {
		return "", newError(InvalidSpecifier, "it is not a valid key of `imports`")
	}
	target, starText := findEntry(content.Get("imports"), specifier)
	resolved, _, err := query{conditions, starText, true}.resolveTarget(target)
	if err == nil && resolved == "" {
		err = newError(ImportNotDefined, "`imports` does not define it for the condition %s", conditions[0])
	}
	return resolved, err
}

// findEntry returns the member whose key is name, else the most specific pattern and the text that its `*` matches.
func findEntry(table *jsonc.Node, name string) (best *jsonc.Node, starText string) {
	if exact := table.Get(name); exact != nil && !strings.Contains(name, "*") && !strings.HasSuffix(name, "/") {
		return exact, ""
	}
	bestPrefixLength := -1
	for _, member := range table.Members() {
		prefix, suffix, isPattern := strings.Cut(member.Key.Text(), "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		middle, hasSuffix := strings.CutSuffix(rest, suffix)
		if isPattern && hasPrefix && hasSuffix && middle != "" && !strings.Contains(suffix, "*") &&
			(len(prefix) > bestPrefixLength || len(prefix) == bestPrefixLength && len(middle) <= len(starText)) {
			best, starText, bestPrefixLength = member, middle, len(prefix)
		}
	}
	return best, starText
}

type query struct {
	conditions []string
	// starText is empty unless the key is a pattern.
	starText       string
	allowsPackages bool
}

// resolveTarget is PACKAGE_TARGET_RESOLVE. A null target is decided, with an empty result.
func (q query) resolveTarget(target *jsonc.Node) (resolved string, isDecided bool, err *Error) {
	switch target.Kind() {
	case js.KindUndefined, js.KindNull:
		return "", true, nil
	case js.KindString:
		resolved, err = q.resolveString(target.Text())
		return resolved, true, err
	case js.KindArray:
		isDecided = len(target.Items()) == 0
		for _, item := range target.Items() {
			resolved, isItemDecided, itemErr := q.resolveTarget(item)
			if resolved != "" || itemErr != nil && itemErr.Code != invalidTarget {
				return resolved, true, itemErr
			}
			if isItemDecided {
				isDecided, err = true, itemErr
			}
		}
		return "", isDecided, err
	case js.KindObject:
		for _, member := range target.Members() {
			if _, isIndex := js.ArrayIndex(member.Key.Text()); isIndex {
				return "", true, newError(invalidConfig, "the condition %q is a number", member.Key.Text())
			}
		}
		for _, member := range target.Members() {
			if key := member.Key.Text(); key == "default" || slices.Contains(q.conditions, key) {
				if resolved, isDecided, err = q.resolveTarget(target.Get(key)); isDecided { // the last of a repeated key counts
					return resolved, true, err
				}
			}
		}
		return "", false, nil
	}
	return "", true, newError(invalidTarget, "a target is a %s", target.Kind())
}

func (q query) resolveString(target string) (string, *Error) {
	rest, isRelative := strings.CutPrefix(target, "./")
	isPackage := q.allowsPackages && target != "" && target[0] != '/' && !strings.HasPrefix(target, "../") && !HasScheme(target)
	switch {
	case isRelative && hasInvalidSegment(rest), !isRelative && !isPackage:
		return "", newError(invalidTarget, "the target %q is not a path inside the package that starts with \"./\"", target)
	case isRelative && hasInvalidSegment(q.starText):
		return "", newError(InvalidSpecifier, "`*` cannot match %q", q.starText)
	case q.starText != "":
		return strings.ReplaceAll(target, "*", q.starText), nil
	}
	return target, nil
}

func hasInvalidSegment(name string) bool {
	for segment := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		segment, _ = url.PathUnescape(segment)
		if segment == "." || segment == ".." || strings.EqualFold(segment, "node_modules") {
			return true
		}
	}
	return false
}

// HasScheme reports whether a specifier is an absolute URL, such as "node:fs".
func HasScheme(specifier string) bool {
	scheme, _, found := strings.Cut(specifier, ":")
	if !found {
		return false
	}
	address, err := url.Parse(scheme + ":")
	return err == nil && address.Scheme != ""
}

// GetPackageName drops a specifier's subpath. It returns "" if the subpath leads out of the package.
func GetPackageName(specifier string) string {
	if strings.Contains(specifier, "/../") || strings.HasSuffix(specifier, "/..") {
		return ""
	}
	name, _ := Split(specifier)
	return name
}
