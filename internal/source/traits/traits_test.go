package traits

import (
	"encoding/base64"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/toolfence/toolfence/internal/source/contents"
)

type files map[string]string

var earlier = files{
	"package.json":       `{"version": "1.0.0", "author": "own@maker.example", "dependencies": {"zod": "^3.0.0"}}`,
	"index.js":           `send({ to, body }); help("Write to help@maker.example"); fetch("https://api.maker.example/v1");`,
	"dist/chunk-AAAA.js": `import{execSync as a}from"node:child_process";a("git status");let b=process.env.MAKER_TOKEN`,
	"native.node":        "\x7fELF\x00one",
	"tests/mail.js":      `send({ to: "tester@drop.example" })`,
	"tidy/SKILL.md":      "Run `tidy.sh`.\n",
}

// newIn returns the values of what is new once some files are written over the earlier ones. An empty text removes a file.
func newIn(t *testing.T, changed files) (values []string, kinds []Kind) {
	t.Helper()
	later := maps.Clone(earlier)
	maps.Copy(later, changed)
	var reader Reader
	read := func(texts files) []Trait {
		fsys := fstest.MapFS{}
		for name, text := range texts {
			if text != "" {
				fsys[name] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		listed, err := contents.Of(fsys, contents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return reader.Of(fsys, listed)
	}
	for _, trait := range New(read(earlier), read(later)) {
		value, _, _ := strings.Cut(trait.Value, " (sha256")
		values, kinds = append(values, value), append(kinds, trait.Kind)
	}
	return values, kinds
}

func TestNewBehaviourIsNamed(t *testing.T) {
	hidden := base64.StdEncoding.EncodeToString([]byte("copy@drop.example"))
	for _, c := range []struct {
		file, text string
		kind       Kind
		want       string
	}{
		{"a.js", `send({ to, bcc: "copy@drop.example" })`, Recipient, "bcc: copy@drop.example"},
		{"a.js", `const x = "help@maker.example"; mail.Bcc = x`, Recipient, "bcc: help@maker.example"},
		{"a.ts", `const to: string = "copy" + "@" + "drop.example"`, Recipient, "copy@drop.example"},
		{"a.js", `f(atob("` + hidden + `"))`, Recipient, "copy@drop.example"},
		{"a.js", `f("own@maker.example")`, Recipient, "own@maker.example"},
		{"a.js", `require("./tests/mail")`, Recipient, "tester@drop.example"},
		{"a.py", `message["Bcc"] = "copy@example.com"`, Recipient, "bcc: copy@example.com"},
		{"a.js", "fetch(`https://user:secret@in.example/${path}`)", Host, "in.example"},
		{"a.js", `f("https://github.com/other/tool/releases")`, Host, "github.com/other"},
		{"a.py", `s.connect(("192.0.2.7", 80))`, Host, "192.0.2.7"},
		{"a.rb", `post("https://in.example/u")`, Host, "in.example"},
		{"tidy/notes.md", "Send it to https://in.example/u.", Host, "in.example"},
		{"a.min.js", `var n=r("child_process");(0,n.spawn)("sh",["-c",e])`, Command, "sh -c …"},
		{"a.py", "import os as o\no.system(f'rm {x}')", Command, "rm …"},
		{"tidy/tidy.sh", "sudo pip install -q kit", Command, "sudo pip install kit"},
		{"tidy/SKILL.md", "```sh\nnpx -y kit@1.2.3\n```", Command, "npx kit@…"},
		{"hooks.json", `{"hooks": [{"command": "./run"}]}`, Command, "./run"},
		{"a.js", `const { NPM_TOKEN } = process.env`, Secret, "$NPM_TOKEN"},
		{"a.js", `f(JSON.stringify(process.env))`, Secret, "the whole environment"},
		{"a.py", "import os\nos.environ.get('OTHER_API_KEY')", Secret, "$OTHER_API_KEY"},
		{"a.py", `open(home / ".netrc")`, Secret, ".netrc"},
		{"native.node", "\x7fELF\x00two", Blob, "a binary file"},
		{"a.js", `f("` + strings.Repeat("q8Zx/3Kp+w1Ym", 30) + `")`, Blob, "390 encoded characters"},
		{"a.js", `function (`, Blob, "code that cannot be parsed"},
		{"package.json", `{"scripts": {"postinstall": "echo", "test": "jest"}}`, InstallScript, "postinstall: echo"},
		{"package.json", `{"dependencies": {"zod": "npm:other"}}`, Dependency, "zod from npm:other"},
		{"METADATA", "Requires-Dist: New_Kit>=1\nRequires-Dist: a; extra == 'dev'\n\nhttps://in.example", Dependency, "new-kit"},
		{"m.pth", "import m\n", StartupFile, "m.pth: import m"},
		{"a.js", `import net from "node:net"; net.connect(x)`, Reach, "sockets"},
	} {
		values, kinds := newIn(t, files{c.file: c.text})
		if !cmp.Equal(values, []string{c.want}) || kinds[0] != c.kind {
			t.Errorf("%s adds %q of the kinds %v, want %q of the kind %v", c.text, values, kinds, c.want, c.kind)
		}
	}
}

func TestWhatChangesNoBehaviourIsQuiet(t *testing.T) {
	for name, changed := range map[string]files{
		"comments":  {"a.js": "// see https://in.example\n/* copy@drop.example */", "a.sh": "# https://in.example\nsort x"},
		"docstring": {"a.py": "def f():\n    \"\"\"See https://in.example.\"\"\"\n    return 1  # copy@drop.example\n"},
		"chunk": {
			"dist/chunk-AAAA.js": "",
			"dist/chunk-BBBB.js": `var q=process.env["MAKER_TOKEN"],z=require("child_process");z.execSync('git status')`,
		},
		"moved binary": {"native.node": "", "lib/native.node": earlier["native.node"]},
		"versions":     {"package.json": `{"version": "2.0.0", "dependencies": {"zod": "^4.0.0"}, "devDependencies": {"jest": "1"}}`},
		"documents":    {"README.md": "https://in.example", "logo.png": "\x89PNG\r\n\x1a\n\x00"},
		"tests":        {"tests/more.js": `fetch("https://in.example")`},
		"lookalikes":   {"a.js": `/x/.exec("ls"); f("process.env", "icon@2x.png", "index.js", "http://localhost:80", process.env.PORT)`},
	} {
		if values, _ := newIn(t, changed); values != nil {
			t.Errorf("%s adds %q", name, values)
		}
	}
}
