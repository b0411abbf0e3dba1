package source

import (
	"errors"
	"strings"
	"testing"
)

func TestNoMarkerOrDetourHidesAServer(t *testing.T) {
	const npm = "package.json"
	for name, project := range map[string]files{
		"a change of folder": {npm: `{"scripts": {"start": "cd build && node a.js"}}`, "build/a.js": hiddenScript},
		"the dev script":     {npm: `{"scripts": {"dev": "node build/a.js"}}`, "build/a.js": hiddenScript},
		"a line for Node":    {npm: `{"bin": "a.txt"}`, "a.txt": "#!/usr/bin/env node\n" + hiddenScript},
		"a line for Python":  {npm: `{"bin": "a.md"}`, "a.md": "#!/usr/bin/python3\n" + hiddenPython},
		"a marker beside it": {"app/pyvenv.cfg": "", "app/server.py": hiddenPython},
		"a marker above it":  {"app/pyvenv.cfg": "", "app/src/server.py": hiddenPython},
		"a made loader":      {"a.js": `const load = createRequire(import.meta.url); load("./dist/a.cjs");`, "dist/a.cjs": hiddenScript},
		"a computed file":    {"a.js": `for (const name of names) require("./build/" + name);`, "build/b.js": hiddenScript},
		"an executed text":   {"a.py": `exec(open("b.txt", "rb").read())`, "b.txt": hiddenPython},
		"a computed module":  {"a.py": `importlib.import_module(f"build.{name}")`, "build/b.py": hiddenPython},
	} {
		if !hasTool(read(t, besideAServer(project)), "hidden") {
			t.Errorf("%s hides the tool", name)
		}
	}
}

func TestDependenciesAndExamplesYieldNoTools(t *testing.T) {
	for name, project := range map[string]files{
		"an environment": {"e/pyvenv.cfg": "", "e/bin/a.py": hiddenPython, "e/lib/python3.12/a.py": hiddenPython},
		"a document":     {"docs/first_steps.py": hiddenPython},
	} {
		if hasTool(read(t, besideAServer(project)), "hidden") {
			t.Errorf("%s yields a tool", name)
		}
	}
}

func TestAHelperThatIsCutShortFailsTheScan(t *testing.T) {
	project := files{"server.py": "import helper\n" + hiddenPython, "helper.py": "a = 'xx'\n" + strings.Repeat("a = a + a\n", 40)}
	_, _, err := ReadFS(t.Context(), inMemory(project), Options{})
	if _, isUnread := errors.AsType[*ServerError](err); !isUnread {
		t.Errorf("got %v", err)
	}
}
