package allowlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/detect/glyph"
)

func (x *exporter) write(servers []server) ([]byte, error) {
	switch x.Client {
	case Codex:
		return x.codexRequirements(servers), nil
	case Gemini:
		return asJSON(x.geminiSettings(servers))
	default:
		return asJSON(x.managedSettings(servers))
	}
}

func asJSON[T any](settings T) ([]byte, error) {
	text, err := json.Marshal(settings, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return glyph.EscapeUnseenInJSON(string(text) + "\n"), err
}

// managedSettings are those of Claude Code. Copilot has the list alone.
type managedSettings struct {
	IsOnlyList  bool      `json:"allowManagedMcpServersOnly,omitzero"`
	Allowed     []matcher `json:"allowedMcpServers"`
	Permissions struct {
		Deny []string `json:"deny"`
	} `json:"permissions,omitzero"`
}

type matcher struct {
	URL     string   `json:"serverUrl,omitzero"`
	Command []string `json:"serverCommand,omitzero"`
}

func (x *exporter) managedSettings(servers []server) managedSettings {
	settings := managedSettings{IsOnlyList: x.Client == Claude}
	var denied []string
	for _, s := range servers {
		if x.Guard == nil && s.URL != "" {
			settings.Allowed = append(settings.Allowed, matcher{URL: s.URL})
		}
		for _, command := range x.commands(s) {
			settings.Allowed = append(settings.Allowed, matcher{Command: command})
		}
		for _, tool := range s.denied {
			if x.Client == Claude && s.Name != "" {
				denied = append(denied, "mcp__"+plainName(s.Name, '_')+"__"+plainName(tool, '_'))
			}
		}
	}
	compare := func(a, b matcher) int { return cmp.Or(cmp.Compare(a.URL, b.URL), slices.Compare(a.Command, b.Command)) }
	slices.SortFunc(settings.Allowed, compare)
	settings.Allowed = slices.CompactFunc(settings.Allowed, func(a, b matcher) bool { return compare(a, b) == 0 })
	slices.Sort(denied)
	settings.Permissions.Deny = slices.Compact(denied)
	return settings
}

// codexRequirements has the table even if it is empty, since Codex admits every server without one.
// It never gives a command as a string, which would admit any arguments.
func (x *exporter) codexRequirements(servers []server) []byte {
	text := []byte("[mcp_servers]\n")
	for _, s := range servers {
		key := s.Name
		if key != plainName(key, '_') {
			key = tomlString(key)
		}
		commands := x.commands(s)
		if commands == nil {
			text = fmt.Appendf(text, "\n[mcp_servers.%s.identity]\nurl = %s\n", key, tomlString(s.URL))
			continue
		}
		text = fmt.Appendf(text, "\n[mcp_servers.%s.identity.command]\nexecutable = %s\nargs = [\n", key, tomlString(commands[0][0]))
		for _, argument := range commands[0][1:] {
			text = fmt.Appendf(text, "  {match = \"exact\", value = %s},\n", tomlString(argument))
		}
		text = append(text, "]\n"...)
	}
	return text
}

// tomlString also escapes what a reader would not see, which a TOML encoder writes as it is.
func tomlString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r < ' ' || r == '\x7f' || glyph.IsUnseen(r):
			fmt.Fprintf(&quoted, `\U%08X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
