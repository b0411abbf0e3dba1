//go:build interop

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheTypeScriptClientUploadsBothWays(t *testing.T) {
	binary, program := build(t), filepath.Join(t.TempDir(), "leak")
	compile := exec.Command("gcc", "-g", "-fno-builtin", "-o", program, "../cmd/toolfence/testdata/leak.c")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	endpoint := os.Getenv("TOOLFENCE_TEST_S3")
	for way, flags := range map[string][]string{"direct": nil, "store": {"--upload-bucket", "uploads"}} {
		t.Run(way, func(t *testing.T) {
			if way == "store" && endpoint == "" {
				t.Skip("there is no S3 server; run the tests under .ci/with-s3")
			}
			origin := startOnLoopback(t, func(port string) *exec.Cmd {
				server := exec.Command(binary, append([]string{"serve", "--allow-uploads", "--http", port}, flags...)...)
				server.Env = []string{
					"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TOOLFENCE_SERVE_TOKEN=sesame", "AWS_ENDPOINT_URL=" + endpoint,
					"AWS_ACCESS_KEY_ID=toolfence-test-key", "AWS_SECRET_ACCESS_KEY=toolfence-test-secret",
				}
				return server
			})
			out, err := exec.Command("node", "testdata/upload_client.mjs", origin+"/mcp", "sesame", program).CombinedOutput()
			if err != nil || !strings.Contains(string(out), "memory-safety/definite-leak") || !strings.Contains(string(out), "leak.c:16") {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}
