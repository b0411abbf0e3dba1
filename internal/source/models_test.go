package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

func write(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func read(t testing.TB, files map[string]string) *catalog.Catalog {
	t.Helper()
	c, _, err := Read(write(t, files), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// asServer puts a tool's body into a server, unless it is one already.
func asServer(language ir.Language, example string) map[string]string {
	if language == ir.Script {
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
		if !strings.Contains(strings.Join(found, " "), string(flow.Weakness)) {
			found = append(found, string(flow.Weakness))
		}
	}
	if found == nil {
		return "clean"
	}
	return strings.Join(found, " ")
}

func TestEveryDataFileHoldsToItsExamples(t *testing.T) {
	for _, language := range []ir.Language{ir.Python, ir.Script} {
		for _, file := range models.Of(language).Files {
			if file.Models != nil && (len(file.Examples) < 2 || file.Examples["clean"] == nil) {
				t.Errorf("%s needs a flawed and a clean example", file.Name)
			}
			for want, examples := range file.Examples {
				for _, example := range examples {
					if got := weaknessesIn(t, read(t, asServer(language, example))); got != want {
						t.Errorf("%s: got %s, want %s, for:\n%s", file.Name, got, want, example)
					}
				}
			}
		}
	}
}
