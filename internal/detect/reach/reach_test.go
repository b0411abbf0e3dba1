package reach

import (
	"strings"
	"testing"
)

func TestReach(t *testing.T) {
	classifier := NewClassifier()
	for _, c := range []struct{ name, summary, parameter, want string }{
		{"run_command", "", "", "shell"},
		{"do_it", "executes a shell command.", "", "shell"},
		{"format_text", "formats text.", "shell_command", "shell"},
		{"executePython", "", "", "code"},
		{"get_secret_value", "", "", "credential"},
		{"delete_file", "", "", "destructive file"},
		{"ask", "runs a sql query.", "", "database"},
		{"summarise", "", "url", "network"},
		{"notify", "sends an email.", "", "mail"},
		{"notify", "sends an email to any outside address.", "", "mail"},
		{"contacts", "lists the email addresses of a team.", "", ""},
		{"browser_click", "", "", "browser"},
		{"list_s3_buckets", "", "", "cloud"},
		{"lookup_city", "returns the population of a city.", "city", ""},
		{"format", "formats text and never executes shell commands.", "", ""},
		{"get_token_price", "returns a token's price.", "zip_code", ""},
		{"list_deleted_runs", "lists the runs of a workflow.", "profile", ""},
	} {
		got := classifier.OfName(c.name) | classifier.OfSummary(c.summary) | classifier.OfParameter(c.parameter, "")
		if names := strings.Join(got.Names(), " "); names != c.want {
			t.Errorf("%s: got %q, want %q", c.name, names, c.want)
		}
	}
}
