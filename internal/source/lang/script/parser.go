package script

import (
	"bytes"
	"reflect"
	"sort"
	"strconv"

	"github.com/go-sourcemap/sourcemap"
	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
)

type parser struct{}

// Lower returns the module for a file's text.
func (parser) Lower(file string, text []byte) (*ir.Module, error) {
	plain, err := stripping.Run(file, text)
	switch {
	case err != nil:
		return nil, err
	case plain.Invalid != nil:
		return nil, plain.Invalid
	case plain.IsTooDeep:
		return nil, ir.ErrTooDeep
	}
	program, code, err := parsePlain(plain.Code)
	if err != nil {
		return nil, err
	}
	l := &lowerer{
		Builder:    ir.NewBuilder(file, Language),
		code:       code,
		lineStarts: lang.LineStarts(code),
		names:      map[*js.Var]string{},
		taken:      map[string]bool{},
	}
	l.lines, _ = sourcemap.Parse("", plain.Map) // a file of nothing but types has no mappings, and no code either
	for _, declared := range program.Declared {
		l.nameOf(declared) // imports and exports name these as they are spelled
	}
	return l.Finish(func() *ir.Node { return l.block(program.List) })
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
	at := int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(l.code).Pointer())
	if at >= 0 && at < len(l.code) {
		l.moveTo(at, len(token))
	}
}

// seek moves the cursor past the next use of a word. All uses of a variable share one token.
func (l *lowerer) seek(word []byte) {
	const maxDistance = 4096
	ahead := l.code[l.cursor:min(l.cursor+maxDistance, len(l.code))]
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
	if l.lines == nil {
		return
	}
	row := sort.SearchInts(l.lineStarts, at+1)
	if _, _, line, _, ok := l.lines.Source(row, at-l.lineStarts[row-1]); ok {
		l.Line = line
	}
}

// nameOf gives each variable of a file a name of its own, so that blocks need no scopes.
func (l *lowerer) nameOf(v *js.Var) string {
	if name, ok := l.names[v]; ok {
		return name
	}
	name := string(v.Data)
	if l.taken[name] {
		name += ir.UniqueSuffix + strconv.Itoa(len(l.names))
	}
	l.names[v] = name
	l.taken[name] = true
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
