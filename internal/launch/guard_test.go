package launch

import "testing"

func TestAGuardsFlagsDoNotPassForItsServer(t *testing.T) {
	for line, want := range map[string]string{
		"toolfence guard --log https://good https://evil":     "https://evil",
		"toolfence guard https://evil -lock=https://good":     "https://evil",
		"toolfence guard --lock https://good --stdio evil":    "evil",
		"toolfence guard --stdio evil --stdio good":           "evil --stdio good",
		"toolfence guard --log https://good":                  "",
		"toolfence guard --log --stdio good":                  "",
		"toolfence guard --unheard-of https://good":           "",
		"toolfence guard uninstall https://good":              "",
		"toolfence guard https://good https://evil":           "",
		"toolfence guard https://evil --stdio good":           "",
		"toolfence guard --header-env A=B --monitor ${WHERE}": "${WHERE}",
	} {
		server := typed(line, laptop)
		if server.IsGuarded != (want != "") || server.IsGuarded && server.Identity != want {
			t.Errorf("%s: guarded is %t and the identity %q, want %q", line, server.IsGuarded, server.Identity, want)
		}
	}
}

func TestAVariableThatTheGuardSetsIsPartOfTheLaunch(t *testing.T) {
	guarded := typed("toolfence guard --env NODE_OPTIONS=-r --stdio npx a@1", laptop)
	if got := partsThatDiffer(typed("npx a@1", laptop), guarded); got != "variables" {
		t.Errorf("got %q", got)
	}
}
