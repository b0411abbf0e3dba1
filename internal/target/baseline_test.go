package target

import (
	"strings"
	"testing"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
)

func TestAnUpgradeFindsTheBaselineThatTheFirstReleaseWrote(t *testing.T) {
	store := baseline.Store{Dir: t.TempDir()}
	for _, line := range []string{"npx -y cities@1.0.0 ./data --token hunter22", "npx -y towns@1.0.0"} {
		args := strings.Fields(line)
		key, shown := baseline.CommandKey(args, "/shop"), NewCommand(args, nil).Shown()
		if err := store.Save(key, shown, baseline.Of(&catalog.Catalog{}, strings.Clone), time.Now()); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ line, folder, want string }{
		{"npx cities@1.1.0 ./data --token hunter22", "/shop", "npx -y cities@1.0.0 ./data --token ****"},
		{"npx cities@1.1.0 ./data --token hunter22", "/elsewhere", ""},
		{"npx cities@1.1.0 ./other --token hunter22", "/shop", ""},
		{"bunx towns@2.0.0", "/elsewhere", "npx -y towns@1.0.0"},
	} {
		earlier, err := store.Load(baselineKeyOf(strings.Fields(c.line), c.folder))
		got := ""
		if earlier != nil {
			got = earlier.InheritedFrom()
		}
		if err != nil || got != c.want {
			t.Errorf("%s in %s: got %q, %v", c.line, c.folder, got, err)
		}
	}
}
