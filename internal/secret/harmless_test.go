package secret

import (
	"strings"
	"testing"
)

func TestPlaceholdersPublicKeysAndFixturesAreHarmless(t *testing.T) {
	for value, want := range map[string]bool{
		"your-api-key-here":                    true,
		"GITHUB_ACCESS_TOKEN":                  true,
		"SET_BY_THE_LAUNCHER":                  true,
		"changeme123":                          true,
		"pk_live_" + random:                    true,
		"ssh-ed25519 " + random:                true,
		"sk-fake-" + random:                    true,
		"ghp" + "_" + strings.Repeat("ab", 18): true,
		github:                                 false,
		"sk_live" + "_" + random:               false,
		"Access2024":                           false,
		"XKQW_PLMZ_RTVB":                       false,
		"~Kq7vT92mZp4":                         false,
		"correct-horse-battery":                false,
	} {
		if got := IsHarmless(value); got != want {
			t.Errorf("IsHarmless(%q) = %v", value, got)
		}
	}
}

func TestOnlyAKeyThatIsNamedPublicIsTakenToBe(t *testing.T) {
	for name, want := range map[string]bool{
		"STRIPE_PUBLISHABLE_KEY": true,
		"supabase-anon-key":      true,
		"PUBLIC_API_SECRET_KEY":  false,
		"PUBLIC_DB_PASSWORD":     false,
		"SITE_API_KEY":           false,
		"API_KEY":                false,
		"":                       false,
	} {
		if got := IsPublicName(name); got != want {
			t.Errorf("IsPublicName(%q) = %v", name, got)
		}
	}
}
