package source

import (
	"strings"
	"testing"
)

// guardCase is a server with GUARD in it. Its weak form differs from the sound one only in what stands there.
type guardCase struct {
	name        string
	server      string
	sound, weak string
}

var pythonGuards = []guardCase{
	{
		name: "raises",
		server: `
def validate(v):
    if not GUARD: raise ValueError()
@mcp.tool()
def t(x):
    validate(x)`,
		sound: "v.isalnum()",
		weak:  "len(v) < 9",
	},
	{
		name: "returns a pair",
		server: `
def validate(v):
    if not GUARD: return False, 'no'
    return True, None
@mcp.tool()
def t(x):
    ok, why = validate(x)
    if not ok: return why`,
		sound: `re.match(r"^\w+$", v)`,
		weak:  `re.match(r"^\w+", v)`,
	},
	{
		name: "collects errors",
		server: `
@mcp.tool()
def t(x):
    errors = []
    if GUARD: errors.append('it is not known')
    if errors: return errors`,
		sound: "x not in ('a', 'b')",
		weak:  "x in ('a', 'b')",
	},
	{
		name: "decorates",
		server: `
def checked(f):
    @functools.wraps(f)
    def inner(**named):
        assert GUARD
        return f(**named)
    return inner
@mcp.tool()
@checked
def t(x):`,
		sound: "named['x'].isalpha()",
		weak:  "named['x'].startswith('a')",
	},
	{
		name: "validates a model",
		server: `
class M(BaseModel):
    a: str
    @field_validator('a')
    @classmethod
    def check(cls, v):
        assert GUARD
        return v
@mcp.tool()
def t(m: M):
    x = m.a`,
		sound: "v.isidentifier()",
		weak:  "'..' not in v",
	},
}

var scriptGuards = []guardCase{
	{
		name: "returns an object",
		server: `
function check(v) { return GUARD ? { valid: true } : { error: 'no' }; }
server.tool('t', {}, async ({ x }) => { const r = check(x); if (r.error) return; exec('du ' + x); });`,
		sound: "/^[a-z-]+$/.test(v)",
		weak:  "/^[a-z -;]+$/.test(v)",
	},
	{
		name: "is off by default",
		server: `
const settings = { on: GUARD };
function check(v) { if (!settings.on) return; if (/[^a-z]/.test(v)) throw 1; }
server.tool('t', {}, async ({ x }) => { check(x); exec('du ' + x); });`,
		sound: "process.env.CHECK !== 'off'",
		weak:  "process.env.CHECK === 'on'",
	},
	{
		name: "refines a schema",
		server: `
const S = z.string().refine((v) => GUARD);
server.tool('t', {}, async ({ x }) => { if (!S.safeParse(x).success) return; exec('du ' + x); });`,
		sound: "['a'].includes(v)",
		weak:  "v.includes('a')",
	},
	{
		name: "only looks something up",
		server: `
const known = [{ name: 'a', size: 1 }];
const find = (v) => known.find((k) => k.name === v);
server.tool('t', {}, async ({ x }) => { GUARD; exec('du ' + x); });`,
		sound: "if (!find(x)) return",
		weak:  "const size = find(x)?.size || 2",
	},
	{
		name: "is not heeded",
		server: `
const isPlain = (v) => /^\w+$/.test(v);
server.tool('t', {}, async ({ x }) => { GUARD; exec('du ' + x); });`,
		sound: "if (!isPlain(x)) return",
		weak:  "if (!isPlain(x)) console.warn(x)",
	},
}

func TestGuardsAreJudgedByTheirBodies(t *testing.T) {
	check := func(c guardCase, file, server string) {
		for guard, want := range map[string]string{c.sound: "clean", c.weak: "command-injection"} {
			files := map[string]string{file: strings.Replace(server, "GUARD", guard, 1)}
			if got := weaknessesIn(t, read(t, files)); got != want {
				t.Errorf("a guard that %s, with %s: got %s", c.name, guard, got)
			}
		}
	}
	for _, c := range pythonGuards {
		const imports = "import functools, os, re\nfrom pydantic import BaseModel, field_validator"
		check(c, "server.py", imports+c.server+"\n    os.system('du ' + x)\n")
	}
	for _, c := range scriptGuards {
		check(c, "server.ts", "import { exec } from 'child_process'; import { z } from 'zod';"+c.server)
	}
}
