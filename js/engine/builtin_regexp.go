package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
)

// A regExpMatcher replaces goja's use of the patterns that it has compiled. goja compares or decodes
// the whole subject for each match, and searches onward for a sticky one, which is quadratic in a loop.
type regExpMatcher struct {
	*runtime
	layout *regExpLayout
	// variants holds the patterns that getVariant has compiled, and nil where goja's own serves.
	variants map[variantKey]*regexp2.Regexp
	// recent holds the last long subjects.
	recent      [4]*subject
	oldestIndex int
	// scratch is the last short subject, and suffix the last that shares the runes of a recent one.
	scratch, suffix subject
}

// A subject is a string decoded for regexp2.
type subject struct {
	text    goja.String
	unicode bool
	runes   []rune
	// offsets holds the UTF-16 index of each rune, and of the end, if a surrogate pair became one rune.
	offsets []int
	// isStable says that no character's case or category depends on the version of Unicode and,
	// under the flag u, that no surrogate is unpaired.
	isStable bool
}

func (s *subject) decode(text goja.String, unicode bool) {
	*s = subject{text: text, unicode: unicode, runes: s.runes[:0], isStable: true}
	for i, length := 0, text.Length(); i < length; i++ {
		unit := rune(text.CharAt(i))
		if unicode && utf16.IsSurrogate(unit) && i+1 < length {
			if joined := utf16.DecodeRune(unit, rune(text.CharAt(i+1))); joined > 0xFFFF {
				unit, i = joined, i+1
			}
		}
		s.runes, s.isStable = append(s.runes, unit), s.isStable && (utf16.IsSurrogate(unit) && !unicode || isStableRune(unit))
	}
	if len(s.runes) < text.Length() {
		s.offsets = make([]int, len(s.runes)+1)
		for i, character := range s.runes {
			s.offsets[i+1] = s.offsets[i] + max(utf16.RuneLen(character), 1)
		}
	}
}

func (m *regExpMatcher) getSubject(text goja.String, unicode bool) *subject {
	const minCachedLength = 128
	if text.Length() < minCachedLength {
		m.scratch.decode(text, unicode)
		return &m.scratch
	}
	for _, s := range m.recent {
		if s != nil && s.unicode == unicode && isSameAllocation(s.text, text) {
			return s
		}
	}
	// A tokenizer matches against what is left of its input.
	for _, s := range m.recent {
		if s != nil && s.unicode == unicode && s.offsets == nil && s.isStable && isSuffix(text, s.text) {
			m.suffix = subject{text: text, unicode: unicode, runes: s.runes[len(s.runes)-text.Length():], isStable: true}
			return &m.suffix
		}
	}
	s := &subject{runes: make([]rune, 0, text.Length())}
	s.decode(text, unicode)
	m.recent[m.oldestIndex], m.oldestIndex = s, (m.oldestIndex+1)%len(m.recent)
	return s
}

type variantKey struct {
	regExpKey
	isAnchored bool
}

var (
	numberedEscape      = regexp.MustCompile(`\\[1-9]`)
	propertyOrSurrogate = regexp.MustCompile(`(?i)\\p\{|\\u\{?d[89a-f]`)
	surrogateEscape     = regexp.MustCompile(`^\\u[dD][89a-fA-F][[:xdigit:]]{2}`)
)

// widenSurrogates puts each surrogate of a pattern without the flag u in a class with a range that no
// UTF-16 unit is in. regexp2 would otherwise copy it into a Go string, where it becomes U+FFFD.
func widenSurrogates(pattern string) string {
	var widened strings.Builder
	for inClass, length := false, 0; pattern != ""; pattern = pattern[length:] {
		// Each range differs, because regexp2 also compares classes as Go strings.
		before, after, unreachable := "", "", string(rune(0x10000+len(pattern)))+"-\U0010FFFD"
		switch length = 1; {
		case pattern[0] == '\\' && !inClass && surrogateEscape.MatchString(pattern):
			length, before, after = len(`\uD800`), "["+unreachable, "]"
		case pattern[0] == '\\':
			length = min(2, len(pattern))
		case !inClass && pattern[0] == '[':
			if inClass, after = true, unreachable; strings.HasPrefix(pattern, "[^") {
				length++
			}
		case pattern[0] == ']':
			inClass = false
		}
		widened.WriteString(before + pattern[:length] + after)
	}
	return widened.String()
}

// getVariant returns the compiled pattern to run. An anchored one matches wherever it starts, and has
// one more group, which participates if the original pattern matched there.
func (m *regExpMatcher) getVariant(state *regExpState) (compiled *regexp2.Regexp, isAnchored bool) {
	key := variantKey{state.regExpKey, state.sticky}
	compiled, known := m.variants[key]
	if !known {
		pattern := key.pattern
		if !key.unicode && strings.Contains(strings.ToLower(pattern), `\ud`) {
			pattern = widenSurrogates(pattern)
		}
		// One more group might change the meaning of a numbered escape.
		if key.isAnchored && !numberedEscape.MatchString(pattern) {
			pattern = "(?:" + pattern + ")()|"
		}
		options := regexp2.ECMAScript
		for option, isSet := range map[regexp2.RegexOptions]bool{
			regexp2.IgnoreCase: key.ignoreCase, regexp2.Multiline: key.multiline, regexp2.Singleline: key.dotAll, regexp2.Unicode: key.unicode,
		} {
			if isSet {
				options |= option
			}
		}
		if pattern != key.pattern {
			compiled = must(regexp2.Compile(pattern, options))
		}
		m.variants[key] = compiled
	}
	if compiled == nil {
		return state.compiled, false
	}
	return compiled, key.isAnchored && strings.HasSuffix(compiled.String(), ")()|")
}

// findMatch returns the start and end of each group, -1 for one that did not participate, or nil for no match.
func (m *regExpMatcher) findMatch(state *regExpState, s *subject, start int) (bounds []int) {
	if !s.isStable && (state.ignoreCase || state.unicode && propertyOrSurrogate.MatchString(state.pattern)) {
		m.refuseInexact("matching /" + state.pattern + "/ against an unpaired surrogate, or a character added to Unicode after version 15")
	}
	if s.offsets != nil {
		index, exact := slices.BinarySearch(s.offsets, start)
		if start = index; !exact {
			start--
		}
	}
	compiled, isAnchored := m.getVariant(state)
	panicOnError(compiled.FindRunesMatches(s.runes, start, func(match regexp2.MatchView) bool {
		groupCount := match.GroupCount()
		if isAnchored {
			groupCount--
		}
		index, _, _ := match.GroupRange(0)
		if _, _, matched := match.GroupRange(groupCount); isAnchored && !matched || state.sticky && index != start {
			return false
		}
		bounds = make([]int, 0, 2*groupCount)
		for i := range groupCount {
			switch index, length, participates := match.GroupRange(i); {
			case !participates:
				bounds = append(bounds, -1, -1)
			case s.offsets != nil:
				bounds = append(bounds, s.offsets[index], s.offsets[index+length])
			default:
				bounds = append(bounds, index, index+length)
			}
		}
		return false
	}))
	return bounds
}

// execute is RegExpBuiltinExec, up to the construction of its result.
func (m *regExpMatcher) execute(object *goja.Object, state *regExpState, text goja.String) (bounds []int) {
	start := max(object.Get("lastIndex").ToInteger(), 0)
	if !state.global && !state.sticky {
		return m.findMatch(state, m.getSubject(text, state.unicode), 0)
	}
	end := 0
	if start <= int64(text.Length()) {
		if bounds = m.findMatch(state, m.getSubject(text, state.unicode), int(start)); bounds != nil {
			end = bounds[1]
		}
	}
	panicOnError(object.Set("lastIndex", end))
	return bounds
}

func appendCaptures(captures []goja.Value, text goja.String, bounds []int) []goja.Value {
	for i := 0; i < len(bounds); i += 2 {
		if bounds[i] < 0 {
			captures = append(captures, goja.Undefined())
		} else {
			captures = append(captures, text.Substring(bounds[i], bounds[i+1]))
		}
	}
	return captures
}

func (m *regExpMatcher) newMatchResult(state *regExpState, text goja.String, bounds []int) goja.Value {
	captures := appendCaptures(make([]goja.Value, 0, len(bounds)/2), text, bounds)
	result, groups := m.newGojaArray(captures), goja.Undefined()
	for i := 1; i < len(captures); i++ {
		if name := state.compiled.GroupNameFromNumber(i); name != "" {
			if goja.IsUndefined(groups) {
				groups = m.vm.CreateObject(nil)
			}
			// Alternatives may repeat a name.
			if object := groups.(*goja.Object); bounds[2*i] >= 0 || object.Get(name) == nil {
				panicOnError(object.Set(name, captures[i]))
			}
		}
	}
	panicOnError(result.Set("index", bounds[0]))
	panicOnError(result.Set("input", text))
	panicOnError(result.Set("groups", groups))
	return result
}

// split is RegExp.prototype[Symbol.split], by searching where the standard tries each index.
func (m *regExpMatcher) split(state *regExpState, text goja.String, limit goja.Value) goja.Value {
	maxCount := int64(1<<32 - 1)
	if !goja.IsUndefined(limit) {
		var unsigned uint32
		panicOnError(m.vm.ExportTo(limit.ToNumber(), &unsigned))
		maxCount = int64(unsigned)
	}
	state.sticky = false
	s, length := m.getSubject(text, state.unicode), text.Length()
	if length == 0 && m.findMatch(state, s, 0) != nil {
		return m.newGojaArray(nil)
	}
	var parts []goja.Value
	partStart := 0
	for start := 0; start < length && int64(len(parts)) < maxCount; {
		bounds := m.findMatch(state, s, start)
		if bounds == nil || bounds[0] == length {
			break
		}
		if bounds[1] > partStart {
			parts = appendCaptures(append(parts, text.Substring(partStart, bounds[0])), text, bounds[2:])
			partStart, start = bounds[1], bounds[1]
		} else if start++; s.offsets != nil {
			index, _ := slices.BinarySearch(s.offsets, start)
			start = s.offsets[index]
		}
	}
	parts = append(parts, text.Substring(partStart, length))
	return m.newGojaArray(parts[:min(int64(len(parts)), maxCount)])
}

// escapeSource is EscapeRegExpPattern, with V8's choice of escapes.
func escapeSource(source goja.String) goja.String {
	var escaped goja.StringBuilder
	inClass, afterBackslash := false, false
	for i := range source.Length() {
		unit := source.CharAt(i)
		lineBreak := ""
		switch unit {
		case '\n':
			lineBreak = "n"
		case '\r':
			lineBreak = "r"
		case '\u2028', '\u2029':
			lineBreak = fmt.Sprintf("u%x", unit)
		}
		if !afterBackslash {
			if lineBreak != "" || unit == '/' && !inClass {
				escaped.WriteRune('\\')
			}
			inClass = unit == '[' || inClass && unit != ']'
		}
		if afterBackslash = unit == '\\' && !afterBackslash; lineBreak != "" {
			escaped.WriteUTF8String(lineBreak)
		} else {
			escaped.WriteSubstring(source, i, i+1)
		}
	}
	if source.Length() == 0 {
		escaped.WriteUTF8String("(?:)")
	}
	return escaped.String()
}

// installRegExp replaces `exec`, which makes goja's other methods call it, and checks new patterns.
func (r *runtime) installRegExp() {
	m := &regExpMatcher{runtime: r, variants: map[variantKey]*regexp2.Regexp{}}
	var prototype *goja.Object
	var exec goja.Value
	// override handles a method's calls on a RegExp. One with usesExec is left to goja if `exec` was replaced.
	override := func(key any, usesExec bool, method func(call goja.FunctionCall, state *regExpState, text goja.String) goja.Value) {
		r.overrideMethod(prototype, key, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			state, isRegExp := m.getRegExpState(call.This)
			if !isRegExp || usesExec && call.This.(*goja.Object).Get("exec") != exec {
				return original(call)
			}
			return method(call, &state, r.toString(call.Argument(0)))
		})
	}
	constructor := r.overrideConstructor("RegExp", func(call goja.ConstructorCall, construct constructFunction) *goja.Object {
		flags := call.Argument(1)
		if goja.IsString(flags) && strings.ContainsAny(flags.String(), "dv") {
			r.refuseInexact("a regular expression with the flag d or v")
		}
		if goja.IsString(flags) && strings.Count(flags.String(), "u") > 1 {
			panic(r.newBuiltinError("SyntaxError", "Invalid flags supplied to RegExp constructor"))
		}
		if _, isRegExp := m.getRegExpState(call.Argument(0)); isRegExp && call.NewTarget == nil && goja.IsUndefined(flags) {
			return call.Argument(0).(*goja.Object)
		}
		object := construct(call.Arguments...)
		state, _ := m.getRegExpState(object)
		if message := findRegExpError(state.pattern, state.unicode); message != "" {
			panic(r.newBuiltinError("SyntaxError", "Invalid regular expression: /"+state.pattern+"/: "+message))
		}
		if call.NewTarget != nil {
			panicOnError(object.SetPrototype(call.NewTarget.Get("prototype").ToObject(r.vm))) // goja ignores a subclass when it copies a RegExp
		}
		return object
	})
	prototype = constructor.Get("prototype").(*goja.Object)
	override("exec", false, func(call goja.FunctionCall, state *regExpState, text goja.String) goja.Value {
		if bounds := m.execute(call.This.(*goja.Object), state, text); bounds != nil {
			return m.newMatchResult(state, text, bounds)
		}
		return goja.Null()
	})
	exec = prototype.Get("exec")
	override("test", true, func(call goja.FunctionCall, state *regExpState, text goja.String) goja.Value {
		return r.vm.ToValue(m.execute(call.This.(*goja.Object), state, text) != nil)
	})
	override(goja.SymSplit, true, func(call goja.FunctionCall, state *regExpState, text goja.String) goja.Value {
		return m.split(state, text, call.Argument(1))
	})
	r.defineGetter(prototype, "source", func(call goja.FunctionCall) goja.Value {
		if state, isRegExp := m.getRegExpState(call.This); isRegExp {
			return escapeSource(state.source)
		} else if call.This != prototype {
			panic(r.vm.NewTypeError("RegExp.prototype.source getter called on an object that is not a RegExp"))
		}
		return r.vm.ToValue("(?:)")
	})
	for _, flag := range []string{"hasIndices", "unicodeSets"} {
		r.defineGetter(prototype, flag, func(goja.FunctionCall) goja.Value { return r.vm.ToValue(false) })
	}
	refuseLegacy := r.newFunction(func(goja.FunctionCall) goja.Value {
		r.refuseInexact("RegExp.$1 or another static property of the last match")
		return nil
	})
	for name := range strings.FieldsSeq("$1 $2 $3 $4 $5 $6 $7 $8 $9 $& $' $` $+ $_ input lastMatch lastParen leftContext rightContext") {
		panicOnError(constructor.DefineAccessorProperty(name, refuseLegacy, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}
