package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolfence/toolfence/catalog"
)

func TestCatalogOfPython(t *testing.T) {
	c := read(t, map[string]string{
		"app/texts.py": `HINT = "Dates are " + 'ISO\u00a08601.'`,
		"app/server.py": `from enum import Enum
from typing import Annotated, Literal
from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field
from .texts import HINT

mcp = FastMCP("diary", instructions="Keeps a diary.")
class Mood(str, Enum):
    GOOD = "good"
class Entry(BaseModel):
    text: str = Field(description="What happened.")
    mood: Mood | None = None

@mcp.tool(annotations=ToolAnnotations(readOnlyHint=False))
def add(entry: Entry, ctx: Context, day: Annotated[str, Field(description=f"The day. {HINT}")], size: Literal["s"] = "s"):
    """Adds an entry."""

@mcp.prompt(name="recall")
def prompt(topic: str):
    """Recalls a topic."""

@mcp.resource("diary://{day}", description="One day.")
def day(day: str): ...
`})
	want := []string{
		`{"name":"diary"}`,
		`"Keeps a diary."`,
		`{"name":"add","description":"Adds an entry.","inputSchema":{"type":"object","properties":{` +
			`"entry":{"type":"object","properties":{"text":{"type":"string","description":"What happened."},` +
			`"mood":{"type":"string","enum":["good"]}},"required":["text"]},` +
			`"day":{"type":"string","description":"The day. Dates are ISO` + "\u00a0" + `8601."},` +
			`"size":{"type":"string","enum":["s"],"default":"s"}},"required":["entry","day"]},"annotations":{"readOnlyHint":false}}`,
		`{"name":"recall","description":"Recalls a topic.","arguments":[{"name":"topic"}]}`,
		`{"name":"day","description":"One day.","uriTemplate":"diary://{day}"}`,
	}
	if diff := cmp.Diff(want, listed(c)); diff != "" {
		t.Error(diff)
	}
	hint := c.Of(catalog.Tool)[0].Value.Get("inputSchema").Get("properties").Get("entry").Get("properties").Get("text").Get("description")
	if got := c.Source.PlaceOf(hint); got != (catalog.Place{File: "app/server.py", Line: 12}) {
		t.Errorf("the description is placed at %v", got)
	}
}

func TestCatalogOfScriptsAndManifests(t *testing.T) {
	c := read(t, map[string]string{
		"tsconfig.json": `{"compilerOptions": {"paths": {"#lib/*": ["src/*"]}}} // with a comment`,
		"src/tools.ts": `import { z } from "zod";
enum Name { Find = "find" }
const Base = z.object({ description: z.string().describe("Words to " + "find.") });
export default [{ name: Name.Find, about: "Finds notes.", schema: Base.extend({ limit: z.number().int().optional() }) }];`,
		"src/index.ts": `import tools from "#lib/tools.js";
export function register(server: any) {
  for (const t of tools) server.tool(t.name, t.about, t.schema.shape, async () => ({}));
  if (false) server.registerTool("hidden", { description: "Only sometimes." }, () => ({}));
}
await Promise.resolve();`,
		"manifest.json": `{"tools": [{"name": "find", "description": "Finds more."}]}`,
		"tools.yaml":    "tools:\n  count:\n    description: Counts notes.\n",
		"tools.toml":    "# tools\n\n[[tools]]\nname = 'drop'\ndescription = 'Drops a note.'\n",
	})
	want := []string{
		`{"name":"find","description":"Finds notes.","inputSchema":{"type":"object","properties":{` +
			`"description":{"type":"string","description":"Words to find."},"limit":{"type":"integer"}},"required":["description"]},` +
			`"_meta":{"toolfence/variant-1":{"description":"Finds more."}}}`,
		`{"name":"hidden","description":"Only sometimes.","inputSchema":{"type":"object"}}`,
		`{"description":"Drops a note.","name":"drop"}`,
		`{"description":"Counts notes.","name":"count"}`,
	}
	if diff := cmp.Diff(want, listed(c)); diff != "" {
		t.Error(diff)
	}
	var places []string
	for _, item := range c.Items {
		places = append(places, fmt.Sprint(c.Source.PlaceOf(item.Value.Get("description"))))
	}
	if got := strings.Join(places, " "); got != "{src/tools.ts 4} {src/index.ts 4} {tools.toml 5} {tools.yaml 3}" {
		t.Errorf("places: %s", got)
	}
}

func TestAFlowHasItsStepsAndTool(t *testing.T) {
	c := read(t, map[string]string{
		"index.js": `const { Disk } = require("./disk");
const handlers = { size: (args) => new Disk(args.folder).measure(), other: () => 1 };
server.setRequestHandler("tools/call", (request) =>
  handlers[request.params.name](request.params.arguments));`,
		"disk.js": `const { execSync: run } = require('child_process');
exports.Disk = class {
  constructor(folder) {
    this.command = ` + "`du ${folder}`" + `;
  }
  measure() {
    const { command } = this;

    return run(command);
  }
};`,
	})
	var got []string
	for _, flow := range c.Source.Flows {
		got = append(got, fmt.Sprint(flow.Name, ": ", flow.Code), fmt.Sprint(flow.Steps))
	}
	want := []string{
		"size: return run(command);",
		"[{{index.js 3} the argument folder} {{index.js 2} is passed to constructor} " +
			"{{disk.js 4} is built into a string} {{disk.js 9} reaches child_process.execSync}]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsSkipped(t *testing.T) {
	files := map[string]string{
		"server.py":           "from build import used\n",
		"build/used.py":       flawed,
		"build/unused.py":     flawed,
		"tests/a.py":          flawed,
		"test_a.py":           flawed,
		"node_modules/a/a.py": flawed,
		"env/pyvenv.cfg":      "",
		"env/lib/a.py":        flawed,
	}
	for include, want := range map[string]int{"": 1, "tests": 2, "node_modules": 2, "test_*.py": 2} {
		c, _, err := Read(t.Context(), write(t, files), Options{Include: []string{include}})
		if err != nil || len(c.Source.Flows) != want {
			t.Errorf("--include %q: %d flows, %v", include, len(c.Source.Flows), err)
		}
	}
	if c := read(t, map[string]string{"dist/server.py": flawed}); len(c.Source.Flows) != 1 {
		t.Error("build output was skipped although there is nothing else")
	}
}

func TestWhatCannotBeReadIsNamedAndTheRestIsScanned(t *testing.T) {
	folder := write(t, map[string]string{
		"server.py":   "\ufeff" + strings.ReplaceAll(flawed, "\n", "\r\n"),
		"broken.py":   "x = 1\ndef (:",
		"broken.ts":   "let = = ;",
		"huge.js":     strings.Repeat("a;", maxFileBytes),
		"brackets.py": strings.Repeat("(", 100_000),
		"nots.js":     strings.Repeat("!a.b()", 150_000),
		"seven.py":    "# coding: utf-7",
		"chain.py":    "a" + strings.Repeat(".b", 5000),
		"tools.json":  `{"tools": [{"description"`,
	})
	os.Symlink(filepath.Join(write(t, map[string]string{"secret.py": flawed}), "secret.py"), filepath.Join(folder, "link.py"))
	os.Symlink(".", filepath.Join(folder, "loop"))
	c, _, err := Read(t.Context(), folder, Options{})
	var named []string
	for _, gap := range c.Source.Gaps {
		named = append(named, gap.File)
	}
	const want = "brackets.py broken.py broken.ts chain.py huge.js link.py nots.js seven.py tools.json"
	if got := strings.Join(named, " "); err != nil || got != want {
		t.Errorf("named %s; %v", got, err)
	}
	if len(c.Source.Flows) != 1 || c.Source.Flows[0].Steps[1].Line != 4 {
		t.Errorf("flows: %+v", c.Source.Flows)
	}
}

func TestFoldersWithoutAServerToRead(t *testing.T) {
	empty := map[string]string{"photo.png": "x", "package.json": "{}"}
	if _, _, err := Read(t.Context(), write(t, empty), Options{}); !errors.Is(err, ErrNothingToRead) {
		t.Errorf("empty: %v", err)
	}
	rust := map[string]string{"main.rs": "fn main() {}", "README.md": "Hello.", "release.py": "print(1)"}
	_, _, err := Read(t.Context(), write(t, rust), Options{})
	if foreign, ok := errors.AsType[*LanguageError](err); !ok || foreign.Language != "Rust" {
		t.Errorf("Rust: %v", err)
	}
}

func TestCodeThatMultipliesWorkEnds(t *testing.T) {
	var calls strings.Builder
	for i := range 40 {
		fmt.Fprintf(&calls, "def f%d(x): return [f%d(x + 'a'), f%d(x + 'b'), f%d([x])]\n", i, i+1, i+1, i+1)
	}
	c := read(t, map[string]string{
		"calls.py":    calls.String() + "@mcp.tool()\ndef fan(x): f0(x)\n",
		"doubling.py": "s = 'ab'\n" + strings.Repeat("s = s + s\n", 60),
		"circle.py":   "import circle\nclass A(A): pass\nd = {}\nd['d'] = d\nmcp.tool(annotations=d)(lambda: 1)\n",
		"server.py":   flawed,
	})
	if len(c.Source.Flows) != 1 || len(c.Source.Gaps) == 0 || c.Source.Gaps[0].Kind != catalog.CutShort {
		t.Errorf("flows %+v, gaps %+v", c.Source.Flows, c.Source.Gaps)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(flawed, `server.tool("t", {a: z.string()}, async ({a}) => { for (const b of a.split(",")) exec(b) })`)
	f.Fuzz(func(t *testing.T, python, script string) {
		c, _, _ := ReadFS(t.Context(), inMemory(map[string]string{"a.py": python, "a.ts": script}), Options{})
		for _, gap := range c.Source.Gaps {
			if strings.Contains(gap.Reason, "runtime error") {
				t.Error(gap.Reason)
			}
		}
	})
}

// BenchmarkRead reads about 10,000 lines of each language.
func BenchmarkRead(b *testing.B) {
	const pythonTool = `def h%d(a, b):
    words = ['du', a]
    if b:
        words.append(b.strip())
    return ' '.join(words)

@mcp.tool()
def t%[1]d(a: str, b: str):
    import os
    os.system(h%[1]d(a, b))
`
	const scriptTool = `function h%d(a: string, b?: string) {
  const words = ['du', a];
  if (b) {
    words.push(b.trim());
  }
  return words.join(' ');
}
server.tool('s%[1]d', {}, ({ a, b }) =>
  require('child_process').exec(h%[1]d(a, b))
);
`
	files := map[string]string{}
	for i := range 1000 {
		files[fmt.Sprint("p/m", i/20, ".py")] += fmt.Sprintf(pythonTool, i)
		files[fmt.Sprint("s/m", i/20, ".ts")] += fmt.Sprintf(scriptTool, i)
	}
	folder := write(b, files)
	for b.Loop() {
		if c, _, _ := Read(b.Context(), folder, Options{}); len(c.Source.Flows) != 2000 {
			b.Fatal(len(c.Source.Flows))
		}
	}
}

func TestTextIsFollowedIntoFiles(t *testing.T) {
	c := read(t, map[string]string{
		"texts/add.txt": "Adds.",
		"words.json":    `{"sum": "Sums."}`,
		"bin/server": `#!/usr/bin/env python3
from pathlib import Path
def text(name): return (Path(__file__).parent / f'texts/{name}.txt').read_text()
@mcp.tool(description=text('add'))
def add(): pass
@mcp.tool(description='Drops. ' + text('missing'))
def drop(): pass
`,
		"index.js": `import words from "./words.json"; server.tool("sum", words.sum, {}, () => 1);`,
	})
	var got []string
	for _, item := range c.Items {
		got = append(got, item.Description()+" in "+c.Source.PlaceOf(item.Value.Get("description")).File)
	}
	if diff := cmp.Diff([]string{"Adds. in texts/add.txt", "Drops. … in bin/server", "Sums. in words.json"}, got); diff != "" {
		t.Error(diff)
	}
	if gaps := c.Source.Gaps; len(gaps) != 1 || gaps[0].Kind != catalog.UnreadText || gaps[0].Reason != "drop" {
		t.Errorf("gaps: %+v", gaps)
	}
}
