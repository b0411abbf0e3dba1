package launch

import (
	"slices"
	"testing"
)

func TestAtVersionChangesOnlyThePackage(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y cities cities":                       "npx -y cities@1.2.3 cities",
		"bunx @acme/cities@next":                     "bunx @acme/cities@1.2.3",
		"pnpm dlx cities@^1":                         "pnpm dlx cities@1.2.3",
		"npx --package=cities cities":                "npx --package=cities@1.2.3 cities",
		"npx towns@npm:cities@latest":                "npx towns@npm:cities@1.2.3",
		"env A=cities npx cities":                    "env A=cities npx cities@1.2.3",
		"cmd /c 'npx -y cities'":                     "cmd /c 'npx -y cities@1.2.3'",
		"npx n":                                      "npx n@1.2.3",
		"uvx Cities_MCP@latest":                      "uvx Cities_MCP@1.2.3",
		"uvx cities[cli]":                            "uvx cities[cli]==1.2.3",
		"uvx --with cities-kit --from cities>=1 run": "uvx --with cities-kit --from cities==1.2.3 run",
		"pipx run cities":                            "pipx run cities==1.2.3",
	} {
		if got, _ := AtVersion(Words(command), "1.2.3"); !slices.Equal(got, Words(want)) {
			t.Errorf("%s becomes %q, want %s", command, got, want)
		}
	}
}

func TestAtVersionTakesNothingButAVersion(t *testing.T) {
	for _, version := range []string{"", "latest", "1.2", "^1.2.3", "github:other/code", "1.2.3-a.tgz", "1.2.3 --call=x", "../x"} {
		if got, isPinned := AtVersion(Words("npx cities"), version); isPinned {
			t.Errorf("%q gives %q", version, got)
		}
	}
}
