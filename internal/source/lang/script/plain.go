package script

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/host/worker"
)

const (
	compilerOptions = `{"compilerOptions": {"experimentalDecorators": true, "useDefineForClassFields": false}}`
	// maxUntriedBytes is the most plain code that is parsed without a trial. The time grows with the square of its variables.
	maxUntriedBytes = 256 << 10
)

// SyntaxError reports text that is not the language at all, as against code that is past a limit.
type SyntaxError struct{ Line int }

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("it is not valid JavaScript or TypeScript at line %d", e.Line)
}

// plainCode is JavaScript without types and with its source map, or the reason why there is none.
type plainCode struct {
	Code, Map []byte
	Invalid   *SyntaxError
	IsTooDeep bool
}

// stripping runs apart, since TypeScript cannot be parsed without backtracking.
var stripping = worker.New(Language.Name, stripTypes)

func init() { stripping.ServeIfAsked() }

func stripTypes(file string, text []byte) plainCode {
	const maxGrowth = 16
	plain := transform(file, string(text))
	switch {
	case len(plain.Errors) > 0:
		line := 1
		if location := plain.Errors[0].Location; location != nil {
			line = location.Line
		}
		return plainCode{Invalid: &SyntaxError{Line: line}}
	case len(plain.Code) <= maxUntriedBytes:
	case len(plain.Code) > maxGrowth*len(text): // by its indentation
		return plainCode{IsTooDeep: true}
	default:
		_, _, _ = parsePlain(plain.Code) // only its cost matters here
	}
	return plainCode{Code: plain.Code, Map: plain.Map}
}

// transform returns the first attempt unless a later one succeeds. JavaScript is tried as TypeScript first, for its decorators.
func transform(file, text string) (first api.TransformResult) {
	loaders := []api.Loader{api.LoaderTSX, api.LoaderJSX}
	if slices.Contains([]string{".ts", ".mts", ".cts"}, strings.ToLower(path.Ext(file))) {
		loaders = []api.Loader{api.LoaderTS, api.LoaderTSX}
	}
	for i, loader := range loaders {
		result := api.Transform(text, api.TransformOptions{
			Loader:         loader,
			Target:         api.ES2022,
			TsconfigRaw:    compilerOptions,
			LegalComments:  api.LegalCommentsNone,
			LogLevel:       api.LogLevelSilent,
			Sourcemap:      api.SourceMapExternal,
			SourcesContent: api.SourcesContentExclude,
		})
		if len(result.Errors) == 0 {
			return result
		}
		if i == 0 {
			first = result
		}
	}
	return first
}

// parsePlain returns a program, and the code that its tokens are slices of.
func parsePlain(code []byte) (*js.AST, []byte, error) {
	input := parse.NewInputBytes(code)
	program, err := js.Parse(input, js.Options{})
	if err == nil {
		return program, input.Bytes(), nil
	}
	// CommonJS is the body of a function, so it may return. A module cannot be parsed that way, since it imports.
	if bytes.HasPrefix(code, []byte("#!")) {
		copy(code, "//") // a body has no shebang
	}
	input = parse.NewInputBytes(code)
	if body, bodyErr := js.Parse(input, js.Options{Inline: true}); bodyErr == nil {
		return body, input.Bytes(), nil
	}
	reason, _, _ := strings.Cut(err.Error(), " on line") // that line is not the one that was written
	return nil, nil, fmt.Errorf("it uses syntax that cannot be read: %.80s", reason)
}
