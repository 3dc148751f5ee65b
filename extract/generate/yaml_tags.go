package generate

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/js"
)

func newUnknownTagError(tag string) error {
	return fmt.Errorf("the tag %s has no value in JavaScript", tag)
}

var scalarTagKinds = map[string]js.Kind{"!!int": js.KindNumber, "!!float": js.KindNumber, "!!bool": js.KindBool, "!!null": js.KindNull}

// resolveScalar returns a scalar's value. isPlain means that it has neither quotes nor a tag.
func resolveScalar(text, tag string, isPlain bool) (js.Value, error) {
	switch kind, isTyped := scalarTagKinds[tag]; {
	case tag == "!":
	case isPlain:
		return resolvePlainScalar(text)
	case isTyped:
		v, err := resolvePlainScalar(text)
		if err == nil && v.Kind() != kind {
			return nil, fmt.Errorf("%q is not a valid %s", text, tag)
		}
		return v, err
	case tag != "!!str" && tag != "!!timestamp":
		return nil, newUnknownTagError(tag)
	}
	return js.String(text), nil
}

var coreNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|0o[0-7]+|0x[0-9a-fA-F]+)$`)
})

// resolvePlainScalar is the core schema. The library keeps parts of YAML 1.1, and makes 1_000 a number.
func resolvePlainScalar(text string) (js.Value, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return js.Null, nil
	case "true", "True", "TRUE":
		return js.Bool(true), nil
	case "false", "False", "FALSE":
		return js.Bool(false), nil
	case ".nan", ".NaN", ".NAN":
		return js.Number(math.NaN()), nil
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return js.Number(math.Inf(1)), nil
	case "-.inf", "-.Inf", "-.INF":
		return js.Number(math.Inf(-1)), nil
	}
	if !coreNumber().MatchString(text) {
		return js.String(text), nil
	}
	switch digits := strings.TrimLeft(text, "+-"); {
	case len(digits) < 2 || digits[0] != '0' || digits[1] < '0' || digits[1] > '9':
		return parseNumber(text)
	case strings.Trim(digits, "01234567") == "":
		return nil, fmt.Errorf("%s is octal in YAML 1.1 and decimal in 1.2: quote it, drop the zero, or write 0o%s", text, digits[1:])
	}
	return nil, fmt.Errorf("%s would lose its leading zero as a number: quote it, or drop the zero", text)
}

// getCloudFormationKey returns the key of the long form of a short tag: Fn::Sub for !Sub.
func getCloudFormationKey(tag string) (key string, ok bool) {
	switch tag {
	case "!Ref", "!Condition":
		return tag[1:], true
	case "!And", "!Base64", "!Cidr", "!Contains", "!EachMemberEquals", "!EachMemberIn", "!Equals", "!FindInMap",
		"!GetAZs", "!GetAtt", "!If", "!ImportValue", "!Join", "!Length", "!Not", "!Or", "!RefAll", "!Select",
		"!Split", "!Sub", "!ToJsonString", "!Transform", "!ValueOf", "!ValueOfAll":
		return "Fn::" + tag[1:], true
	}
	return "", false
}

// parseCloudFormationArgument returns the value of a scalar under a short tag, which is a string.
// That of GetAtt is split at the first dot only, since an attribute's name may have dots.
func parseCloudFormationArgument(key, text string) js.Value {
	if resource, attribute, found := strings.Cut(text, "."); found && key == "Fn::GetAtt" {
		return js.NewArray([]js.Value{js.String(resource), js.String(attribute)})
	}
	return js.String(text)
}
