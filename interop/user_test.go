//go:build interop

package interop

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

// TestMain lets other programs start the test binary in one of its roles.
func TestMain(m *testing.M) {
	roles := map[string]func(args []string) error{"browse": browse, "conformance-client": playScenario}
	if len(os.Args) < 2 || roles[os.Args[1]] == nil {
		os.Exit(m.Run())
	}
	if err := roles[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// inRole returns the command line that starts the test binary in a role.
func inRole(role string) string {
	self, _ := os.Executable()
	return strconv.Quote(self) + " " + role
}

// browse is the browser of a user who consents to everything.
func browse(args []string) error {
	jar, _ := cookiejar.New(nil)
	response, err := (&http.Client{Jar: jar}).Get(args[0])
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, page)
	}
	return nil
}

// user runs toolfence with a home folder and a browser of their own.
type user struct {
	binary, home string
	env          []string
}

func (u user) command(args ...string) *exec.Cmd {
	command := exec.Command(u.binary, args...)
	command.Dir = u.home
	command.Env = append([]string{"HOME=" + u.home, "BROWSER=" + inRole("browse")}, u.env...)
	return command
}

// run returns what toolfence printed, and an error that holds it unless the exit code is 0.
func (u user) run(args ...string) (string, error) {
	out, err := u.command(args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("toolfence %v: %w\n%s", args, err, out)
	}
	return string(out), err
}
