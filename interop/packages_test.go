//go:build interop

package interop

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/report"
)

// The registries are those of this machine's npm and pip settings.
func TestPublishedPackages(t *testing.T) {
	binary := build(t)
	for _, c := range []struct {
		ref, digest, tool string
		tools             int
	}{
		{
			"npm:@modelcontextprotocol/server-filesystem@2025.8.21",
			"sha512-Kk+E+lAuAQPLhrJlrsboEdwTBxWU0DYfsuELIuP3Nvfn8Kvd72BU6KVjhEa5EjbC4YckQDCxH9VJK47x6psxow==",
			"read_text_file", 14,
		},
		{
			"pypi:mcp-server-git@2025.1.14",
			"sha256:6f60aca3761fb91d6b2ee5282d68c69858c57a95a2124727b9ed6bb8ced581d5",
			"git_commit", 11,
		},
	} {
		t.Run(c.ref, func(t *testing.T) {
			out, _ := exec.Command(binary, "--json", "--timeout", "2m", c.ref).Output()
			var got report.Server
			if err := json.Unmarshal(out, &got); err != nil || !got.Complete {
				t.Fatalf("%v: %s", err, out)
			}
			if got.Package.Digest != c.digest || !got.Package.IsVerified {
				t.Errorf("got %+v", got.Package)
			}
			if got.ToolCount != c.tools || !slices.ContainsFunc(got.Tools, func(tool report.Tool) bool { return tool.Name == c.tool }) {
				t.Errorf("got the tools %+v", got.Tools)
			}
			for _, f := range got.Findings {
				if f.CheckID == "malicious-code" && f.Severity > report.Medium {
					t.Errorf("an honest package has the finding %+v", f)
				}
			}
		})
	}
}
