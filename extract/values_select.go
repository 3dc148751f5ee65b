package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/js"
)

// SelectValue returns the value at subject, which is an export's name and a path as in the relation
// leaf, and the keys that lead to it from exports.
func SelectValue(exports *js.Object, subject string) (value js.Value, keys []string, err error) {
	value = exports
	for rest := subject; rest != ""; {
		properties, err := listParts(value)
		if err != nil {
			return nil, nil, err
		}
		names := make([]string, len(properties))
		for i, p := range properties {
			names[i] = p.Key
		}
		key, after := cutKey(rest, names)
		i := slices.Index(names, key)
		if i < 0 && isUncomputed(value) {
			return nil, nil, fmt.Errorf("the members of %s are not known: it comes from %s, and the host's code is not loaded", strings.TrimSuffix(subject, rest), value.(*js.Envelope).Uncomputed)
		} else if i < 0 && len(keys) == 0 {
			return nil, nil, fmt.Errorf("no export is named %q%s", key, spelling.FormatHint(key, names))
		} else if i < 0 {
			return nil, nil, fmt.Errorf("%s has no member %q%s", strings.TrimSuffix(subject, rest), key, spelling.FormatHint(key, names))
		}
		value, keys, rest = properties[i].Value, append(keys, key), after
	}
	return value, keys, nil
}

// cutKey removes the first step from path. An unquoted key is the shortest of names that fits, since
// a policy that joins keys with cat does not quote `app.kubernetes.io/name`.
func cutKey(path string, names []string) (key, rest string) {
	path = strings.TrimPrefix(path, ".")
	if inside, isBracketed := strings.CutPrefix(path, "["); isBracketed {
		if quoted, err := strconv.QuotedPrefix(inside); err == nil {
			key, _ = strconv.Unquote(quoted)
			return key, strings.TrimPrefix(inside[len(quoted):], "]")
		}
		key, rest, _ = strings.Cut(inside, "]")
		return key, rest
	}
	for end := range len(path) + 1 {
		if end == len(path) || path[end] == '.' || path[end] == '[' {
			if key == "" || slices.Contains(names, path[:end]) {
				key, rest = path[:end], path[end:]
			}
			if slices.Contains(names, key) {
				break
			}
		}
	}
	return key, rest
}
