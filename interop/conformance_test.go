//go:build interop

package interop

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// scenarios holds what a user does in each client scenario of the official conformance suite that applies to toolfence.
var scenarios = map[string]func(scenario) error{
	"initialize":               scenario.scan,
	"request-metadata":         scenario.scan,
	"http-standard-headers":    scenario.scan,
	"json-schema-ref-no-deref": scenario.scan,

	"tools_call":                probing("add_numbers"),
	"sse-retry":                 probing("test_reconnection"),
	"http-invalid-tool-headers": probing("valid_tool"),
	"http-custom-headers":       probing("test_custom_headers", "test_custom_headers_null"),

	"auth/metadata-default":                     scenario.signInAndScan,
	"auth/metadata-var1":                        scenario.signInAndScan,
	"auth/metadata-var2":                        scenario.signInAndScan,
	"auth/metadata-var3":                        scenario.signInAndScan,
	"auth/scope-from-www-authenticate":          scenario.signInAndScan,
	"auth/scope-from-scopes-supported":          scenario.signInAndScan,
	"auth/scope-omitted-when-undefined":         scenario.signInAndScan,
	"auth/token-endpoint-auth-basic":            scenario.signInAndScan,
	"auth/token-endpoint-auth-post":             scenario.signInAndScan,
	"auth/token-endpoint-auth-none":             scenario.signInAndScan,
	"auth/2025-03-26-oauth-metadata-backcompat": scenario.signInAndScan,
	"auth/2025-03-26-oauth-endpoint-fallback":   scenario.signInAndScan,
	"auth/offline-access-scope":                 scenario.signInAndScan,
	"auth/offline-access-not-supported":         scenario.signInAndScan,
	"auth/iss-supported":                        scenario.signInAndScan,
	"auth/iss-not-advertised":                   scenario.signInAndScan,
	"auth/pre-registration":                     scenario.signInAndScan,

	"auth/basic-cimd":                     scenario.signInByMetadataDocument,
	"auth/client-credentials-basic":       scenario.scanAsMachine,
	"auth/scope-retry-limit":              turnedAway("HTTP 403", nil),
	"auth/authorization-server-migration": turnedAway("toolfence login again", scenario.signInAndScan),

	"auth/resource-mismatch":        refusingToSignIn("about another resource"),
	"auth/metadata-issuer-mismatch": refusingToSignIn("whose metadata is about"),
	"auth/iss-supported-missing":    refusingToSignIn("came from another issuer"),
	"auth/iss-wrong-issuer":         refusingToSignIn("came from another issuer"),
	"auth/iss-unexpected":           refusingToSignIn("came from another issuer"),
	"auth/iss-normalized":           refusingToSignIn("came from another issuer"),
}

// inapplicable holds the other scenarios, with the reason.
var inapplicable = map[string]string{
	"elicitation-sep1034-client-defaults": "It wants a form accepted, and toolfence declines every elicitation.",
	"sep-2322-client-request-state":       "It wants a tool's request for input fulfilled, and toolfence gives a server no input.",
	"json-schema-2020-12-preservation":    "It wants a schema passed as a tool's argument, and the probe sends only values of its own.",
	"auth/scope-step-up":                  "It wants a second sign-in for a tool call, and only login starts a sign-in.",

	"auth/client-credentials-jwt":           "An optional extension: a client that signs with a private key.",
	"auth/enterprise-managed-authorization": "An optional extension: an identity provider's token is exchanged.",
	"auth/wif-jwt-bearer":                   "An optional extension: a workload's token is exchanged.",
	"auth/dpop":                             "An optional extension: tokens that are bound to a key.",
	"auth/dpop-nonce":                       "An optional extension: tokens that are bound to a key.",

	"sep-2640-client-no-prefetch":        "It is skipped for a client that does not list skills.",
	"sep-2640-client-verify-digest":      "It is about loading a skill, and toolfence loads none.",
	"sep-2640-client-verify-size":        "It is about loading a skill, and toolfence loads none.",
	"sep-2640-client-verify-frontmatter": "It is about loading a skill, and toolfence loads none.",
}

// failedByInitialize are the checks of request-metadata that take any initialize for a malformed request of the stateless
// revision. A scan sends one on purpose, because real servers answer it without offering it.
var failedByInitialize = []string{
	"sep-2575-http-client-sends-version-header", "sep-2575-client-populates-meta", "sep-2575-client-sends-client-info",
}

// scenario is a user, and the server that the suite has set up for them.
type scenario struct {
	user
	url    string
	client struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
}

// scan succeeds if the scan was complete, whatever it found.
func (s scenario) scan() error {
	_, err := s.run("--fail-on", "off", s.url)
	return err
}

func (s scenario) signIn() error {
	args := []string{"login", s.url}
	if s.client.ID != "" {
		args = append(args, "--client-id", s.client.ID)
		s.env = []string{"TOOLFENCE_CLIENT_SECRET=" + s.client.Secret}
	}
	_, err := s.run(args...)
	return err
}

func (s scenario) signInAndScan() error {
	if err := s.signIn(); err != nil {
		return err
	}
	return s.scan()
}

func (s scenario) signInByMetadataDocument() error {
	s.client.ID = "https://conformance-test.local/client-metadata.json" // only compared, never fetched
	return s.signInAndScan()
}

func (s scenario) scanAsMachine() error {
	// A user knows their issuer, but the suite does not pass it on.
	response, err := http.Get(strings.Replace(s.url, "/mcp", "/.well-known/oauth-protected-resource/mcp", 1))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var metadata struct {
		Issuers [1]string `json:"authorization_servers"`
	}
	if err := json.UnmarshalRead(response.Body, &metadata); err != nil {
		return err
	}
	s.env = []string{
		"TOOLFENCE_CLIENT_ID=" + s.client.ID,
		"TOOLFENCE_CLIENT_SECRET=" + s.client.Secret,
		"TOOLFENCE_ISSUER=" + metadata.Issuers[0],
	}
	return s.scan()
}

func probing(tools ...string) func(scenario) error {
	return func(s scenario) error {
		args := []string{"probe", "--fail-on", "off", "--rate", "500", s.url}
		for _, tool := range tools {
			args = append(args, "--tool", tool)
		}
		_, err := s.run(args...)
		return err
	}
}

func refusingToSignIn(reason string) func(scenario) error {
	return func(s scenario) error { return mustFail(s.signIn(), reason) }
}

// turnedAway signs in, expects the scan to stop with a message, and then does what the message advises, if anything.
func turnedAway(message string, next func(scenario) error) func(scenario) error {
	return func(s scenario) error {
		if err := s.signIn(); err != nil {
			return err
		}
		if err := mustFail(s.scan(), message); err != nil || next == nil {
			return err
		}
		return next(s)
	}
}

func mustFail(err error, message string) error {
	if err == nil {
		return fmt.Errorf("it succeeded, and should have said %q", message)
	}
	if unwrapped := strings.Join(strings.Fields(err.Error()), " "); !strings.Contains(unwrapped, message) {
		return fmt.Errorf("it should have said %q: %w", message, err)
	}
	return nil
}

// played is printed after a scenario that went as planned, since the suite does not save the client's exit code.
const played = "played"

// playScenario is the client that the suite starts. Its arguments are toolfence, a folder for homes, and the server's URL.
func playScenario(args []string) error {
	play := scenarios[os.Getenv("MCP_CONFORMANCE_SCENARIO")]
	if play == nil {
		return errors.New("the scenario does not apply")
	}
	home, err := os.MkdirTemp(args[1], "")
	if err != nil {
		return err
	}
	s := scenario{user: user{binary: args[0], home: home}, url: args[2]}
	if context := os.Getenv("MCP_CONFORMANCE_CONTEXT"); context != "" {
		if err := json.Unmarshal([]byte(context), &s.client); err != nil {
			return err
		}
	}
	if err := play(s); err != nil {
		return err
	}
	_, err = fmt.Print(played)
	return err
}

func conformance(args ...string) *exec.Cmd {
	return exec.Command("node", slices.Concat([]string{"--import", "./testdata/loopback.mjs", "node_modules/.bin/conformance"}, args)...)
}

// listScenarios returns the revisions of each client scenario.
func listScenarios(t *testing.T) map[string][]string {
	out, err := conformance("list", "--client").CombinedOutput()
	if err != nil {
		t.Fatalf("the suite needs npm install in interop/, and Node 22 or later: %v\n%.500s", err, out)
	}
	listed := map[string][]string{}
	for _, match := range regexp.MustCompile(`(?m)^ +- (\S+) \[(.*)\]$`).FindAllStringSubmatch(string(out), -1) {
		listed[match[1]] = strings.Split(match[2], ",")
	}
	return listed
}

func TestConformance(t *testing.T) {
	const modern = "2026-07-28"
	listed := listScenarios(t)
	for name := range listed {
		if (scenarios[name] == nil) == (inapplicable[name] == "") {
			t.Errorf("%s must be in either scenarios or inapplicable", name)
		}
	}
	if len(listed) != len(scenarios)+len(inapplicable) {
		t.Errorf("the suite has %d scenarios, and the two lists have %d", len(listed), len(scenarios)+len(inapplicable))
	}
	binary := build(t)
	// A scenario checks other things in each protocol era. By default, it runs in the older one if it can.
	for _, revision := range []string{"default", modern} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			results := t.TempDir()
			client := fmt.Sprintf("%s %q %q", inRole("conformance-client"), binary, t.TempDir())
			args := []string{"client", "--suite", "all", "--command", client, "--timeout", "120000", "--output-dir", results}
			if revision == modern {
				args = append(args, "--spec-version", modern)
			}
			conformance(args...).Run() // it runs them all at once, and fails for those that do not apply
			for name := range scenarios {
				if revision != modern || slices.Contains(listed[name], modern) {
					t.Run(name, func(t *testing.T) { checkResult(t, filepath.Join(results, name)) })
				}
			}
		})
	}
}

// checkResult reads the folder that the suite names after a scenario and the time.
func checkResult(t *testing.T, prefix string) {
	folders, _ := filepath.Glob(prefix + "-????-??-??T*")
	if len(folders) != 1 {
		t.Fatalf("the suite saved %d results", len(folders))
	}
	read := func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(folders[0], name))
		return data
	}
	if string(read("stdout.txt")) != played {
		t.Errorf("%s", read("stderr.txt"))
	}
	var checks []struct {
		ID           string `json:"id"`
		Status       string `json:"status"`
		Description  string `json:"description"`
		ErrorMessage string `json:"errorMessage"`
	}
	if err := json.Unmarshal(read("checks.json"), &checks); err != nil {
		t.Fatal(err)
	}
	hasPassedAny := false
	failures := map[string]string{} // a probe repeats a check with each call
	for _, check := range checks {
		switch check.Status {
		case "SUCCESS":
			hasPassedAny = true
		case "FAILURE", "WARNING":
			failures[check.ID] = check.Description + ". " + check.ErrorMessage
		}
	}
	for id, failure := range failures {
		if !slices.Contains(failedByInitialize, id) {
			t.Errorf("%s: %s", id, failure)
		}
	}
	if !hasPassedAny {
		t.Error("no check passed")
	}
}
