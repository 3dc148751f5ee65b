package solver

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// matchPattern reports whether the regular expression matches all of the text.
func (x *execution) matchPattern(pattern, text string) (bool, error) {
	const maxCachedPatterns = 1000
	re := x.patterns[pattern]
	if re == nil {
		var err error
		if re, err = compilePattern(pattern); err != nil {
			return false, err
		}
		if len(x.patterns) == maxCachedPatterns {
			clear(x.patterns)
		}
		x.patterns[pattern] = re
	}
	return re.MatchString(convertBytesToRunes(text)), nil
}

func compilePattern(pattern string) (*regexp.Regexp, error) {
	// On its own first, since "a)(b" would be valid between the parentheses.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, fmt.Errorf("match cannot use this pattern: %w", err)
	}
	// Soufflé's patterns are ECMAScript's. Only what means the same in RE2 is let through.
	var translated strings.Builder
	inClass := false
	for rest := pattern; rest != ""; {
		token, next := rest[:1], rest[1:min(2, len(rest))]
		isIncompatible := false
		switch {
		case token == `\`:
			token, isIncompatible = token+next, strings.ContainsAny(next, "AzQpPCa01234567")
		case inClass && token == "[" && next == ":" && strings.Contains(rest, ":]"):
			token = rest[:strings.Index(rest, ":]")+2]
		case inClass:
			inClass = token != "]"
		case token == "[":
			inClass, isIncompatible = true, next == "]" || strings.HasPrefix(rest, "[^]")
		case token == "(":
			isIncompatible = next == "?" && !strings.HasPrefix(rest, "(?:")
		case token == "{":
			isIncompatible = !strings.ContainsAny(next, "0123456789")
		}
		if isIncompatible {
			return nil, fmt.Errorf("match cannot use this pattern: Soufflé reads %.3q in another way", rest)
		}
		if rest = rest[len(token):]; token == "." && !inClass {
			token = `[^\n\r]`
		}
		translated.WriteString(token)
	}
	return regexp.Compile(`\A(?:` + convertBytesToRunes(translated.String()) + `)\z`)
}

// convertBytesToRunes makes each byte a character, so that patterns match bytes.
func convertBytesToRunes(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			runes := make([]rune, len(text))
			for i := range runes {
				runes[i] = rune(text[i])
			}
			return string(runes)
		}
	}
	return text
}
