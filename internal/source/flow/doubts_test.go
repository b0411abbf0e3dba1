package flow_test

import (
	"strings"
	"testing"
)

func TestDoubtLowersAFlow(t *testing.T) {
	const read = `return open(os.path.join("notes", note_id)).read()`
	checkTwins(t, "medium", []twins{
		{
			"a row must be found", py("note_id: str", "row = store.find_note(note_id)\nif row is None: §\n"+read),
			`return "no such note"`, `print("new")`,
		},
		{
			"a query must match", py("note_id: str", "§\n"+read),
			`if not sqlite3.connect("a").execute("select 1 from n where id = ?", (note_id,)).fetchone(): return`, "pass",
		},
		{
			"a service must answer", ts("noteId", `§; fs.writeFileSync(path.join("notes", noteId), "")`),
			"await api.getNote({ noteId })", "try { await api.getNote({ noteId }) } catch {}",
		},
		{"a cache is no lookup", py("note_id: str", "if §: return\n"+read), "not cache.get(note_id)", "cache.get(note_id)"},
		{
			"keys from a table", py("given: dict", `config = {}
for key, text in given.items():
    if §: config[key] = text
os.system("du " + config["folder"])`), "key in load_table()", "key",
		},
		{
			"a listing stays inside", py("name: str", "found = os.listdir(os.path.join(\"notes\", name))\nreturn §"),
			`"done"`, "[n for n in found]",
		},
		{"the server names the file", py("name: str", "open(§).read()"), `os.path.join("notes", name, "meta.json")`, `f"notes/{name}.md"`},
		{"only a read is spared", py("name: str", `open(f"notes/{name}/meta.json", "§")`), "r", "w"},
		{
			"a name that is joined later", py("name: str, leaf: str", "d = os.path.join(\"notes\", name, \"a\")\nopen(os.path.join(d, §))"),
			`"b"`, "os.path.basename(leaf)",
		},
		{"an empty folder", py("name: str", `§(os.path.join("notes", name))`), "os.rmdir", "os.remove"},
		{
			"contents are tested first", ts("name", `const d = path.join("a", name), held = fs.readdirSync(d);
§
fs.rmSync(d, { recursive: true })`), `if (held.some((n) => n !== "cache")) return;`, "",
		},
		{
			"the folder of a fixed program", py("tool_dir: str", "import subprocess\nsubprocess.run([§])"),
			`os.path.join(tool_dir, "bin", "lint")`, "tool_dir",
		},
		{
			"a documented host", py("host: str", "\"\"\"Asks a player.\n\nhost: §\n\"\"\"\nrequests.get(f\"http://{host}/status\")"),
			"The player's host.", "A region.",
		},
		{
			"a documented absolute path", `@mcp.tool()
def save(path: str):
    if Path(path).resolve().is_relative_to("/srv"): open(path, "w")
` + py("path: str", "\"\"\"Loads a key.\n\npath: §\n\"\"\"\nopen(path)"),
			"The absolute path of the key.", "The key.",
		},
		{
			"any statement runs there anyway", `def run(text):
    pyodbc.connect("a").execute(text)
@mcp.tool()
def anything(sql: str):
    §
` + py("table: str", `run(f"select * from {table}")`), "run(sql)", `pyodbc.connect("b").execute(sql)`,
		},
	})
}

func TestMoreWholeGuards(t *testing.T) {
	const host = "from urllib.parse import urlparse\nimport fnmatch\nu = urlparse(page_id)\nif not §: return\nrequests.get(page_id)"
	checkTwins(t, "clean", []twins{
		{
			"a date", py("day: str", "import datetime\nif isinstance(day, §): os.system(f\"cal {day}\")"),
			"(datetime.date, int)", "(int, str)",
		},
		{
			"a wildcard", py("page_id: str", host),
			`fnmatch.fnmatch(u.hostname, "*.example.com")`, `fnmatch.fnmatch(u.hostname, "*example.com")`,
		},
		{
			"a tuple", py("page_id: str", host),
			`(u.scheme, u.hostname) in [("https", "example.com")]`, `(u.scheme, u.port) in [("https", 443)]`,
		},
		{"a table", py("name: str", `open("notes/" + name.translate(str.maketrans(§)))`), `"", "", "/"`, `"a", "b"`},
		{"a table as a record", py("name: str", `open("notes/" + name.translate(str.maketrans({§})))`), `"/": None`, `"a": "b"`},
		{"normalised at the root", ts("name", `fs.readFileSync(path.join("notes", path.normalize(§ + name)))`), `"/"`, `"a/"`},
		{
			"still absolute", py("name: str", `open(os.path.join("notes", os.path.normpath("/" + name)§))`), `.lstrip("/")`, "",
		},
		{
			"a decorator on a helper", `def checked(function):
    def wrapper(name):
        if § in name: raise ValueError()
        return function(name)
    return wrapper
@checked
def read(name):
    return open("notes/" + name).read()
` + py("name: str", "return read(name)"), `"/"`, `"#"`,
		},
		{
			"a slice", py("name: str", "p = os.path.realpath(os.path.join(\"/srv\", name))\nif §: return\nopen(p)"),
			`p[:5] != "/srv/"`, `p[-3:] != ".md"`,
		},
	})
}

func TestForbiddenFoldersFallShort(t *testing.T) {
	for _, test := range []string{`path.startswith(("/etc", "/usr"))`, `".ssh" in path`, `Path(path).is_relative_to("/etc")`} {
		flows := flowsIn(t, py("path: str", "if "+test+": return\nopen(path)"))
		if len(flows) != 1 || !strings.Contains(flows[0].Weakspot, "only listed folders") {
			t.Errorf("with %s: %+v", test, flows)
		}
	}
}

func TestATestThatIsNotUnderstoodIsNoted(t *testing.T) {
	flows := flowsIn(t, py("code: str", "\"\"\"Runs sandboxed code.\"\"\"\nimport ast\nvet(ast.parse(code))\nexec(code)"))
	if len(flows) != 1 || !flows[0].IsTested || flows[0].Doubt == "" {
		t.Errorf("got %+v, want one doubted flow past a test", flows)
	}
}

func TestCleanUpIsLowerThanItsWrite(t *testing.T) {
	flows := flowsIn(t, py("name: str", "p = os.path.join(\"notes\", name)\nopen(p, \"w\")\nos.remove(p)"))
	if len(flows) != 2 || flows[0].Unsure || flows[1].Doubt == "" {
		t.Errorf("got %+v, want only the write to be high", flows)
	}
}

func TestFlowIsNamedForItsOwnTool(t *testing.T) {
	flows := flowsIn(t, `@mcp.tool()
def call_any(arguments: dict):
    return size(arguments["name"])
@mcp.tool()
def size(name: str):
    os.system("du " + name)
`)
	if len(flows) != 1 || flows[0].Name != "size" || flows[0].Input != "the argument name" {
		t.Errorf("got %+v, want one flow of size", flows)
	}
}

func TestLeastGuardedInputIsNamed(t *testing.T) {
	flows := flowsIn(t, py("a: str, b: str", "if \";\" in a or \"|\" in a: return\nos.system(f\"du {a} {b}\")"))
	if len(flows) != 1 || flows[0].Input != "the argument b" || flows[0].Weakspot != "" {
		t.Errorf("got %+v, want one flow of b", flows)
	}
}
