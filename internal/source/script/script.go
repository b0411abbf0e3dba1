// Package script lowers JavaScript and TypeScript to the intermediate form. esbuild strips the types, and its
// source map leads back to the lines that were written.
package script

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"reflect"
	"sort"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

const compilerOptions = `{"compilerOptions": {"experimentalDecorators": true, "useDefineForClassFields": false}}`

// Lower returns the module for a file's text.
func Lower(file string, text []byte) (*ir.Module, error) {
	loader := api.LoaderTSX
	if extension := path.Ext(file); extension == ".ts" || extension == ".mts" || extension == ".cts" {
		loader = api.LoaderTS
	}
	plain := api.Transform(string(text), api.TransformOptions{
		Loader: loader, Target: api.ES2022, TsconfigRaw: compilerOptions, LegalComments: api.LegalCommentsNone, LogLevel: api.LogLevelSilent,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	})
	if len(plain.Errors) > 0 {
		return nil, fmt.Errorf("it is not valid JavaScript or TypeScript at line %d", cmp.Or(plain.Errors[0].Location, &api.Location{Line: 1}).Line)
	}
	input := parse.NewInputBytes(plain.Code)
	tree, err := js.Parse(input, js.Options{})
	if err != nil {
		return nil, fmt.Errorf("it uses syntax that cannot be read: %.80s", bytes.SplitN([]byte(err.Error()), []byte(" on line"), 2)[0])
	}
	l := &lowerer{
		Builder: ir.Builder{Module: &ir.Module{Path: file, Language: ir.Script}, Line: 1},
		code:    input.Bytes(), names: map[*js.Var]string{}, taken: map[string]bool{}, lineStarts: []int{0},
	}
	l.lines, _ = sourcemap.Parse("", plain.Map) // a file of nothing but types has no mappings, and no code either
	for at, c := range l.code {
		if c == '\n' {
			l.lineStarts = append(l.lineStarts, at+1)
		}
	}
	for _, declared := range tree.Declared {
		l.nameOf(declared) // imports and exports name these as they are spelled
	}
	l.Module.Body = l.Function("", func(f *ir.Function) { f.Body = l.block(tree.List) }).Func
	return l.Module, l.Err
}

type lowerer struct {
	ir.Builder
	code       []byte
	lineStarts []int
	lines      *sourcemap.Consumer
	// cursor is how far into code the lowering has come. The tree has no positions, so it is visited in the order written.
	cursor int
	names  map[*js.Var]string
	taken  map[string]bool
}

// reach moves the cursor past a token that is a slice of the code.
func (l *lowerer) reach(token []byte) {
	if at := int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(l.code).Pointer()); at >= 0 && at < len(l.code) {
		l.moveTo(at, len(token))
	}
}

// seek moves the cursor past the next use of a word. All uses of a variable share one token.
func (l *lowerer) seek(word []byte) {
	const farthest = 4096
	ahead := l.code[l.cursor:min(l.cursor+farthest, len(l.code))]
	for from := 0; ; from++ {
		found := bytes.Index(ahead[from:], word)
		if found < 0 {
			return
		}
		from += found
		if !js.IsIdentifierEnd(ahead[:from]) && !js.IsIdentifierContinue(ahead[from+len(word):]) {
			l.moveTo(l.cursor+from, len(word))
			return
		}
	}
}

func (l *lowerer) moveTo(at, length int) {
	l.cursor = min(at+length, len(l.code))
	if row := sort.SearchInts(l.lineStarts, at+1); l.lines != nil {
		if _, _, line, _, ok := l.lines.Source(row, at-l.lineStarts[row-1]); ok {
			l.Line = line
		}
	}
}

// nameOf gives each variable of a file a name of its own, so that blocks need no scopes.
func (l *lowerer) nameOf(v *js.Var) string {
	if name, ok := l.names[v]; ok {
		return name
	}
	name := string(v.Data)
	if l.taken[name] {
		name += "#" + strconv.Itoa(len(l.names))
	}
	l.names[v], l.taken[name] = name, true
	return name
}

func (l *lowerer) variable(v *js.Var) *ir.Node {
	for v.Link != nil {
		v = v.Link
	}
	l.seek(v.Data)
	switch name := string(v.Data); {
	case v.Decl != js.NoDecl:
		return l.Named(ir.Name, l.nameOf(v))
	case name == "undefined":
		return l.Node(ir.Nothing)
	default:
		// The parser declares neither imports nor what CommonJS provides.
		return l.Named(ir.Name, name)
	}
}
