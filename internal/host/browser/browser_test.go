//go:build unix

package browser

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestBrowserVariable(t *testing.T) {
	const address = "https://example.com/?a=$HOME&b=%s c"
	program := filepath.Join(t.TempDir(), "my browser")
	os.WriteFile(program, []byte("#!/bin/sh\nprintf '[%s]' \"$@\" >\"$0.args\"\n"), 0o700)
	for variable, want := range map[string]string{
		program:                               "[" + address + "]",
		strconv.Quote(program) + " --new-tab": "[--new-tab][" + address + "]",
		strconv.Quote(program) + " --url=%s last": "[--url=" + address + "][last]",
		program + "-missing::" + program:          "[" + address + "]",
	} {
		t.Setenv("BROWSER", variable)
		err := Open(address)
		if got, _ := os.ReadFile(program + ".args"); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", variable, got, err)
		}
		os.Remove(program + ".args")
	}
	t.Setenv("BROWSER", program)
	for _, refused := range []string{"file:///page", "--flag", "https:page"} {
		if Open(refused) == nil {
			t.Errorf("opened %s", refused)
		}
	}
}
