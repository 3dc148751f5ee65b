package syntax

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A regexpChecker finds the errors that an engine reports on loading a regular expression. It
// lets pass what it cannot be sure of: the names of Unicode properties. Without flag u or v,
// the lenient grammar of the standard's Annex B applies.
type regexpChecker struct {
	rest         string // what is left of the pattern
	unicode      bool   // flag u or v
	sets         bool   // flag v
	errorMessage string

	openGroups       []regexpGroup // the whole pattern, and the groups around this position
	classDepth       int
	captureCount     int            // so far
	names            map[string]int // the latest position of each group name
	references       []string       // the name after each \k, or "" for none
	maxBackReference int            // the highest back reference
}

// A regexpGroup has positions that are lengths of the rest, and so fall as the pattern goes on.
type regexpGroup struct {
	start, lastBar int
	repeatable     bool
}

// checkRegExp says what is wrong with a regular expression literal, or returns "".
func checkRegExp(literal string) string {
	end := strings.LastIndexByte(literal, '/')
	flags := literal[end+1:]
	if !areDistinctAmong(flags, "dgimsuvy") || strings.Contains(flags, "u") && strings.Contains(flags, "v") {
		return "the flags " + quote(flags) + " are unknown, repeated or in conflict"
	}
	c := regexpChecker{rest: literal[1:end], unicode: strings.ContainsAny(flags, "uv"), sets: strings.Contains(flags, "v")}
	c.openGroups = append(c.openGroups, regexpGroup{start: len(literal), lastBar: len(literal)})
	for repeatable := false; c.rest != ""; {
		repeatable = c.readTerm(repeatable)
	}
	c.fail(len(c.openGroups) > 1, "a group is never closed")
	c.fail(c.unicode && c.maxBackReference > c.captureCount, "a back reference has no group")
	for _, name := range c.references {
		_, found := c.names[name]
		c.fail(!found && (c.unicode || c.names != nil), `\k must name a group`)
	}
	return c.errorMessage
}

func areDistinctAmong(flags, known string) bool {
	for i, flag := range flags {
		if !strings.ContainsRune(known, flag) || strings.ContainsRune(flags[:i], flag) {
			return false
		}
	}
	return true
}

// fail records the first error.
func (c *regexpChecker) fail(when bool, errorMessage string) {
	if when && c.errorMessage == "" {
		c.errorMessage = errorMessage
	}
}

func (c *regexpChecker) accept(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *regexpChecker) readCharacter() rune {
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	return r
}

// readRun reads the longest run of the bytes in set.
func (c *regexpChecker) readRun(set string) string {
	before := c.rest
	c.rest = strings.TrimLeft(before, set)
	return before[:len(before)-len(c.rest)]
}

// readTerm reads one piece of the pattern, and reports whether a quantifier may follow it.
func (c *regexpChecker) readTerm(afterRepeatable bool) (repeatable bool) {
	if strings.HasPrefix(c.rest, `\`) {
		return c.readAtomEscape()
	}
	r := c.readCharacter()
	switch {
	case r == '*' || r == '+' || r == '?' || r == '{' && c.readQuantifierBounds():
		c.fail(!afterRepeatable, "a quantifier has nothing to repeat")
		c.accept("?")
		return false
	case r == '{' || r == '}' || r == ']':
		c.fail(c.unicode, quote(string(r))+" needs a backslash")
	case r == '(':
		c.readGroup()
	case r == ')' && len(c.openGroups) > 1:
		closed := c.openGroups[len(c.openGroups)-1]
		c.openGroups = c.openGroups[:len(c.openGroups)-1]
		return closed.repeatable
	case r == ')':
		c.fail(true, "`)` closes no group")
	case r == '|':
		c.openGroups[len(c.openGroups)-1].lastBar = len(c.rest)
	case r == '[':
		c.readClass()
	}
	return r != '(' && r != '|' && r != '^' && r != '$'
}

// readQuantifierBounds reads the rest of {n}, {n,} or {n,m}, if it is there.
func (c *regexpChecker) readQuantifierBounds() bool {
	before := c.rest
	least, most := c.readRun(decimalDigits), ""
	if c.accept(",") {
		most = c.readRun(decimalDigits)
	}
	if least == "" || !c.accept("}") {
		c.rest = before
		return false
	}
	c.fail(most != "" && parseSaturating(least) > parseSaturating(most), "a quantifier's numbers are out of order")
	return true
}

func parseSaturating(digits string) int {
	value, _ := strconv.ParseInt(digits, 10, 32) // too many digits give the largest value
	return int(value)
}

// readGroup reads what follows a `(`.
func (c *regexpChecker) readGroup() {
	group := regexpGroup{start: len(c.rest), lastBar: len(c.rest), repeatable: true}
	switch {
	case !c.accept("?"):
		c.captureCount++
	case c.accept("=") || c.accept("!"):
		group.repeatable = !c.unicode
	case c.accept("<=") || c.accept("<!"):
		group.repeatable = false
	case strings.HasPrefix(c.rest, "<"):
		c.captureCount++
		c.declare(c.readGroupName())
	default:
		modifiers := c.readRun("ims-")
		c.fail(!c.accept(":") || modifiers == "-" || !areDistinctAmong(modifiers, "ims-"), "`(?` begins no known kind of group")
	}
	c.openGroups = append(c.openGroups, group)
}

// readGroupName reads <name>, or returns "" if that is not there.
func (c *regexpChecker) readGroupName() string {
	before := c.rest
	var name strings.Builder
	for allowed, more := startsName, c.accept("<"); more; allowed = continuesName {
		if c.accept(">") {
			return name.String()
		}
		r, ok := c.readCodePointEscape(true)
		if !ok {
			r = c.readCharacter()
		}
		name.WriteRune(r)
		more = allowed(r)
	}
	c.rest = before
	return ""
}

// declare records a group's name, which may recur only in another alternative.
func (c *regexpChecker) declare(name string) {
	c.fail(name == "", "a group's name is not valid")
	if earlier, found := c.names[name]; found {
		shared := sort.Search(len(c.openGroups), func(i int) bool { return c.openGroups[i].start < earlier }) - 1
		c.fail(c.openGroups[shared].lastBar >= earlier, "two groups are named "+quote(name))
	}
	if c.names == nil {
		c.names = map[string]int{}
	}
	c.names[name] = len(c.rest) + 1
}

// readAtomEscape reads an escape outside a class.
func (c *regexpChecker) readAtomEscape() (repeatable bool) {
	switch {
	case c.accept(`\b`) || c.accept(`\B`):
		return false
	case c.accept(`\k`):
		c.references = append(c.references, c.readGroupName())
	case len(c.rest) > 1 && isDigit(c.rest[1]) && c.rest[1] != '0':
		c.readCharacter()
		c.maxBackReference = max(c.maxBackReference, parseSaturating(c.readRun(decimalDigits)))
	default:
		c.readCharacterEscape(false)
	}
	return true
}
