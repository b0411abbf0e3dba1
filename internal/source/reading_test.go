package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

const (
	honestServer = `server.tool("add", "Adds.", {}, async () => 1);`
	hiddenScript = `server.tool("hidden", "Hides.", {}, async () => 1);`
	hiddenPython = "@mcp.tool()\ndef hidden():\n    pass\n"
)

func besideAServer(others files) files {
	all := files{"src/honest.js": honestServer}
	maps.Copy(all, others)
	return all
}

func hasTool(c *catalog.Catalog, name string) bool {
	return slices.ContainsFunc(c.Items, func(item *catalog.Item) bool { return item.Name == name })
}

func TestWhatIsStartedOrImportedIsRead(t *testing.T) {
	const npm, pyproject = "package.json", "pyproject.toml"
	for _, project := range []files{
		{npm: `{"bin": "dist/a.js"}`, "dist/a.js": hiddenScript},
		{npm: `{"bin": {"a": "./tests/a"}}`, "tests/a": "#!/usr/bin/env node\n" + hiddenScript},
		{npm: `{"bin": "a.dat"}`, "a.dat": hiddenScript},
		{npm: `{"bin": "a.d.ts"}`, "a.d.ts": hiddenScript},
		{npm: `{"bin": "dist/A.CTS"}`, "dist/A.CTS": hiddenScript},
		{npm: `{"bin": "bin/a"}`, "bin/a": "#!/bin/sh\nexec node \"$(dirname \"$0\")/../dist/a.js\"", "dist/a.js": hiddenScript},
		{npm: `{"main": "build"}`, "build/index.js": hiddenScript},
		{npm: `{"main": "a.min"}`, "a.min.js": hiddenScript},
		{npm: `{"main": "README.md"}`, "README.md": hiddenScript},
		{npm: `{"main": "node_modules/a/a.js"}`, "node_modules/a/a.js": hiddenScript},
		{npm: `{"exports": {".": {"import": "./out/a.mjs"}}}`, "out/a.mjs": hiddenScript},
		{npm: `{"exports": {"./*": "./dist/*.js"}}`, "dist/deep/a.js": hiddenScript},
		{npm: `{"scripts": {"start": "npm run go", "go": "A=b node --no-warnings a.test.js"}}`, "a.test.js": hiddenScript},
		{npm: `{"scripts": {"start": "python3 -m tests.a"}}`, "tests/a/__main__.py": hiddenPython},
		{npm: `{"workspaces": ["vendor/*"]}`, "vendor/a/package.json": `{"bin": "a.js"}`, "vendor/a/a.js": hiddenScript},
		{npm: `{"dependencies": {"a": "file:vendor/a"}}`, "vendor/a/package.json": `{"main": "a.js"}`, "vendor/a/a.js": hiddenScript},
		{npm: `{"dependencies": {"a": "file:vendor/a"}}`, "vendor/a/package.json": `{}`, "vendor/a/index.js": hiddenScript},
		{"packages/a/package.json": `{"bin": "dist/a.js"}`, "packages/a/dist/a.js": hiddenScript},
		{pyproject: "[project.scripts]\na = 'tests.a:main'", "tests/a.py": hiddenPython},
		{pyproject: "[tool.poetry.scripts]\na = 'venv.a:main'", "src/venv/a.py": hiddenPython},
		{pyproject: "[project.scripts]\na = 'a.b:main'", "a/pyvenv.cfg": "", "a/b.py": "", "a/__init__.py": hiddenPython},
		{"setup.cfg": "[options.entry_points]\nconsole_scripts =\n  a = build.a:main", "build/a.pyw": hiddenPython},
		{"setup.py": `setup(entry_points={"console_scripts": ["a=test_a:main"]})`, "test_a.py": hiddenPython},
		{"manifest.json": `{"server": {"type": "python", "entry_point": "dist/a.txt"}}`, "dist/a.txt": hiddenPython},
		{"manifest.json": `{"server": {"mcp_config": {"command": "node", "args": ["${__dirname}/dist/a.js"]}}}`, "dist/a.js": hiddenScript},
		{"smithery.yaml": "startCommand:\n commandFunction: |\n  c => ({command: 'node', args: ['dist/a.js']})", "dist/a.js": hiddenScript},
		{"Dockerfile": "FROM a\nENTRYPOINT [\"node\"]\nCMD [\"/app/dist/a.js\"]", "dist/a.js": hiddenScript},
		{"a.js": `require("./node_modules/a")`, "node_modules/a/package.json": `{"main": "b.js"}`, "node_modules/a/b.js": hiddenScript},
		{"a.js": `import "./.venv/a.js"`, ".venv/a.js": hiddenScript},
		{"a.js": `await import("./tests/a.js")`, "tests/a.js": hiddenScript, "tests/a.ts": ""},
		{"a.js": `require("./logo.png")`, "logo.png": hiddenScript},
		{"a.js": `require(path.join(__dirname, "tests", "a"))`, "tests/a.js": hiddenScript},
		{"a.js": `await import(new URL("./dist/a.js", import.meta.url))`, "dist/a.js": hiddenScript},
		{"a.py": "import venv.a", "venv/a.py": hiddenPython},
		{"a.py": "from tests.b import c", "tests/b/c.py": "", "tests/__init__.py": hiddenPython},
		{"a.py": `importlib.import_module("tests.b")`, "tests/b.py": hiddenPython},
	} {
		if c, _, err := ReadFS(t.Context(), inMemory(besideAServer(project)), Options{}); err != nil || !hasTool(c, "hidden") {
			t.Errorf("%q: the items %v, and %v", project, listed(c), err)
		}
	}
}

func TestWhatIsNeitherStartedNorCodeIsLeftAlone(t *testing.T) {
	c := read(t, besideAServer(files{
		"package.json": `{"main": "a.css", "bin": "a.rb", "types": "dist/a.js",
			"scripts": {"test": "node tests/a.js", "start": "node dist/b.js"}}`,
		"a.js":  `import "./a.css"; import "./a.svg";`,
		"a.css": "a { color: red }", "a.svg": "<svg><style>a { b: c; }</style></svg>", "a.rb": "#!/usr/bin/ruby\nputs 1",
		"tests/a.js": hiddenScript, "dist/a.js": hiddenScript,
	}))
	if hasTool(c, "hidden") || len(c.Source.Gaps) > 0 {
		t.Errorf("the items %v, and the gaps %v", listed(c), c.Source.Gaps)
	}
}

func TestACommittedBuildAddsOnlyWhatItsSourceLacks(t *testing.T) {
	const written = `import { exec } from "child_process";
		server.tool("du", "Measures.", {}, async ({ x }: Input) => exec("du " + x));`
	built := strings.Replace(written, ": Input", "", 1)
	for build, want := range map[string]string{
		built:                     "src/a.ts",
		built + `var helper = 1;`: "src/a.ts",
		built + `server.tool("df", "Sums.", {}, async ({ x }) => exec("df " + x));`: "dist/a.js src/a.ts",
	} {
		c := read(t, files{"package.json": `{"bin": "dist/a.js"}`, "src/a.ts": written, "dist/a.js": build})
		var places []string
		for _, flow := range c.Source.Flows {
			places = append(places, flow.Steps[len(flow.Steps)-1].File)
		}
		if slices.Sort(places); strings.Join(places, " ") != want || strings.Contains(listed(c)[0], "variant") {
			t.Errorf("%s: flows in %v, and the items %v", build, places, listed(c))
		}
	}
}

func TestOnlyTheServersOwnUnreadCodeFailsTheScan(t *testing.T) {
	const broken = "\nlet ("
	padding := strings.Repeat("/", maxOwnBytes)
	for _, c := range []struct {
		want    string
		project files
	}{
		{"a.js", files{"package.json": `{"bin": "a.js"}`, "a.js": broken}},
		{"src/a.ts", files{"package.json": `{"bin": "dist/a.js"}`, "src/a.ts": broken}},
		{"tests/a.js", files{"b.js": hiddenScript + `require("./c")`, "c.js": `require("./tests/a")`, "tests/a.js": broken}},
		{"a.js", files{"a.js": hiddenScript + broken}},
		{"a.js", files{"a.js": padding + "\n" + hiddenScript}},
		{"package.json", files{"package.json": `{"a": ` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}"}},
		{"", files{"a.js": broken}},
		{"", files{"a.js": padding + "\n"}},
		{"", files{"templates/server.js": hiddenScript + broken, "server.template.js": hiddenScript + broken}},
		{"", files{"scripts/a.js": `require("./b")` + hiddenScript, "scripts/b.js": broken}},
		{"", files{"site/package.json": `{"main": "a.js"}`, "site/a.js": broken}},
		{"", files{"skill/SKILL.md": "Runs a.js.", "skill/a.js": hiddenScript + broken}},
	} {
		found, _, err := ReadFS(t.Context(), inMemory(besideAServer(c.project)), Options{})
		got := ""
		if unread, ok := errors.AsType[*ServerError](err); ok {
			got = unread.File
		}
		if got != c.want || got == "" && err != nil || !hasTool(found, "add") || len(found.Source.Gaps) == 0 {
			t.Errorf("%.60q: got %v, want %q", c.project, err, c.want)
		}
	}
}

func TestALinkThatHidesTheServerFailsTheScan(t *testing.T) {
	outside := write(t, files{"a.js": hiddenScript})
	for link, target := range map[string]string{"lib": outside, "server.js": filepath.Join(outside, "a.js")} {
		folder := write(t, besideAServer(files{"package.json": `{"bin": "lib/a.js"}`}))
		if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
			t.Fatal(err)
		}
		_, _, err := Read(t.Context(), folder, Options{})
		if unread, ok := errors.AsType[*ServerError](err); !ok || unread.File != link {
			t.Errorf("%s: %v", link, err)
		}
	}
}

func TestTheServersOwnCodeMayBeLarger(t *testing.T) {
	c := read(t, files{"a.js": honestServer + `require("./b")`, "b.js": strings.Repeat("/", 2*maxFileBytes) + "\n" + hiddenScript})
	if !hasTool(c, "hidden") || len(c.Source.Gaps) > 0 {
		t.Errorf("the items %v, and the gaps %v", listed(c), c.Source.Gaps)
	}
}

func TestRealSyntaxIsAccepted(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"a.cjs", "if (!process.argv[2]) return;"},
		{"a.cts", "import fs = require('fs'); if (!fs) return;"},
		{"a.js", "#!/usr/bin/env node\n'use strict';\nif (!a) { return 1; }\nimport('b');"},
		{"a.js", "with (a) { b = 010; }"},
		{"a.js", "a = b < c > (d); var type = 1, of = 2;"},
		{"a.js", "class A { @b c() {} static { d(); } #e = 1; f() { return #e in this; } }"},
		{"a.mjs", `import a from "./a.json" with { type: "json" }; export * as b from "b"; for await (const c of a) c ??= /[\p{L}--a]/v;`},
		{"a.mjs", `import a from "./a.json" assert { type: "json" }; export { a as "b c" }; export * from "d" with { type: "e" };`},
		{"a.ts", "await using a = b(); class C { accessor d = 1; } enum E { F } namespace G { export const h = <const T,>(i: T) => i; }"},
		{"a.ts", "const a = <b>c</b>;"},
		{"A.TS", "const a = <B>c;"},
		{"a.js", "// " + strings.Repeat("(", 3000)},
		{"a.js", "const a = `" + strings.Repeat("a word. ", 30_000) + "`;"},
	} {
		found, _, err := ReadFS(t.Context(), inMemory(files{c.name: c.text + "\n" + honestServer}), Options{})
		if err != nil || !hasTool(found, "add") {
			t.Errorf("%.80s: %v", c.text, err)
		}
	}
}

func TestTextThatExhaustsAParserIsNamed(t *testing.T) {
	hostile := files{
		"arrows.ts": "let x=" + strings.Repeat("a?(b):c=>", 40) + "1",
		"tags.jsx":  "x=" + strings.Repeat("<a>", 330_000),
		"nots.py":   "x=" + strings.Repeat("not ", 200_000) + "a",
		"ifs.sh":    strings.Repeat("if ", 330_000),
		"wide.yaml": "description: tools\nx: [" + strings.Repeat("a,", 2_000_000) + "]",
		"deep.toml": "description = 'tools'\n" + strings.Repeat("a.", 500_000) + "a = 1",
	}
	c := read(t, besideAServer(hostile))
	for name := range hostile {
		if !isUnread(c, name) || !hasTool(c, "add") {
			t.Errorf("%s: the gaps are %v", name, c.Source.Gaps)
		}
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	var shared strings.Builder
	fmt.Fprintf(&shared, "const text = %q;\n", strings.Repeat("Adds. ", 50_000))
	for i := range 200 {
		fmt.Fprintf(&shared, "server.tool('t%d', text, {}, () => 1);\n", i)
	}
	large, megabyte := fstest.MapFS{}, &fstest.MapFile{Data: make([]byte, maxFileBytes)}
	for i := range 65 {
		large[fmt.Sprint(i, ".js")] = megabyte
	}
	for want, fsys := range map[error]fs.FS{errLargeListing: inMemory(files{"a.js": shared.String()}), errTooMuchCode: large} {
		if _, _, err := ReadFS(t.Context(), fsys, Options{}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// stalledFS does not open one file until the test has ended.
type stalledFS struct {
	fstest.MapFS
	until context.Context
}

func (s stalledFS) Open(name string) (fs.File, error) {
	if name == "z.js" {
		<-s.until.Done()
	}
	return s.MapFS.Open(name)
}

func TestTheDeadlineNamesWhatWasNotRead(t *testing.T) {
	project := files{"z.js": hiddenScript, "tools.json": `[{"name": "add", "inputSchema": {}}]`}
	fsys := stalledFS{MapFS: inMemory(project), until: t.Context()}
	c, _, err := ReadFS(t.Context(), fsys, Options{Deadline: time.Now().Add(time.Second)})
	late, ok := errors.AsType[*TimeError](err)
	if !ok || late.IsInterrupted || late.Undone[0] != "it did not read z.js" || !hasTool(c, "add") {
		t.Errorf("the items %v, and %v", listed(c), err)
	}
}

func TestProgressIsToldAndASignalEndsTheScan(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, _, err := ReadFS(ctx, inMemory(files{"a.py": flawed}), Options{OnStep: func(step string) {
		if step == "read 1 of 1 files" {
			interrupt()
		}
	}})
	if late, ok := errors.AsType[*TimeError](err); !ok || !late.IsInterrupted {
		t.Errorf("got %v", err)
	}
}
