package target

import "testing"

func TestASecretServesOnlyItsOwnClient(t *testing.T) {
	t.Setenv("TOOLFENCE_CLIENT_SECRET", "secret")
	for owner, want := range map[string]string{"": "secret", "mine": "secret", "other": ""} {
		t.Setenv("TOOLFENCE_CLIENT_ID", owner)
		if got := RegisteredClient("mine"); got.ID != "mine" || got.Secret != want {
			t.Errorf("with TOOLFENCE_CLIENT_ID=%s: got %+v", owner, got)
		}
	}
}
