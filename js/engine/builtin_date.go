package engine

import (
	"math"
	"regexp"
	"sync"
	"time"

	"github.com/dop251/goja"
)

var lodashPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|/)node_modules/lodash(-es|\.\w+)?/`) })

// installDate gives dates V8's parser, and refuses what depends on a time zone other than UTC.
func (r *runtime) installDate() {
	dateUTC := exportNativeFunction(r.vm.Get("Date").(*goja.Object).Get("UTC"))
	constructor := r.overrideConstructor("Date", func(call goja.ConstructorCall, construct constructFunction) *goja.Object {
		switch first := call.Argument(0); {
		case call.NewTarget == nil:
			r.refuseInexact("`Date()` without `new`")
		case len(call.Arguments) > 1:
			return construct(r.vm.ToValue(r.convertLocalTime(callNative(dateUTC, call.Arguments...).ToFloat())))
		case len(call.Arguments) == 1 && !goja.IsNumber(first) && getInternalType(first) != "dateObject":
			return construct(r.callBuiltin("date", "toTimeValue", first))
		}
		return construct(call.Arguments...)
	})
	r.delegateMethods(constructor, "parse", "date")
	// lodash calls Date.now without a receiver only to count a function's calls per 16 ms, after which it
	// skips a cache. It does so as it loads. With NaN it never skips, as on a slow machine.
	r.overrideMethod(constructor, "now", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		if !r.options.Allow.Clock && goja.IsUndefined(call.This) {
			if caller, _ := r.findCaller(); lodashPath().MatchString(caller) {
				return goja.NaN()
			}
		}
		return original(call)
	})
	prototype := r.getPrototype("Date")
	r.guardMethods(prototype, "toLocaleString toLocaleDateString toLocaleTimeString", r.refuseMethod)
	r.guardMethods(prototype, "getDay getTimezoneOffset getYear setYear getFullYear setFullYear getMonth setMonth getDate setDate"+
		" getHours setHours getMinutes setMinutes getSeconds setSeconds", func(string, goja.FunctionCall) { r.checkTimeZone() })
	// goja pads a year outside 0 to 9999 in another way, and has only the abbreviation of a zone.
	getTime := exportNativeFunction(prototype.Get("getTime"))
	const dateLayout, timeLayout = "Mon Jan 02 2006", "15:04:05 GMT+0000 (Coordinated Universal Time)"
	for name, layout := range map[string]string{"toString": dateLayout + " " + timeLayout, "toTimeString": timeLayout, "toDateString": dateLayout, "toUTCString": ""} {
		r.overrideMethod(prototype, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			milliseconds := getTime(call)
			if goja.IsNaN(milliseconds) {
				return original(call)
			}
			date := time.UnixMilli(milliseconds.ToInteger())
			if zone, _ := date.Zone(); date.UTC().Year() < 1 || layout != "" && layout != dateLayout && (zone != "UTC" || !isUTC(time.Local)) {
				r.refuseMethod(name, call)
			}
			if layout == "" {
				return original(call)
			}
			r.checkTimeZone()
			return r.vm.ToValue(date.Format(layout))
		})
	}
}

func (r *runtime) checkTimeZone() {
	if !r.options.Allow.Clock && !isUTC(time.Local) {
		r.denyAccess("to read the time zone; grant it with --allow clock, or set TZ=UTC")
	}
}

// convertLocalTime is ECMAScript's UTC(t): a local time that is skipped or repeated has the earlier offset.
func (r *runtime) convertLocalTime(milliseconds float64) float64 {
	if math.IsNaN(milliseconds) {
		return milliseconds
	}
	r.checkTimeZone()
	getOffset := func(at float64) float64 {
		_, seconds := time.UnixMilli(int64(at)).Zone()
		return float64(seconds * 1000)
	}
	const day = 24 * 60 * 60 * 1000
	before, after := getOffset(milliseconds-day), getOffset(milliseconds+day)
	if getOffset(milliseconds-before) != before && getOffset(milliseconds-after) == after {
		return milliseconds - after
	}
	return milliseconds - before
}

// isUTC reports whether zone has never had another offset, so that local time is the same anywhere.
func isUTC(zone *time.Location) bool {
	epoch := time.Unix(0, 0).In(zone)
	_, offset := epoch.Zone()
	start, end := epoch.ZoneBounds()
	return offset == 0 && start.IsZero() && end.IsZero()
}
