package source

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/script"
)

const flawed = "import os\n@mcp.tool()\ndef t(x):\n    os.system('du ' + x)\n"

// write puts files into a new folder on disk.
func write(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, inMemory(files)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func inMemory(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func read(t testing.TB, files map[string]string) *catalog.Catalog {
	t.Helper()
	c, _, err := ReadFS(t.Context(), inMemory(files), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// listed returns each item as JSON.
func listed(c *catalog.Catalog) (items []string) {
	for _, item := range c.Items {
		items = append(items, string(catalog.Encoding{}.Append(nil, item.Value)))
	}
	return items
}

// asServer puts a tool's body into a server, unless it is one already.
func asServer(language *ir.Language, example string) map[string]string {
	if language == script.Language {
		if !strings.Contains(example, "import ") && !strings.Contains(example, "addTool") {
			example = `server.tool("t", {}, async ({ x, path, url, query }) => {` + "\n" + example + "\n});"
		}
		return map[string]string{"server.ts": example}
	}
	if !strings.Contains(example, "def ") {
		example = "@mcp.tool()\ndef t(x, path, url, query):\n    " + strings.ReplaceAll(example, "\n", "\n    ")
	}
	return map[string]string{"server.py": example}
}

func weaknessesIn(t testing.TB, c *catalog.Catalog) string {
	t.Helper()
	for _, gap := range c.Source.Gaps {
		if gap.Kind == catalog.UnreadFile || gap.Kind == catalog.CutShort {
			t.Errorf("gap: %+v", gap)
		}
	}
	var found []string
	for _, flow := range c.Source.Flows {
		if !slices.Contains(found, string(flow.Weakness)) {
			found = append(found, string(flow.Weakness))
		}
	}
	if found == nil {
		return "clean"
	}
	return strings.Join(found, " ")
}
