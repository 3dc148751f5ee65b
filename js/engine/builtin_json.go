package engine

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

// A jsonReader is the fast path of JSON.parse. A host's serializer parses tables of several
// megabytes, for which goja's token stream takes longer than all the rest of a build.
type jsonReader struct {
	*runtime
	rest string
}

// parseJSON returns nil if text is malformed or nested deeply. It must have no surrogate escapes.
func (r *runtime) parseJSON(text string) goja.Value {
	reader := jsonReader{r, text}
	value := reader.readValue(0)
	if reader.skipSpace(); reader.rest != "" {
		return nil
	}
	return value
}

func (j *jsonReader) skipSpace() {
	i := 0
	for i < len(j.rest) && (j.rest[i] == ' ' || j.rest[i] == '\n' || j.rest[i] == '\t' || j.rest[i] == '\r') {
		i++
	}
	j.rest = j.rest[i:]
}

func (j *jsonReader) skipToken(token string) (found bool) {
	j.skipSpace()
	j.rest, found = strings.CutPrefix(j.rest, token)
	return found
}

func (j *jsonReader) readValue(depth int) goja.Value {
	const maxFastDepth = 500
	if j.skipSpace(); j.rest == "" || depth > maxFastDepth {
		return nil
	}
	switch {
	case j.rest[0] == '"':
		if text, ok := j.readString(); ok {
			return j.vm.ToValue(text)
		}
		return nil
	case j.skipToken("{"):
		return j.readObject(depth)
	case j.skipToken("["):
		return j.readArray(depth)
	case j.skipToken("true"):
		return j.vm.ToValue(true)
	case j.skipToken("false"):
		return j.vm.ToValue(false)
	case j.skipToken("null"):
		return goja.Null()
	}
	token := j.rest[:len(j.rest)-len(strings.TrimLeft(j.rest, "0123456789+-.eE"))]
	number, err := strconv.ParseFloat(token, 64)
	if j.rest = j.rest[len(token):]; err != nil || !json.Valid([]byte(token)) {
		return nil
	}
	return j.vm.ToValue(number)
}

func (j *jsonReader) readString() (text string, ok bool) {
	if !j.skipToken(`"`) {
		return "", false
	}
	hasEscape := false
	for i := 0; i < len(j.rest) && j.rest[i] >= ' '; i++ {
		switch j.rest[i] {
		case '\\':
			hasEscape, i = true, i+1
		case '"':
			if text, j.rest = j.rest[:i], j.rest[i+1:]; hasEscape {
				var unescaped string
				err := json.Unmarshal([]byte(`"`+text+`"`), &unescaped)
				return unescaped, err == nil
			}
			return text, true
		}
	}
	return "", false
}

func (j *jsonReader) readObject(depth int) goja.Value {
	object := j.vm.CreateObject(nil) // without a prototype, to set a property is to define it
	for isFirst := true; !j.skipToken("}"); isFirst = false {
		if !isFirst && !j.skipToken(",") {
			return nil
		}
		key, ok := j.readString()
		if !ok || !j.skipToken(":") {
			return nil
		}
		value := j.readValue(depth + 1)
		if value == nil {
			return nil
		}
		panicOnError(object.Set(key, value))
	}
	panicOnError(object.SetPrototype(j.objectPrototype))
	return object
}

func (j *jsonReader) readArray(depth int) goja.Value {
	var items []any
	for !j.skipToken("]") {
		if len(items) > 0 && !j.skipToken(",") {
			return nil
		}
		item := j.readValue(depth + 1)
		if item == nil {
			return nil
		}
		items = append(items, item)
	}
	return j.vm.NewArray(items...)
}
