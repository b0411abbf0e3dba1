package flow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/script"
)

// flowsIn returns the flows that are reported. Code with "=>" is TypeScript, and any other is Python.
func flowsIn(t *testing.T, code string) []catalog.Flow {
	t.Helper()
	var result flow.Result
	if strings.Contains(code, "=>") {
		const header = `import fs from "fs"; import path from "path"; import os from "os"; import { exec } from "child_process";
import { z } from "zod"; import axios from "axios"; import mysql from "mysql2"; import pg from "pg";` + "\n"
		module, err := script.Frontend.NewParser().Lower("server.ts", []byte(header+code))
		if err != nil {
			t.Fatal(err)
		}
		result = flow.Analyse(t.Context(), loneModule{}, []*ir.Module{module}, func(int, int) {})
	} else {
		const header = "import re, sqlite3, pymysql, pyodbc, requests, tempfile\nfrom pathlib import Path\nfrom typing import Annotated\n"
		result = analysePython(t, header+code+"\n")
	}
	return slices.DeleteFunc(result.Flows, func(found catalog.Flow) bool { return found.IsRepeat })
}

func severityIn(t *testing.T, code string) string {
	t.Helper()
	flows := flowsIn(t, code)
	switch {
	case slices.ContainsFunc(flows, func(found catalog.Flow) bool { return !found.ByDesign && !found.Unsure }):
		return "high"
	case len(flows) > 0:
		return "medium"
	}
	return "clean"
}

// twins is a server with "§" in it. With mild there it must have some severity, and with real it must be high.
type twins struct{ name, server, mild, real string }

func checkTwins(t *testing.T, severity string, all []twins) {
	t.Helper()
	for _, c := range all {
		t.Run(c.name, func(t *testing.T) {
			if got := severityIn(t, strings.ReplaceAll(c.server, "§", c.mild)); got != severity {
				t.Errorf("with %s: %s, want %s", c.mild, got, severity)
			}
			if got := severityIn(t, strings.ReplaceAll(c.server, "§", c.real)); got != "high" {
				t.Errorf("with %s: %s, want high", c.real, got)
			}
		})
	}
}

func py(parameters, body string) string {
	return "@mcp.tool()\ndef t(" + parameters + "):\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n"
}

func ts(parameter, body string) string {
	return `server.tool("t", { ` + parameter + `: z.string() }, async ({ ` + parameter + " }) => {\n" + body + "\n});"
}

const confinedTool = `
@mcp.tool()
def other(path: str):
    full = Path('/srv', path).resolve()
    §
    return full.read_text()
`

func TestAToolsPlainJobIsMedium(t *testing.T) {
	checkTwins(t, "medium", []twins{
		{"fixed names", py("folder: str", "open(os.path.join(§, 'a.json'), 'w')"), "folder", "'/srv', folder"},
		{"item", py("paths: list[str]", "for p in paths: open(§)"), "p", "'/srv/' + p"},
		{"field", py("files: list[dict]", "for f in files: open(§)"), "f['value']", "'/srv/' + f['value']"},
		{"working folder", py("path: str", "open(os.path.join(§, path))"), "os.getcwd()", "os.getcwd(), 'notes'"},
		{"home", py("path: str", "(§ / path).read_text()"), "Path.home()", "Path.home() / 'notes'"},
		{"relative", ts("file", "fs.readFileSync(path.isAbsolute(file) ? file : path.resolve(§, file))"), "process.cwd()", "'/srv'"},
		{"template", ts("file", "fs.readFileSync(`${§}/${file}`)"), "process.cwd()", "process.env.ROOT"},
		{"tilde", ts("file", "fs.readFileSync(file[0] == '~' ? § : file)"), "os.homedir() + file.slice(1)", "'/srv/' + file"},
		{"taken apart", py("path: str", "d, n = os.path.split(path)\nopen(os.path.join(§, '.' + n))"), "d", "'/srv'"},
		{
			"rebuilt URL", ts("url", "const u = new URL(url); fetch(`${u.protocol}//${u.host}/a`, { headers: { §: key } })"),
			"Accept", "Authorization",
		},
		{"name in a free folder", py("folder: str, name: str", "open(Path(§) / name, 'w')"), "folder", "'/srv'"},
		{"docstring", py("target: str, n: int", "'''Counts.\n\nArgs:\n  target: §\n'''\nopen(target)"), "Path to read", "Name of a note"},
		{
			"description", `server.tool("t", { page: z.string().describe("§") }, async ({ page }) => fetch(page));`,
			"The URL to fetch", "The id of a page",
		},
		{"only argument", py("q: str", "'''§'''\nsqlite3.connect('a').execute(q)"), "Runs an SQL statement.", "Finds a user."},
		{"wrapped", py("query: str", "sqlite3.connect('a').execute(f'§ {query}')"), "EXPLAIN QUERY PLAN", "SELECT a FROM b WHERE"},
		{"sandbox", py("path: str", "'''Reads a file. §'''\nopen(path)"), "It is not sandboxed.", "It is restricted to the data folder."},
		{"public hosts", py("url: str", "'''Fetches §.'''\nrequests.get(url)"), "a page", "only public pages"},
		{"allow-list", py("url: str", "'''Calls §.'''\nrequests.get(url)"), "a hook to add to a whitelist", "allow-listed hosts"},
		{"read-write", py("sql: str", "'''Runs read-only § SQL.'''\nsqlite3.connect('a').execute(sql)"), "or read-write", "SQLite"},
		{"read-only", py("sql: str", "'''Runs § query.'''\nsqlite3.connect('a').execute(sql)"), "any", "a read-only"},
		{
			"first word", py("sql: str", "'''Is read-only.'''\nif sql.startswith('SELECT'): sqlite3.connect('a').§(sql)"),
			"execute", "executescript",
		},
		{"read-only mode", py("sql: str", "'''Runs a read-only query.'''\nsqlite3.connect('§').execute(sql)"), "file:a?mode=ro", "a"},
		{
			"other tools", py("path: str", "os.remove(path)") + strings.Replace(confinedTool, "Path('/srv', path)", "Path(path)", 1),
			"pass", "full.relative_to('/srv')",
		},
	})
}

func TestWhatIsNotInput(t *testing.T) {
	const table = "def tool(**about): return lambda f: f\n@tool(name='t', description='d')\n"
	checkTwins(t, "clean", []twins{
		{"dependency", py("a: §", "os.system('du ' + a.home)"), "Annotated[dict, Depends(settings)]", "Annotated[dict, 'b']"},
		{"session", "import sqlalchemy\n" + py("a: §", "os.system('du ' + a.home)"), "sqlalchemy.orm.Session", "dict"},
		{"own object", table + "def t(app, arguments):\n    os.system('du ' + §)", "app.home", "arguments['a']"},
		{"extra", `server.tool("t", {}, async (args, extra) => exec("du " + §));`, "extra.sessionId", "args.a"},
		{
			"own context", `const t = { name: "t", inputSchema: {}, handler: async (ctx, { a }) => exec("du " + §) };`,
			"ctx.home", "a",
		},
		{
			"error in a pair",
			"def find(a):\n    if a not in TABLE: return None, f'no {a}'\n    return TABLE[a], None\nTABLE = {'a': 'b'}\n" +
				py("a: str", "found, error = find(a)\nos.system(f'du {§}')"),
			"found", "error",
		},
		{
			"error in a record",
			"const find = (a) => /^\\w+$/.test(a) ? { ok: true, value: a } : { ok: false, error: `no ${a}` };\n" +
				ts("a", "const { value, error } = find(a); exec(`du ${§}`)"),
			"value", "error",
		},
		{
			"error in a path's place",
			"def find(a):\n    if a != 'b': return §\n    return Path('/b')\n" +
				py("a: str", "p = find(a)\nif isinstance(p, dict): return p\n(p / 'c').read_text()\nos.system(f'du {p}')"),
			"{'error': f'no {a}'}", "Path('/srv', a)",
		},
	})
}

func TestWhatCarriesNoAttack(t *testing.T) {
	const eachStatement = "import sqlparse\nfor s in §:\n    if s.get_type() != 'SELECT': return\nsqlite3.connect('d').execute(a)"
	checkTwins(t, "clean", []twins{
		{"replaced in a loop", py("a: str", "for c in §: a = a.replace(c, '_')\nopen('/srv/' + a)"), `'/:'`, `'*:'`},
		{"climb stripped", ts("a", `fs.rmSync(path.join('/srv', §.replace(/^(\.\.\/)+/, '')))`), "path.normalize(a)", "a"},
		{"equal to a setting", ts("a", "if (a === §) exec('du ' + a)"), "process.env.B", "a.trim()"},
		{"encoded", ts("a", "exec('du ' + Buffer.from(a).toString('§'))"), "hex", "utf8"},
		{"by pattern", ts("a", "fetch('§'.replace(/{\\w+}/g, () => a))"), "https://b.test/{id}", "https://{id}/b"},
		{"by name", py("a: dict", "for k in a: requests.get('§'.replace('{' + k + '}', a[k]))"), "https://b.test/{c}", "https://{c}/b"},
		{
			"comment", py("a: str", `sqlite3.connect('d').execute("-- it's b\nSELECT b WHERE c = '" + § + "'")`),
			`a.replace("'", "''")`, "a",
		},
		{
			"key of the server's", "JOBS = {}\n" + py("a: str", "JOBS[§] = object()\nif JOBS.get(a) is not None: open('/srv/' + a)"),
			"os.urandom(8).hex()", "a",
		},
		{"found", ts("a", "if (fs.readdirSync('/srv').find((name) => §)) fs.rmSync('/srv/' + a)"), "name === a", "name < a"},
		{
			"validator with options",
			"const check = (a, on) => { if (!/^\\w+$/.test(a) && on) throw new Error(); };" + ts("a", "check(a, §); exec('du ' + a)"),
			"{ b: 1 }", "undefined",
		},
		{"each statement", py("a: str", eachStatement), "sqlparse.parse(a)", "[sqlparse.parse(a)[0]]"},
	})
}

func TestPatternsOfConstants(t *testing.T) {
	pyGuard := func(pattern string) string {
		return "PART = r'§'\nVALID = " + pattern + "\n" + py("a: str", "if VALID.match(a): os.system('du ' + a)")
	}
	tsGuard := func(pattern string) string {
		return "const PART = String.raw`§`, ONE = /§/, VALID = " + pattern + ";\n" + ts("a", "if (VALID.test(a)) exec('du ' + a)")
	}
	var all []twins
	for _, server := range []string{
		pyGuard(`re.compile(rf"{PART}{{1,9}}\Z")`),
		pyGuard(`re.compile("^%s+$" % PART)`),
		pyGuard(`re.compile("^{}+$".format(PART))`),
		pyGuard(`re.compile("^(" + "|".join([PART, "a"]) + ")+$")`),
		pyGuard(`re.compile("^(" + "|".join(re.escape(s) for s in ["a.", "b"]) + ")" + PART + "+$")`),
		pyGuard(`re.compile("^(" + "|".join(map(re.escape, ("a.", "b"))) + ")" + PART + "+$")`),
		pyGuard(`re.compile("^" + re.compile(PART).pattern + "+$")`),
		pyGuard(`re.compile("^ " + PART + "+ # a name (any)\n $", re.I | re.VERBOSE)`),
		pyGuard(`re.compile("(?x) ^ " + PART + "+ $ # a name")`),
		py("a: str", `if re.match(r"^ §+ $ # a name", a, flags=re.X): os.system('du ' + a)`),
		tsGuard("new RegExp(`^${PART}+$`)"),
		tsGuard("new RegExp('^' + ONE.source + '+$', 'i')"),
		tsGuard("new RegExp(['^', PART, '+$'].join(''))"),
		tsGuard("new RegExp(`^(${['a', 'b'].map((s) => s + '-').join('|')})${PART}+$`)"),
	} {
		all = append(all, twins{"pattern", server, `\w`, `\S`})
	}
	checkTwins(t, "clean", all)
}

func TestEachDatabasesQuoting(t *testing.T) {
	query := func(driver, text string) string {
		return py("a: str", "db = "+driver+".connect('d')\ndb.cursor().execute('SELECT b FROM ' + "+text+")")
	}
	const doubled = `a.replace("'", "''")`
	checkTwins(t, "clean", []twins{
		{"string", query("sqlite3", `"c WHERE d = '" + § + "'"`), doubled, `a.replace("'", "\\'").replace('x', 'y')`},
		{"backslash", query("§", `"c WHERE d = '" + a.replace("\\", "\\\\").replace("'", "\\'") + "'"`), "pymysql", "sqlite3"},
		{"MySQL", query("pymysql", `"c WHERE d = '" + § + "'"`), doubled + `.replace("\\", "\\\\")`, doubled},
		{"identifier", query("sqlite3", `'"' + § + '"'`), `a.replace('"', '""')`, doubled},
		{"backtick", query("pymysql", "'`' + § + '`'"), "a.replace('`', '``')", doubled},
		{"bracket", query("pyodbc", "f'[{§}]'"), `a.replace("]", "]]")`, `a.replace("[", "[[")`},
		{"added bracket", query("pyodbc", "'[' + § + ']'"), `a.replace("]", "]]")`, `a.replace("[", "[[")`},
		{"escape", query("pymysql", "§"), "db.escape(a)", "a"},
		{"format", ts("a", "mysql.createPool({}).query(mysql.format(§))"), "'SELECT b FROM ??', [a]", "'SELECT b FROM ' + a, []"},
		{"pg-format", ts("a", "new pg.Pool().query(require('pg-format')('SELECT b FROM §', a))"), "%I", "%s"},
	})
}

func TestWaysToChooseAHost(t *testing.T) {
	const addressTest = `import contextlib, ipaddress, urllib.parse
with §:
    if not ipaddress.ip_address(urllib.parse.urlparse(a).hostname).is_global: return
requests.get(a, allow_redirects=False)`
	checkTwins(t, "clean", []twins{
		{"method by name", ts("a", "axios[process.argv[2]](§)"), "'https://b.test/' + a", "a"},
		{"assigned host", ts("a", "const u = new URL('https://b.test'); u.§ = a; fetch(u)"), "pathname", "hostname"},
		{"suppressed error", py("a: str", addressTest), "lock", "contextlib.suppress(ValueError)"},
	})
}

func TestAModeWithAFolderDecides(t *testing.T) {
	const server = `
ROOT = None
def locate(path):
    if §: return path
    full = Path(ROOT, path).resolve()
    full.relative_to(ROOT)
    return full
def serve_http():
    global ROOT
    ROOT = os.environ.get('ROOT', './files')
`
	for test, want := range map[string]string{"ROOT is None": "clean", "not ROOT": "clean", "os.path.isabs(path)": "high"} {
		if got := severityIn(t, strings.Replace(server, "§", test, 1)+py("path: str", "open(locate(path))")); got != want {
			t.Errorf("%s: %s, want %s", test, got, want)
		}
	}
}

func TestOneFindingForOneCause(t *testing.T) {
	for body, want := range map[string]int{
		"open(path)\nopen(path, 'w')":                               1,
		"p = '/srv/' + path\nopen(p)\nopen(p)":                      1,
		"p = '/srv/' + path\nopen(p)\nopen(p, 'w')":                 2,
		"os.system('du ' + path)\nos.system('df ' + path)":          2,
		"p = Path(tempfile.mkdtemp(), path)\nopen(p, 'w')\nopen(p)": 1,
	} {
		if got := len(flowsIn(t, py("path: str", body))); got != want {
			t.Errorf("%q: %d flows, want %d", body, got, want)
		}
	}
}

func TestALinkMattersWhereOthersFillTheFolder(t *testing.T) {
	const body = "p = os.path.abspath(os.path.join('/srv', §))\nif p.startswith('/srv/'): open(p)"
	for name, want := range map[string]string{"path": "medium", "path + '.json'": "clean", "note_id": "clean"} {
		if got := severityIn(t, py("path: str, note_id: str", strings.Replace(body, "§", name, 1))); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestTheRightToolIsNamed(t *testing.T) {
	const listed = `const tools = [{ name: "a", inputSchema: {} }, { name: "b", inputSchema: {} }];
server.setRequestHandler(CallToolRequestSchema, async (request) => { const { name, arguments: args } = request.params;` + "\n"
	const run = "const run = (x) => exec('du ' + x);\n"
	for _, server := range []string{
		run + listed + `switch (name) { case "a": args.x = args.x.trim(); return run("c"); case "b": return run(args.x); } });`,
		run + listed + `if (!tools.find((tool) => tool.name === name)) return; return { a: () => 1, b: (y) => run(y.x) }[name](args); });`,
		run + listed + `const own = { c: "a", d: "b" }[name] ?? name;
switch (own) { case "a": log(args); break; case "b": run(args.x); } });`,
		run + `const state = {}; const open = () => process.argv[2] ? { a: 1 } : null;
const a = () => { state.page = open(); }, b = (y) => { if (state.page) run(y.x); };` +
			listed + `if (name === "a") return a(args); if (name === "b") return b(args); });`,
		run + listed + `return new Map([["a", () => 1], ["b", (y) => run(y.x)]]).get(name)(args); });`,
		run + `const all = [{ name: "a", inputSchema: {}, run: () => 1 }, { name: "b", inputSchema: {}, run: (y) => run(y.x) }];` +
			listed + `return all.find((tool) => tool.name === name).run(args); });`,
		`
def a(y): return 1
def b(y): os.system('du ' + y['x'])
@server.call_tool()
def call(name, arguments):
    if name not in ('a', 'b'): return
    return {'a': a, 'b': b}.get(name)(arguments)`,
		`
@server.call_tool()
def call(name, arguments):
    x = arguments['x']
    if name == 'a' or name == 'b': x = x.strip()
    if name == 'b': os.system('du ' + x)`,
	} {
		if flows := flowsIn(t, server); len(flows) != 1 || flows[0].Name != "b" || flows[0].Others != nil {
			t.Errorf("%s\n%+v", server, flows)
		}
	}
}
