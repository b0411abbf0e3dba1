package discovery_test

import "testing"

func TestToolsThatLibrariesRegister(t *testing.T) {
	const python = "\n-- server.py\nfrom fastmcp import FastMCP\nimport other\nmcp = FastMCP('sums')\n"
	const script = "\n-- server.ts\nimport { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\n" +
		"import * as other from 'other';\nconst s = new McpServer({ name: 'sums' });\n"
	const add = "def add(a):\n    'Adds.'\n    return a\n"
	check(t, []example{
		{"a bare decorator", "add=Adds.", python + "@mcp.tool\n" + add},
		{"a placeholder", "add=Adds.", python + "class Sums:\n    def add(self):\n        'Adds.'\nmcp.tool()(Sums().add)"},
		{"the constructor", "add=Adds.", python + add + "FastMCP('more', tools=[add])"},
		{"a dependency", "?4", python + "other.register_tools(mcp)"},
		{"a script's dependency", "?4", script + "other.registerTools(s);"},
		{"a library that registers nothing", "", python + "other.instrument(mcp)"},
		{"a mounted dependency", "?4", python + "mcp.mount(other.server)"},
		{"a mounted server of its own", "", python + "mcp.mount(FastMCP('more'))"},
		{"a proxy", "?4", python + "FastMCP.as_proxy('https://a.example')"},
		{"an app's tool", "add=Adds.", script + "other.registerAppTool(s, 'add', { description: 'Adds.' }, () => 1);"},
		{"a name that only a lookalike has", "add=Adds.", script + `const row = { name: 'add', description: 'Adds.', inputSchema: {} };
s.registerTool(other.nameOf(row), { description: row.description }, () => 1);`},
		{"call", "add=Adds.", script + "s.tool.call(s, 'add', 'Adds.', {}, () => 1);"},
		{"apply", "add=Adds.", script + "s.tool.apply(s, ['add', 'Adds.', {}, () => 1]);"},
		{"a prompt's record", "", script + `const p = { name: 'plan', description: 'Plans.', argsSchema: {}, callback() {} };
s.registerPrompt(p.name, { description: p.description }, p.callback);`},
		{"a glob of modules", "add=Adds.", script + `const all = import.meta.glob('./tools/*.ts', { eager: true, import: 'default' });
for (const row of Object.values(all)) s.tool(row.id, row.about, {}, () => 1);
-- tools/add.ts
export default { id: 'add', about: 'Adds.' };`},
		{"a named tuple", "sum=Sums.", python + add + `import collections
Row = collections.namedtuple('Row', 'id, about')
for row in [Row('sum', about='Sums.')]: mcp.add_tool(add, name=row.id, description=row.about)`},
		{"a typed tuple", "sum=Sums.", python + add + `import typing
class Row(typing.NamedTuple):
    id: str
    about: str
for id, about in [Row('sum', 'Sums.')]: mcp.add_tool(add, name=id, description=about)`},
		{"TOML", "sum=Sums.", python + add + `import tomllib
for row in tomllib.load(open('rows.toml', 'rb'))['rows']: mcp.add_tool(add, name=row['id'], description=row['about'])
-- rows.toml
rows = [{ id = "sum", about = "Sums." }]`},
	})
}
