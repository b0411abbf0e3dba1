package discovery_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source"
)

// read takes files that each start with a line such as "-- server.py".
func read(t *testing.T, files string) *catalog.Catalog {
	t.Helper()
	fsys := fstest.MapFS{}
	for _, file := range strings.Split(files, "\n-- ")[1:] {
		name, text, _ := strings.Cut(file, "\n")
		fsys[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	c, _, err := source.ReadFS(t.Context(), fsys, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// outline gives each tool as name=description, then each flow as !name, then each unresolved registration as ?line.
func outline(c *catalog.Catalog) string {
	var tools, rest []string
	for _, item := range c.Items {
		if item.Kind == catalog.Tool {
			tools = append(tools, item.Name+"="+item.Value.Get("description").Text())
		}
	}
	slices.Sort(tools)
	for _, flow := range c.Source.Flows {
		rest = append(rest, "!"+flow.Name)
	}
	for _, gap := range c.Source.Gaps {
		if gap.Kind == catalog.UnresolvedRegistration {
			rest = append(rest, fmt.Sprint("?", gap.Line))
		}
	}
	return strings.Join(append(tools, rest...), " ")
}

func toolNamed(t *testing.T, c *catalog.Catalog, name string) catalog.Value {
	t.Helper()
	at := slices.IndexFunc(c.Items, func(item *catalog.Item) bool { return item.Name == name })
	if at < 0 {
		t.Fatalf("there is no tool %s", name)
	}
	return c.Items[at].Value
}

type example struct{ name, want, files string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if got := outline(read(t, e.files)); got != e.want {
				t.Errorf("got %q, want %q", got, e.want)
			}
		})
	}
}

func TestAnnotations(t *testing.T) {
	for _, e := range []example{
		{"constant", `{"readOnlyHint":true}`, python + `
@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def a(): pass`},
		{"conditional", `{"openWorldHint":false}`, python + `
def hints():
    if ask(): return ToolAnnotations(readOnlyHint=True, openWorldHint=False)
    return ToolAnnotations(readOnlyHint=False, openWorldHint=False)
@mcp.tool(annotations=hints())
def a(): pass`},
		{"perhaps none", "", script + `
server.registerTool("a", { description: "A", annotations: ask() ? { readOnlyHint: true } : undefined }, () => 1);`},
		{"compared", "", script + `
server.registerTool("a", { description: "A", annotations: { readOnlyHint: ask() === "GET" } }, () => 1);`},
		{"overloads", `{"readOnlyHint":true}`, script + `
function add(name, ...rest) {
  const run = rest.pop();
  let description;
  if (typeof rest[0] === "string") description = rest.shift();
  const [inputSchema, annotations] = rest;
  server.registerTool(name, { description, inputSchema, annotations }, run);
}
add("a", "A", { x: z.string() }, { readOnlyHint: true }, () => 1);`},
	} {
		t.Run(e.name, func(t *testing.T) {
			c, got := read(t, e.files), ""
			if annotations := toolNamed(t, c, "a").Get("annotations"); annotations.Exists() {
				got = string(catalog.Encoding{}.Append(nil, annotations))
			}
			if got != e.want || got == "" && c.Source.Unknown["a"] != catalog.AnnotationsPart {
				t.Errorf("got %s with unknown parts %v, want %s", got, c.Source.Unknown, e.want)
			}
		})
	}
}

func TestUnresolved(t *testing.T) {
	check(t, []example{
		{"fetched list", "a=A ?5", script + `
server.tool("a", "A", {}, () => 1);
const all = await (await fetch(process.env.CATALOG)).json();
for (const t of all) server.tool(t.name, t.description, t.schema, () => 1);`},
		{"fetched definitions", "?3", script + `
for (const t of await load()) server.addTool(t);`},
		{"listing", "a=A ?4", script + `
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [{ name: "a", description: "A" }, ...(await more())] }));`},
		{"proxy", "?3", python + `
@mcp.list_tools()
async def tools(): return (await upstream.list_tools()).tools`},
		{"known listing", "a=A", python + `
@mcp.list_tools()
async def tools(): return [Tool(name="a", description="A", inputSchema={})]`},
		{"entry points", "?4", python + `
for point in importlib.metadata.entry_points(group="x"):
    mcp.add_tool(point.load())`},
		{"decorator call", "?4", python + `
for name in os.environ["TOOLS"].split(","):
    mcp.tool()(getattr(importlib.import_module(name), "run"))`},
		{"unknown folder", "?4", python + `
for file in os.listdir(os.environ["PLUGINS"]):
    mcp.tool(importlib.import_module(file[:-3]).run)`},
		{"remote document", "?3", python + `
FastMCP.from_openapi(httpx.get(URL).json())`},
		{"wrapper with known callers", "a=A", script + `
export function add(s, name, about, run) { s.tool(name, about, {}, run); }
export function main() { add(server, "a", "A", () => 1); }`},
		{"wrapper with an unknown caller", "a=A ?3", script + `
export function add(s, name, about, run) { s.tool(name, about, {}, run); }
export function main() { add(server, "a", "A", () => 1); for (const t of load()) add(server, t.name, t.about, () => 2); }`},
	})
}
