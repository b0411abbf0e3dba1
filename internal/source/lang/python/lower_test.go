package python

import (
	"slices"
	"testing"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// calls returns the name and the line of each call of a plain name.
func calls(n *ir.Node) (found []ir.Node) {
	if n.Op == ir.Call && n.Args[0].Op == ir.Name {
		found = append(found, ir.Node{Text: n.Args[0].Text, Line: n.Line})
	}
	children := n.Args
	if n.Func != nil {
		children = append(slices.Clip(children), n.Func.Body)
	}
	for _, child := range children {
		found = append(found, calls(child)...)
	}
	return found
}

func TestNoSyntaxHidesACall(t *testing.T) {
	for program, line := range map[string]int32{
		"'''\n'''\nrun(x)":                            3,
		"f'{a:{run(x)}}'":                             1,
		"f'''\n{run(x)}'''":                           2,
		"ｒｕｎ(x)":                                      1,
		"with (\n  run(x) as a,\n): pass":             2,
		"match a:\n  case [b] as c if run(x): pass":   2,
		"a = [b for b in c \\\n  if run(x)]":          2,
		"class A:\n  def f(self):\n    del a[run(x)]": 3,
	} {
		module, err := newParser().Lower("a.py", []byte(program))
		if err != nil {
			t.Fatalf("%q: %v", program, err)
		}
		if found := calls(module.Body.Body); len(found) != 1 || found[0].Text != "run" || found[0].Line != line {
			t.Errorf("%q: got %v, want line %d", program, found, line)
		}
	}
}

// FuzzLower looks for trees that the lowering does not expect.
func FuzzLower(f *testing.F) {
	f.Add("@a\nclass B(c):\n  d: e = [f for f in g if h]\n  def i(j, *k): raise")
	f.Add("match a:\n  case B(c) | 1: del a\nwith a as (b, *c): d += f'{e}'")
	f.Add("from . import *\ntry:\n  a[1:], b = {**c}, lambda d=1: (yield)\nexcept E as e: pass\nelse: print a\nwhile a <= b: ...")
	f.Fuzz(func(_ *testing.T, program string) {
		if module, err := newParser().Lower("a.py", []byte(program)); err == nil {
			calls(module.Body.Body)
		}
	})
}
