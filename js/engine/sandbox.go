package engine

import (
	"embed"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	goruntime "runtime"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// builtin holds the JavaScript that stands in for Node. Each file is the body of a function of
// `host`, which returns the file's exports.
//
//go:embed builtin/*.js
var builtin embed.FS

// nodeModules are those that need no `node:` before them, each between spaces.
const nodeModules = " assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram" +
	" diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os" +
	" path path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream" +
	" stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty" +
	" url util util/types v8 vm wasi worker_threads zlib "

// stubbedPackages are packages that need the clock, files or processes just to load, and take seconds to.
// A project's own lint rules import them, and no value needs them, so they get stubs.
const stubbedPackages = " typescript esbuild tsx "

func (r *runtime) newCompilerStub(name string) goja.Value {
	return r.call(r.support.Get("partial"), r.vm.ToValue(name), r.vm.NewObject(), r.vm.ToValue("what this package needs"))
}

// NodeModuleName returns the name of the module of Node's that specifier stands for, if any.
func NodeModuleName(specifier string) (string, bool) {
	name, prefixed := strings.CutPrefix(specifier, "node:")
	return name, containsMember(nodeModules, name) || prefixed && containsMember(" sea sqlite test test/reporters ", name)
}

func (r *runtime) getNodeModule(name string) goja.Value {
	return r.call(r.support.Get("nodeModule"), r.vm.ToValue(name))
}

// sandbox is the state of the runtime's built-ins.
type sandbox struct {
	engineText
	errorTracker
	layout storageLayout
	// host is the argument of each file of builtin/, and loadedBuiltins holds their exports.
	host           *goja.Object
	loadedBuiltins map[string]goja.Value
	// originalConstructors are goja's own, by name.
	originalConstructors map[string]*goja.Object
	// skippedTime is how far timers have moved the clock ahead.
	skippedTime time.Duration
}

func (r *runtime) loadBuiltin(name string) goja.Value {
	if r.loadedBuiltins[name] == nil {
		r.loadedBuiltins[name] = r.call(must(r.vm.RunProgram(r.options.Cache.getBuiltinProgram(name))), r.host)
	}
	return r.loadedBuiltins[name]
}

// installSandbox gives the runtime Node's globals, or refusals instead.
func (r *runtime) installSandbox() {
	r.sandbox = sandbox{host: r.vm.NewObject(), loadedBuiltins: map[string]goja.Value{}, originalConstructors: map[string]*goja.Object{}}
	r.vm.SetTimeSource(func() time.Time {
		if !r.options.Allow.Clock {
			r.denyAccess("to read the clock; grant it with --allow clock")
		}
		return time.Now().Add(r.skippedTime)
	})
	r.vm.SetRandSource(func() float64 {
		if !r.options.Allow.Random {
			r.denyAccess("randomness; grant it with --allow random")
		}
		return rand.Float64()
	})
	for name, member := range map[string]any{
		"load":           r.loadBuiltin,
		"deny":           r.denyAccess,
		"inexact":        r.refuseInexact,
		"notData":        func() { r.abort(js.ErrNotData) },
		"exit":           func(message string) { r.abort(&Exception{message}) },
		"log":            func(text string) { _, _ = io.WriteString(r.options.Console, removeMarkers(text)) },
		"env":            r.readEnvironment,
		"loadingPackage": func() bool { m := r.running.Load(); return m != nil && m.inPackage },
		"loaderFor":      func(file string) *goja.Object { return r.newLoaderForPath(r.files.relative(file)) },
		"isNodeModule":   func(name string) bool { _, ok := NodeModuleName(name); return ok },
		"isProxy":        r.isVisibleProxy,
		"entityMarkers":  append([]string{}, r.options.EntityMarkers...), // a nil slice would be null
		"platform":       strings.Replace(goruntime.GOOS, "windows", "win32", 1),
		"architecture":   strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(goruntime.GOARCH),
		"power":          r.power,
		"encode":         r.encode,
		"decode":         decode,
		"digest":         r.digest,
		"parseURL":       parseURL,

		"compareInEnglish":    compareInEnglish,
		"isAsyncGenerator":    isLoweredAsyncGenerator,
		"isCollated":          isCollated,
		"isCalledByPackage":   r.isCalledByPackage,
		"newBuiltinError":     r.newBuiltinError,
		"setReporting":        r.setReporting,
		"removeMarkers":       removeMarkers,
		"getInternalType":     getInternalType,
		"setSkippedTime":      func(milliseconds float64) { r.skippedTime = time.Duration(milliseconds * float64(time.Millisecond)) },
		"convertLocalTime":    r.convertLocalTime,
		"accessFile":          r.accessFile,
		"getWorkingDirectory": r.getWorkingDirectory,
	} {
		panicOnError(r.host.Set(name, member))
	}
	r.support = r.loadBuiltin("support").(*goja.Object)
	r.installGlobals()
}

// isVisibleProxy reports whether v is a proxy under Node too, as a module's namespace is not.
func (r *runtime) isVisibleProxy(v goja.Value) bool {
	object, isObject := v.(*goja.Object)
	return isObject && isProxy(object) && !r.callBuiltin("modules", "isNamespace", v).ToBoolean()
}

func (r *runtime) denyAccess(what string) { r.abort(fmt.Errorf("%w %s", ErrDenied, what)) }

// readEnvironment returns process.env[name]. Libraries test for variables such as DEBUG, so an installed
// package needs no grant to find a variable unset: that is Node's answer, and reveals no value.
func (r *runtime) readEnvironment(name string) goja.Value {
	value, granted := r.options.Env[name]
	if !granted {
		caller, inPackage := r.findCaller()
		isInstalled := isInPackage(caller) || inPackage && (r.options.IsPackage == nil || !r.options.IsPackage(caller))
		if _, isSet := os.LookupEnv(name); !isInstalled || isSet && name != "NODE_OPTIONS" { // the reference run has no options
			r.denyAccess(fmt.Sprintf("to read the environment variable %s; grant it with --env %[1]s", name))
		}
	}
	if value == nil {
		return goja.Undefined()
	}
	return r.vm.ToValue(*value)
}
