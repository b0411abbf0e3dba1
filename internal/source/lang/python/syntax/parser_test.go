package syntax

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/source/ir"
)

var kindNames = map[Kind]string{
	String: "str", Interpolation: "field", List: "list", Dict: "dict", Pair: "pair", Star: "*", StarStar: "**", Attribute: ".",
	Subscript: "index", Slice: "slice", Call: "call", Keyword: "=", Not: "not", Unary: "sign", Conditional: "if", Binding: "as",
	Lambda: "lambda", Yield: "yield", Comprehension: "each", ForClause: "for", IfClause: "if", Assign: "=", If: "if", For: "for",
	While: "while", Try: "try", Match: "match", Case: "case", Return: "return", Raise: "raise", Import: "import", Function: "def",
	Class: "class", Decorated: "@", OrPattern: "or", GroupPattern: "group",
}

// shown writes a tree in prefix form. A block of one part stands for that part, and "-" for a part that is absent.
func shown(n *Node) string {
	switch {
	case n == nil:
		return "-"
	case n.Kind == Block && len(n.Children) == 1:
		return shown(n.Children[0])
	case len(n.Children) == 0:
		return n.Text
	}
	words := []string{kindNames[n.Kind]}
	if n.Kind != Comprehension {
		words[0] += n.Op
	}
	for _, child := range n.Children {
		words = append(words, shown(child))
	}
	return "(" + strings.TrimSpace(strings.Join(words, " ")) + ")"
}

var programs = map[string]string{
	"a or b and not c == d | e + f * -g ** h": "(or a (and b (not (== c (| d (+ e (* f (sign (** g h)))))))))",
	"a - b - c":                              "(- (- a b) c)",
	"a is not b":                             "(is not a b)",
	"1if x else 0xFF":                        "(if 1 x 0xFF)",
	"await a.b(c, *d, e=1e-3, **f)[1:, g]":   "(index (call (. a b) (c (* d) (= e 1e-3) (** f))) (slice 1) g)",
	"(a), (b,), {c}, {d: e}":                 "(list a (list b) (list c) (dict (pair d e)))",
	"[(x for x in y)]":                       "(list (each x (for x y)))",
	"{k: v async for k, v in y if (z := k)}": "(each (pair k v) (for (list k v) y) (if (as k z)))",
	"lambda a, *b, c=1: a":                   "(lambda ((a - -) (* b - -) (c - 1)) a)",
	"a = *b, c = yield from d":               "(= a (= (list (* b) c) (yield d) -) -)",
	"a: int; b //= 2":                        "((= a - int) (// b 2))",
	"ｅｖａｌ(x)":                                "(call eval (x))",

	`'a\'' r"b" '''c'd'''`:      `(str a\' b c'd)`,
	`f"{{a}} {b["c"]!r:>{w}}"`:  "(str {{a}}  (field!r:>{w} (index b (str c)) (field w)))",
	`f"{a != b}{c = }\N{DASH}"`: `(str (field (!= a b)) (field c) \N{DASH})`,
	"f'{a # }\n}'":              "(str (field a))",

	"if a: b\nelif c:\n\n  # note\n  d\nelse: e":       "(if a b c d e)",
	"if a:\n\tb \\\n  + c\n        d\ne":               "((if a ((+ b c) d) -) e)",
	"try: a\nexcept* E as e: b\nfinally: c":            "(try a - c ((as E e) b))",
	"with (a as b, c): d":                              "(((as a b) c) d)",
	"with (a, b) as c: d":                              "((as (list a b) c) d)",
	"@a\nasync def f[T](x: T, /, *, y=1) -> T: return": "(@ a (def f ((x T -) (y - 1)) T (return -)))",
	"from ..a.b import (c as d, e,)":                   "(import..a.b (c d) (e -))",
	"type T[U] = U":                                    "(= T U -)",
	"match(a)":                                         "(call match (a))",

	"match a:\n case 1 | B.c as d if e: f\n case K(x=[*y]): g": "(match a (case (as (or 1 (. B c)) d) e f) (case (group (group y)) - g))",
	"print 'a'": "(call print ((str a)))",
}

func TestParse(t *testing.T) {
	var p Parser
	for program, want := range programs {
		if root, err := p.Parse(program); err != nil || shown(root) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", program, shown(root), err, want)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for program, line := range map[string]int{
		"a\nb = = 1": 2, "a = 'b\nc'": 1, "'''\n\n''' )": 3, "if a:\n    b\n  c": 3, "a\n  b": 2, "f'{a'": 1, "a\n\x00": 2, "(a,\nb": 2,
	} {
		_, err := new(Parser).Parse(program)
		if invalid, ok := errors.AsType[*Error](err); !ok || invalid.Line != line {
			t.Errorf("%q: got %v, want line %d", program, err, line)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for _, opener := range []string{"(", "[", "-", "not ", "lambda: ", "a if b else ", "a ** ", "a = ", "f'{", "await ", "[a for ", "a("} {
		if _, err := new(Parser).Parse(strings.Repeat(opener, 100_000) + "a"); !errors.Is(err, ir.ErrTooDeep) {
			t.Errorf("%q: got %v", opener, err)
		}
	}
	if _, err := new(Parser).Parse("if a: b\n" + strings.Repeat("elif a: b\n", maxClauses)); !errors.Is(err, ErrTooManyClauses) {
		t.Errorf("a long chain: got %v", err)
	}
}

// FuzzParse looks for panics and endless loops. Its seeds cut each program short at every byte.
func FuzzParse(f *testing.F) {
	for program := range programs {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program string) {
		var p Parser
		for end := range len(program) + 1 {
			if root, err := p.Parse(program[:end]); (root == nil) == (err == nil) {
				t.Errorf("%q: got %v and %v", program[:end], root, err)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("def f(a, b: int = 1):\n    '''Adds.'''\n    if a.b(c, d=[1, 2]):\n        return f'{a} and {b}'\n", 1000)
	b.SetBytes(int64(len(text)))
	var p Parser
	for b.Loop() {
		if _, err := p.Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}
