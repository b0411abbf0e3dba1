package reach

import (
	"slices"
	"strings"
	"testing"
)

func TestAToolsRolesFollowFromWhatItDoes(t *testing.T) {
	finder := NewDeedFinder()
	for _, c := range []struct{ name, summary, want string }{
		{"browser_close", "close the page", ""},
		{"browser_navigate_back", "go back to the previous page in the history", ""},
		{"browser_navigate", "navigate to a url", "in out"},
		{"fetch", "", "in out"},
		{"fetch_page", "fetches a web page.", "in out"},
		{"grab", "use this tool to download a web page.", "in out"},
		{"http_post", "sends an http post request to a url.", "out"},
		{"current_address", "gets the url of the page.", ""},
		{"brave_web_search", "performs a web search.", "in"},
		{"get_issue", "get details of an issue.", "in"},
		{"read_inbox", "reads the user's email.", "in private"},
		{"read_email", "looks one up, and gives it in the format asked for.", "in private"},
		{"list_email_labels", "retrieves all gmail labels.", ""},
		{"draft_email", "draft a new email.", ""},
		{"send_email", "sends an email.", "out"},
		{"slack_post_message", "post a new message to a channel", "out"},
		{"read_file", "reads a file from disk.", "private"},
		{"write_file", "writes a file.", ""},
		{"get_file_info", "retrieve metadata about a file.", ""},
		{"get_secret", "returns a secret from the vault.", "private"},
		{"query", "run a read-only sql query", "private"},
		{"list_regions", "lists the regions of aws.", ""},
		{"run_command", "runs a shell command.", "out"},
		{"format", "formats text before you send an email.", ""},
	} {
		var roles []string
		for _, act := range finder.Acts(Tool{Name: c.name, Summary: c.summary}) {
			roles = append(roles, []string{"in", "private", "out"}[act.Role])
		}
		if got := strings.Join(slices.Compact(roles), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
