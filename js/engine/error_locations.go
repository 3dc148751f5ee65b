package engine

import (
	"errors"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// convertError turns an error of goja's into one of ours, located in the source if its stack allows.
func (r *runtime) convertError(err error) error {
	var stack []goja.StackFrame
	switch failure := err.(type) { //nolint:errorlint // a wrapped one is explained already
	case *goja.InterruptedError:
		err, stack = failure.Unwrap(), failure.Stack()
	case *goja.StackOverflowError:
		err, stack = newException("RangeError", "Maximum call stack size exceeded"), failure.Stack()
	case rejection:
		return r.convertError(r.vm.Try(func() { panic(failure.reason) }))
	case *goja.Exception:
		err, stack = r.convertException(failure), failure.Stack()
	}
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	code, at := r.findUserFrame(stack)
	if code == nil {
		return err
	}
	return code.locateProgramError(at.Position(), err)
}

// locateProgramError locates err, given a position in the wrapped text, of which the wrapper has the first line.
func (c *compiledModule) locateProgramError(at file.Position, err error) *Error {
	return c.locateError(max(at.Line-1, 1), at.Column-1, err)
}

// convertModuleError is explain, with m as the default location.
func (r *runtime) convertModuleError(m *module, err error) error {
	located := Error{Path: m.Path, Err: r.convertError(err)}
	if inner, ok := errors.AsType[*Error](located.Err); ok {
		located = *inner
	}
	if r.failedModule != nil {
		located.Loading = r.failedModule.Path
	}
	return &located
}

func (r *runtime) convertException(exception *goja.Exception) error {
	var result error
	// Formatting a value may run its code, which may fail in turn.
	_ = r.runWithTimeout(func() error {
		if result = exception.Unwrap(); result == nil {
			result = &Exception{r.call(r.support.Get("describe"), exception.Value()).String()}
		}
		return nil
	})
	if result == nil {
		return &Exception{"an exception that cannot be formatted"}
	}
	return result
}

// findUserFrame returns the innermost frame in the project, or failing that in a package.
func (r *runtime) findUserFrame(stack []goja.StackFrame) (code *compiledModule, at *goja.StackFrame) {
	for i := range stack {
		m := r.modules[stack[i].SrcName()]
		if m == nil || m.code == nil || stack[i].Position().Line < 2 {
			continue
		}
		if !m.inPackage {
			return m.code, &stack[i]
		}
		if code == nil {
			code, at = m.code, &stack[i]
		}
	}
	return code, at
}

// locateError locates err, given a line from 1 and a byte offset from its start, in the compiled text.
func (c *compiledModule) locateError(line, offset int, err error) *Error {
	located := &Error{Path: c.path, Err: err}
	if c.isTranslated {
		lines := syntax.NewLines(c.text)
		located.Line, located.Column = lines.Position(lines.Offset(line, 1) + offset)
		return located
	}
	code, findOrigin := c.transformWithSourceMap()
	offset += syntax.NewLines(code).Offset(line, 1)
	located.Line, located.Column = findOrigin(len(code) - len(strings.TrimLeft(code[min(offset, len(code)):], " ")))
	return located
}

// transformWithSourceMap returns esbuild's output, and a function that maps its offsets to a line and
// a column of the source, or to zeros. Source maps cost time and memory, so compile makes none.
func (c *compiledModule) transformWithSourceMap() (code string, findOrigin func(offset int) (line, column int)) {
	options := c.getTransformOptions()
	options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	result := api.Transform(c.text, options)
	code = string(result.Code)
	lines := syntax.NewLines(code)
	mapping, err := sourcemap.Parse("", result.Map)
	return code, func(offset int) (line, column int) {
		if line, column = lines.Position(offset); err == nil {
			if _, _, line, column, ok := mapping.Source(line, column-1); ok {
				return line, column + 1
			}
		}
		return 0, 0
	}
}
