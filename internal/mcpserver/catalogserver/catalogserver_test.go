package catalogserver

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAHostileCatalogCanBeServed(t *testing.T) {
	for name, members := range map[string]string{
		"a repeated key":   `"description": "a", "description": "b"`,
		"a lone surrogate": `"description": "a\ud800"`,
		"invalid UTF-8":    "\"description\": \"a\xff\"",
	} {
		path := filepath.Join(t.TempDir(), "catalog.json")
		text := `{"tools": [{"name": "a", "inputSchema": {"type": "object"}, ` + members + `}]}`
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(path); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
