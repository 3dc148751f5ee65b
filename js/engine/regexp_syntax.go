package engine

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// regExpTokens match at the start of the rest of a pattern.
var regExpTokens = sync.OnceValue(func() (tokens struct{ groupStart, quantifier, unicodeEscape *regexp.Regexp }) {
	tokens.groupStart = regexp.MustCompile(`^\(\?(?:[=!]|<[=!]|<[^>\d-][^>-]*>|[ims]*(?:-[ims]*)?:)`)
	tokens.quantifier = regexp.MustCompile(`^(?:[*+?]|\{\d+(?:,\d*)?\})\??`)
	tokens.unicodeEscape = regexp.MustCompile(`^\\(?:[\^$\\.*+?()\[\]{}|/bBdDsSwWfnrtv]|c[A-Za-z]|0|[1-9]\d*|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|[pP]\{[\w=]+\}|k<[^>]+>)`)
	return tokens
})

// The states of a character class, which tell a `-` of a range from a literal one.
const (
	atClassStart = iota
	beforeAtom
	afterAtom
	afterDash
)

// findRegExpError returns why ECMAScript rejects a pattern that regexp2 accepts, or "". regexp2
// also knows the groups of other dialects, such as `(?i)`, and is lenient under the flag u.
func findRegExpError(pattern string, unicode bool) string {
	inClass, canRepeat := false, false
	var repeatableGroups []bool
	groupCount, maxReference, state := 0, 0, atClassStart
	for length := 0; pattern != ""; pattern = pattern[min(length, len(pattern)):] {
		first, wasRepeatable := pattern[0], canRepeat
		length, canRepeat = 1, true
		isRangeEnd := inClass && state == afterDash
		switch {
		case !inClass || isRangeEnd || first == '^' && state == atClassStart:
			state = beforeAtom
			if !inClass {
				state = atClassStart
			}
		case first == '-' && state == afterAtom:
			state = afterDash
		default:
			state = afterAtom
		}
		switch {
		case first == '\\':
			if length = 2; unicode && (!inClass || !strings.HasPrefix(pattern, `\-`)) {
				if length = len(regExpTokens().unicodeEscape.FindString(pattern)); length == 0 {
					return "Invalid escape"
				}
				number, _ := strconv.Atoi(pattern[1:length])
				isDigitNext := length < len(pattern) && pattern[length] >= '0' && pattern[length] <= '9'
				if maxReference = max(maxReference, number); inClass && (number > 0 || strings.IndexByte("Bk", pattern[1]) >= 0) || pattern[1] == '0' && isDigitNext {
					return "Invalid escape"
				}
				if inClass && strings.IndexByte("dDsSwWpP", pattern[1]) >= 0 && (isRangeEnd || strings.HasPrefix(pattern[length:], "-") && !strings.HasPrefix(pattern[length:], "-]")) {
					return "Invalid character class"
				}
			}
			canRepeat = !strings.HasPrefix(pattern, `\b`) && !strings.HasPrefix(pattern, `\B`)
		case inClass || first == '[':
			inClass = first != ']'
		case first == '(':
			opening := "("
			if strings.HasPrefix(pattern, "(?") {
				if opening = regExpTokens().groupStart.FindString(pattern); opening == "" {
					return "Invalid group"
				}
			}
			isAssertion := strings.ContainsAny(opening, "=!")
			if opening == "(" || strings.HasSuffix(opening, ">") {
				groupCount++
			}
			repeatableGroups = append(repeatableGroups, !isAssertion || !unicode && !strings.Contains(opening, "<"))
			length, canRepeat = len(opening), false
		case first == ')' && len(repeatableGroups) > 0:
			last := len(repeatableGroups) - 1
			canRepeat, repeatableGroups = repeatableGroups[last], repeatableGroups[:last]
		case first == '^', first == '$', first == '|':
			canRepeat = false
		case strings.IndexByte("*+?{}]", first) >= 0:
			quantifier := regExpTokens().quantifier.FindString(pattern)
			if quantifier != "" && !wasRepeatable {
				return "Nothing to repeat"
			} else if quantifier == "" && unicode {
				return "Lone quantifier brackets"
			}
			length, canRepeat = max(len(quantifier), 1), quantifier == ""
		}
	}
	if maxReference > groupCount {
		return "Invalid escape"
	}
	return ""
}
