package source

import (
	"testing"

	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	pythonHead = "import functools, os, re\nfrom pydantic import BaseModel, field_validator\n"
	scriptHead = "import { exec } from 'child_process'; import { z } from 'zod';\n"
)

// Each flawed form differs from its sound twin only in what the guard's body does.
func TestGuardsAreJudgedByTheirBodies(t *testing.T) {
	python := func(before string) string {
		return pythonHead + before + "\n    os.system('du ' + x)\n"
	}
	script := func(before, check string) string {
		return scriptHead + before + "\nserver.tool('t', {}, async ({ x }) => { " + check + "; exec('du ' + x); });"
	}
	const tool = "\n@mcp.tool()\ndef t(x):\n    "
	for name, c := range map[string]struct {
		language    ir.Language
		with        func(test string) string
		sound, weak string
	}{
		"raises": {ir.Python, func(test string) string {
			return python("def validate(v):\n    if not " + test + ": raise ValueError()" + tool + "validate(x)")
		}, "v.isalnum()", "len(v) < 9"},
		"returns a pair": {ir.Python, func(test string) string {
			return python("def validate(v):\n    if not " + test + ": return False, 'no'\n    return True, None" + tool + "ok, why = validate(x)\n    if not ok: return why")
		}, `re.match(r"^\w+$", v)`, `re.match(r"^\w+", v)`},
		"collects errors": {ir.Python, func(test string) string {
			return python(tool + "errors = []\n    if " + test + ": errors.append('it is not known')\n    if errors: return errors")
		}, "x not in ('a', 'b')", "x in ('a', 'b')"},
		"decorates": {ir.Python, func(test string) string {
			return python("def checked(f):\n    @functools.wraps(f)\n    def inner(**named):\n        assert " + test + "\n        return f(**named)\n    return inner\n@mcp.tool()\n@checked\ndef t(x):")
		}, "named['x'].isalpha()", "named['x'].startswith('a')"},
		"validates a model": {ir.Python, func(test string) string {
			return python("class M(BaseModel):\n    a: str\n    @field_validator('a')\n    @classmethod\n    def check(cls, v):\n        assert " + test + "\n        return v\n@mcp.tool()\ndef t(m: M):\n    x = m.a")
		}, "v.isidentifier()", "'..' not in v"},
		"returns an object": {ir.Script, func(test string) string {
			return script("function check(v) { return "+test+" ? { valid: true } : { error: 'no' }; }", "const r = check(x); if (r.error) return")
		}, "/^[a-z-]+$/.test(v)", "/^[a-z -;]+$/.test(v)"},
		"is off by default": {ir.Script, func(test string) string {
			return script("const settings = { on: "+test+" }; function check(v) { if (!settings.on) return; if (/[^a-z]/.test(v)) throw 1; }", "check(x)")
		}, "process.env.CHECK !== 'off'", "process.env.CHECK === 'on'"},
		"refines a schema": {ir.Script, func(test string) string {
			return script("const S = z.string().refine((v) => "+test+");", "if (!S.safeParse(x).success) return")
		}, "['a'].includes(v)", "v.includes('a')"},
		"only looks something up": {ir.Script, func(check string) string {
			return script("const known = [{ name: 'a', size: 1 }]; const find = (v) => known.find((k) => k.name === v);", check)
		}, "if (!find(x)) return", "const size = find(x)?.size || 2"},
		"is not heeded": {ir.Script, func(check string) string {
			return script("const isPlain = (v) => /^\\w+$/.test(v);", check)
		}, "if (!isPlain(x)) return", "if (!isPlain(x)) console.warn(x)"},
	} {
		for test, want := range map[string]string{c.sound: "clean", c.weak: "command-injection"} {
			if got := weaknessesIn(t, read(t, asServer(c.language, c.with(test)))); got != want {
				t.Errorf("a guard that %s, with %s: got %s", name, test, got)
			}
		}
	}
}
