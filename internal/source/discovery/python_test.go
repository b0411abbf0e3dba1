package discovery_test

import (
	"strings"
	"testing"
)

const python = `
-- server.py
import functools, glob, importlib, importlib.util, inspect, json, os, pkgutil, yaml; from pathlib import Path
from fastmcp import FastMCP; from mcp.types import Tool, ToolAnnotations; mcp = FastMCP("s")`

const pythonTools = `
-- tools/__init__.py
-- tools/one.py
import os
from os.path import join
from util import shared
def a(x):
    "A"
    os.system("du " + x)
def _hidden(x):
    "H"
-- tools/two.py
def b(x):
    "B"
-- util.py
def shared(): pass`

const pythonClasses = `
class Base:
    def run(self, x): raise NotImplementedError
class A(Base):
    "A"
    key = "a"
    def run(self, x): os.system("du " + x)
class B(Base):
    "B"
    key = "b"
    def run(self, x): return 1
def add(tool): mcp.add_tool(tool.run, name=tool.key, description=tool.__doc__)`

const addMembers = `
    for name, fn in inspect.getmembers(module, inspect.isfunction):
        if not name.startswith("_") and fn.__module__ == module.__name__:
            mcp.tool()(fn)`

const openAPI = `
-- api.json
{"openapi": "3.0.0", "paths": {"/a": {"parameters": [], "get": {"operationId": "a", "description": "A"},
  "post": {"operationId": "b", "description": "B", "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/c/T"}}}}}}},
 "c": {"T": {"properties": {"x": {"type": "string", "description": "X"}}}}}`

func TestPythonRegistries(t *testing.T) {
	const both = "a=A b=B !a"
	check(t, []example{
		{"names", both, python + `
for each in ["one", "two"]:
    module = importlib.import_module(f"tools.{each}")` + addMembers + pythonTools},
		{"pkgutil", both, python + `
import tools
for _, each, _ in pkgutil.iter_modules(tools.__path__):
    module = importlib.import_module(f"{tools.__name__}.{each}")` + addMembers + pythonTools},
		{"walk", both, python + `
import tools
for info in pkgutil.walk_packages(tools.__path__, tools.__name__ + "."):
    module = importlib.import_module(info.name)` + addMembers + pythonTools},
		{"relative", both, python + `
for info in pkgutil.iter_modules([str(Path(__file__).parent / "tools")]):
    module = importlib.import_module("." + info.name, package="tools")` + addMembers + pythonTools},
		{"listdir", both, python + `
for file in sorted(os.listdir(os.path.join(os.path.dirname(__file__), "tools"))):
    if not file.endswith(".py") or file == "__init__.py": continue
    module = importlib.import_module("tools." + file[:-3])` + addMembers + pythonTools},
		{"glob", both, python + `
for file in (Path(__file__).parent / "tools").glob("*.py"):
    spec = importlib.util.spec_from_file_location(file.stem, file)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)` + addMembers + pythonTools},
		{"dir", both, python + `
from tools import one, two
for module in (one, two):
    for name in [n for n in dir(module) if not n.startswith("_") and n not in ("shared",)]:
        fn = getattr(module, name)
        if inspect.isfunction(fn): mcp.add_tool(fn)` + pythonTools},
		{"vars", both, python + `
from tools import one, two
for module in (one, two):
    for name, fn in vars(module).items():
        if callable(fn) and name[0] != "_" and fn.__module__ == module.__name__: mcp.tool(name=name)(fn)` + pythonTools},
		{"globals", both, python + `
def tool_a(x):
    "A"
    os.system("du " + x)
def tool_b(x): "B"
def helper(x): "H"
for name, fn in list(globals().items()):
    if name.startswith("tool_"): mcp.tool(name=name[len("tool_"):])(fn)`},
		{"subclasses", both, python + pythonClasses + `
for cls in Base.__subclasses__(): add(cls())`},
		{"instances", both, python + pythonClasses + `
tools = []
for cls in [A, B]: tools.append(cls())
for tool in tools: add(tool)`},
		{"classes of a module", both, python + `
import classes
for _, cls in inspect.getmembers(classes, inspect.isclass):
    if issubclass(cls, classes.Base) and cls is not classes.Base: classes.add(cls())
-- classes.py
import os
class Other: pass` + pythonClasses},
		{"marked methods", both, python + `
def exposed(fn):
    fn.is_tool = True
    return fn
class Tools:
    @exposed
    def a(self, x):
        "A"
        os.system("du " + x)
    @exposed
    def b(self):
        "B"
        return 1
    def helper(self): return 1
tools = Tools()
for name in dir(tools):
    if getattr(getattr(tools, name), "is_tool", False): mcp.add_tool(getattr(tools, name))`},
		{"registering base class", both, python + `
class Base:
    all = []
    def __init_subclass__(cls): Base.all.append(cls)
class A(Base):
    key, about = "a", "A"
    def run(self, x): os.system("du " + x)
class B(Base):
    key, about = "b", "B"
    def run(self, x): return 1
for cls in Base.all: mcp.tool(name=cls.key, description=cls.about)(cls().run)`},
		{"registering decorator", both, python + `
table = {}
def offered(about):
    def keep(fn):
        table[fn.__name__] = (fn, about)
        return fn
    return keep
@offered("A")
def a(x): os.system("du " + x)
@offered("B")
def b(x): return 1
for name, (fn, about) in table.items(): mcp.tool(name=name, description=about)(fn)`},
		{"__all__", both, python + `
import api
for name in api.__all__: mcp.tool()(getattr(api, name))
-- api.py
from tools.one import a
from tools.two import b
__all__ = ["a", "b"]` + pythonTools},
		{"partial", "a=A", python + `
def call(path, x): return 1
for name, about in zip(["a"], ["A"]): mcp.add_tool(functools.partial(call, name), name=name, description=about)`},
		{"zip", "a=A b=B", python + `
for name, about in zip(["a", "b"], ["A", "B"]): mcp.add_tool(lambda x: x, name=name, description=about)`},
		{"package's own loader", both, python + `
import tools
tools.load(mcp)` + strings.Replace(pythonTools, "__init__.py", `__init__.py
import importlib, inspect, pkgutil
def load(mcp):
  for info in pkgutil.iter_modules(__path__):
    module = importlib.import_module(f"{__name__}.{info.name}")`+addMembers, 1)},
		{"generator", "a=A b=B", python + `
def rows():
    yield "a", "A"
    yield "b", "B"
for name, about in rows(): mcp.add_tool(lambda x: x, name=name, description=about)`},
		{"data classes", both, python + `
from dataclasses import dataclass
from tools import one, two
@dataclass
class Row:
    id: str
    about: str
    go: object
for row in [Row("a", "A", one.a), Row("b", "B", two.b)]: mcp.tool(name=row.id, description=row.about)(row.go)` + pythonTools},
		{"listed from classes", "a=A b=B", python + strings.Split(pythonClasses, "def add")[0] + `
table = {cls.key: cls() for cls in Base.__subclasses__()}
@mcp.list_tools()
async def tools(): return [Tool(name=key, description=t.__doc__, inputSchema={}) for key, t in table.items()]`},
		{"package data", "a=A b=B", python + `
from importlib.resources import files
spec = yaml.safe_load(files("pkg").joinpath("api.json").read_text())
FastMCP.from_openapi(spec, client)` + openAPI},
		{"methods by prefix", both, python + `
class Server:
    def __init__(self):
        for name, method in inspect.getmembers(self, predicate=inspect.ismethod):
            if name.startswith("tool_"): mcp.tool(name=name.removeprefix("tool_"))(method)
    def tool_a(self, x):
        "A"
        os.system("du " + x)
    def tool_b(self):
        "B"
        return 1
    def _helper(self): return 1`},
		{"own module", "a=A", python + `
import sys
def a(x): "A"
for name, fn in inspect.getmembers(sys.modules[__name__], inspect.isfunction): mcp.add_tool(fn)`},
		{"table", both, python + `
from tools import one, two
table = {"a": one.a, "b": two.b}
for name in table: mcp.add_tool(table[name], name=name)` + pythonTools},
		{"renamed wrapper", both, python + `
from tools import one, two
def wrap(fn):
    def call(**given): return fn(**given)
    call.__name__, call.__doc__, call.__signature__ = fn.__name__, fn.__doc__, inspect.signature(fn)
    return call
for fn in [one.a, two.b]: mcp.tool(wrap(fn))` + pythonTools},
		{"wraps", both, python + `
from tools import one, two
def wrap(fn):
    if inspect.iscoroutinefunction(fn):
        @functools.wraps(fn)
        async def later(*args, **given): return await fn(*args, **given)
        return later
    @functools.wraps(fn)
    def call(*args, **given): return fn(*args, **given)
    return call
for fn in [one.a, two.b]: mcp.tool(wrap(fn))` + pythonTools},
		{"manifest", both, python + `
with open(Path(__file__).with_name("all.yaml")) as file: rows = yaml.load(file, Loader=yaml.SafeLoader)
for row in rows:
    module, name = row["at"].split(":")
    mcp.add_tool(getattr(importlib.import_module(module), name), name=row["id"], description=row["about"])
-- all.yaml
- {id: a, about: A, at: "tools.one:a"}
- {id: b, about: B, at: "tools.two:b"}` + pythonTools},
		{"manifests in folders", "a=A b=B", python + `
class Manifest:
    def __init__(self, folder):
        self.data = {"id": "unnamed"}.copy()
        self.data.update(json.loads((folder / "about.json").read_text()))
for folder in Path("parts").iterdir():
    data = Manifest(folder).data
    mcp.add_tool(lambda x: x, name=data["id"], description=data["about"])
-- parts/a/about.json
{"id": "a", "about": "A"}
-- parts/b/about.json
{"id": "b", "about": "B"}`},
		{"prefix and gettext", "a=Says A b=B", python + `
from gettext import gettext as _
prefix = os.getenv("PREFIX", "")
@mcp.tool(name=f"{prefix}a", description=_("Says A"))
def one(): pass
@mcp.tool(name=f"{prefix}_b" if prefix else "b", description=i18n.t("b.about", default="B"))
def two(): pass`},
		{"from_openapi", "a=A b=B", python + `
FastMCP.from_openapi(openapi_spec=json.loads(Path("api.json").read_text()), client=client)` + openAPI},
		{"loop over paths", "a=A b=B", python + `
for path, item in json.load(open("api.json"))["paths"].items():
    for method, operation in item.items():
        if method not in ("get", "post"): continue
        mcp.add_tool(lambda x: x, name=operation["operationId"], description=operation.get("description", ""))` + openAPI},
		{"from_fastapi", "a=A b_b_get=B", python + `
from fastapi import FastAPI
app = FastAPI()
@app.get("/a", operation_id="a")
def one(x: str): "A"
@app.get("/b")
def b(): "B"
FastMCP.from_fastapi(app=app)`},
		{"documentation", "a=A", python + `
@mcp.tool()
def a(): "A"
-- site/data/tools.json
[{"name": "old", "description": "O", "inputSchema": {}}]`},
	})
}

func TestOpenAPISchema(t *testing.T) {
	c := read(t, python+"\nFastMCP.from_openapi(json.load(open('api.json')))"+openAPI)
	if got := toolNamed(t, c, "b").Get("inputSchema").Get("properties").Get("x").Get("description").Text(); got != "X" {
		t.Errorf("the body's field is described as %q", got)
	}
}
