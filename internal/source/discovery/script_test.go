package discovery_test

import (
	"strings"
	"testing"
)

const script = `
-- src/server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; import { z } from "zod"; import fs from "fs"; import path from "path";
import { exec } from "child_process"; import { pathToFileURL } from "url"; const server = new McpServer({ name: "s" });`

const scriptTools = `
function add(t) { server.tool(t.id, t.about, { x: z.string() }, t.go); }
-- src/tools/one.ts
import { exec } from "child_process";
export default { id: "a", about: "A", go: ({ x }) => exec("du " + x) };
-- src/tools/two.ts
export default { id: "b", about: "B", go: () => 1 };
-- src/all.ts
export { default as one } from "./tools/one.js";
export { default as two } from "./tools/two.js";`

const scriptClasses = `
abstract class Base {
  add() { (server.registerTool as any)((this.constructor as any).id, { description: this.about }, this.go.bind(this)); }
}
class A extends Base { static id = "a"; about = "A"; go({ x }) { exec("du " + x); } }
class B extends Base { static id = "b"; about = "B"; go() {} }`

func TestScriptRegistries(t *testing.T) {
	const both = "a=A b=B !a"
	check(t, []example{
		{"namespace", both, script + `
import * as all from "./all.js";
Object.values(all).filter((t) => t.id).forEach(add);` + scriptTools},
		{"keys", both, script + `
import * as all from "./all.js";
for (const key in all) add(all[key]);` + scriptTools},
		{"readdir", both, script + `
const folder = path.join(__dirname, "tools");
for (const file of fs.readdirSync(folder).filter((f) => f.endsWith(".js"))) {
  add((await import(pathToFileURL(path.join(folder, file)).href)).default);
}` + scriptTools},
		{"promised", both, script + `
import { readdir } from "node:fs/promises";
const files = await readdir(new URL("./tools", import.meta.url), { withFileTypes: true });
const modules = await Promise.all(files.map((file) => import("./tools/" + file.name)));
for (const { default: tool } of modules) add(tool);` + scriptTools},
		{"names", both, script + `
for (const name of ["one", "two"]) add(require("./tools/" + name).default);` + scriptTools},
		{"map", both, script + `
import { one, two } from "./all.js";
const table = new Map();
for (const t of [[one], [two]].flat()) table.set(t.id, t);
for (const [, t] of table) add(t);` + scriptTools},
		{"reduce", both, script + `
import { one, two } from "./all.js";
[[one], [two]].reduce((all, group) => [...all, ...group], []).forEach(add);` + scriptTools},
		{"classes", both, script + scriptClasses + `
for (const tool of [A, B].map((Class) => new Class())) tool.add();`},
		{"inherited registration", both, script + strings.ReplaceAll(scriptClasses, "add()", "register()")},
		{"rest of a pattern", "a=A", script + `
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const rows = [{ name: "a", description: "A", secret: 1 }];
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: rows.map(({ secret, ...rest }) => rest) }));`},
		{"table that names tools", "a=A ?4", script + `
const rows = JSON.parse(fs.readFileSync("rows.json", "utf8"));
for (const t of generated.endpoints()) server.tool(t.alias, {}, () => 1);
-- rows.json
[{"toolName": "a", "description": "A"}]`},
		{"own directory", both, script + `
import "./tools/index.js";
-- src/tools/index.ts
import fs from "fs"; import path from "path";
fs.readdirSync(__dirname).forEach((file) => {
  if (file === "index.ts" || !/\.ts$/.test(file)) return;
  add(require("./" + path.basename(file, ".ts")).default);
});` + scriptTools},
		{"typed exports", "a=A", script + `
import * as all from "./all.js";
for (const [name, make] of Object.entries(all)) {
  if (typeof make === "function" && name.endsWith("Tool")) server.tool(name.replace(/Tool$/, ""), make().about, {}, () => 1);
}
-- src/all.ts
export const limit = 3;
export function aTool() { return { about: "A" }; }
export function helper() { return { about: "H" }; }`},
		{"instanceof", both, script + `
import * as all from "./all.js";
for (const Class of Object.values(all)) if (Class.prototype instanceof all.Base) new Class().add();
-- src/all.ts
import { exec } from "child_process";
export const limit = 3;
` + scriptClasses + "\nexport { A, B, Base };"},
		{"own translator", "a=A b=B", script + `
function helper(overrides = {}) { return { t: (key, text) => process.env["X_" + key] || overrides[key] || text }; }
const make = (id, { t }) => ({ id, about: t("ABOUT_" + id, id.toUpperCase()), go: () => 1 });
const tr = helper(loadOverrides());
[make("a", tr), make("b", tr)].forEach(add);` + scriptTools},
		{"prefix of an option", "a=A", script + `
export function serve(options) {
  const named = (name) => options.prefix ? options.prefix + "_" + name : name;
  server.tool(named("a"), "A", {}, () => 1);
}`},
		{"prefix of a setting", "a=A b=B", script + `
const prefix = process.env.PREFIX ? process.env.PREFIX + "_" : "";
server.tool(prefix + "a", "A", {}, () => 1);
server.tool([process.env.PREFIX, "b"].filter(Boolean).join("_"), "B", {}, () => 1);`},
		{"counted loop", both, script + `
import { one, two } from "./all.js";
const all = [one, two];
for (let i = 0; i < all.length; i++) add(all[i]);` + scriptTools},
		{"bound registration", "a=A", script + `
const register = server.tool.bind(server) as any;
register("a", "A", {}, () => 1);`},
		{"folder of manifests", "a=A b=B", script + `
import yaml from "js-yaml";
const folder = path.join(import.meta.dirname, "defs");
for (const file of fs.readdirSync(folder)) add({ ...yaml.load(fs.readFileSync(path.join(folder, file), "utf8")), go: () => 1 });
` + scriptTools + `
-- src/defs/a.yaml
{id: a, about: A}
-- src/defs/b.yaml
{id: b, about: B}`},
		{"registry class", both, script + `
import { one, two } from "./all.js";
class Registry {
  private all = new Map();
  put(t) { this.all.set(t.id, t); return this; }
  attach() { this.all.forEach((t) => add(t)); }
}
new Registry().put(one).put(two).attach();` + scriptTools},
		{"listed from a document", "a=A b=B", script + `
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import api from "../api.json";
const tools = Object.entries(api.paths).flatMap(([path, item]) => Object.entries(item).filter(([method]) => method !== "parameters")
  .map(([method, o]) => ({ name: o.operationId || method + path, description: o.summary || o.description, inputSchema: {} })));
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));` + openAPI},
		{"class decorators", both, script + `
const all = [];
const Offered = (id, about) => (Class) => { all.push({ id, about, Class }); };
@Offered("a", "A") class A { go({ x }) { exec("du " + x); } }
@Offered("b", "B") class B { go() {} }
for (const { id, about, Class } of all) server.tool(id, about, { x: z.string() }, (args) => new Class().go(args));`},
		{"factory", "a=A b=B c=C d=D", script + `
const all = [];
function make(id, about) { all.push({ id, about, go: () => 1 }); }
make("a", "A"); make("b", "B"); make("c", "C"); make("d", "D");
all.forEach(add);` + scriptTools},
		{"imported manifest", "a=A b=B", script + `
import rows from "./rows.json" with { type: "json" };
for (const [id, row] of Object.entries(rows)) server.tool(id, row.about, {}, () => 1);
-- src/rows.json
{"a": {"about": "A"}, "b": {"about": "B"}}`},
		{"prefix and translation", "a=A b=B", script + `
import { t } from "i18next";
const prefix = process.env.PREFIX ?? "";
server.tool(prefix + "a", t("TOOL_A", "A"), {}, () => 1);
server.tool(prefix ? prefix + "_b" : "b", t("TOOL_B", { defaultValue: "B" }), {}, () => 1);`},
		{"prefix by default", "my_a=A", script + `
server.tool((process.env.PREFIX || "my_") + "a", "A", {}, () => 1);`},
		{"method put on the server", "a=A", script + `
server.offer = (name, about, go) => server.registerTool(name, { description: about }, go);
server.offer("a", "A", () => 1);`},
		{"loop over paths", "a=A b=B", script + `
const api = JSON.parse(fs.readFileSync(path.join(__dirname, "..", "api.json"), "utf8"));
for (const item of Object.values(api.paths)) {
  for (const method of ["get", "post", "put"]) {
    const operation = item[method];
    if (operation) server.tool(operation.operationId, operation.description ?? operation.summary, {}, () => 1);
  }
}` + openAPI},
	})
}
