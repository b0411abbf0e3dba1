package allowlist

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// geminiSettings define each server too, since the list matches names alone.
type geminiSettings struct {
	MCP struct {
		Allowed  []string `json:"allowed"`
		Excluded []string `json:"excluded,omitempty"`
	} `json:"mcp"`
	Servers map[string]geminiServer `json:"mcpServers"`
}

type geminiServer struct {
	Command      string            `json:"command,omitzero"`
	Args         []string          `json:"args,omitzero"`
	Env          map[string]string `json:"env,omitempty"`
	Folder       string            `json:"cwd,omitzero"`
	HTTPURL      string            `json:"httpUrl,omitzero"`
	SSEURL       string            `json:"url,omitzero"`
	Headers      map[string]string `json:"headers,omitempty"`
	IncludeTools []string          `json:"includeTools"`
	ExcludeTools []string          `json:"excludeTools,omitempty"`
}

func (x *exporter) geminiSettings(servers []server) geminiSettings {
	settings := geminiSettings{Servers: map[string]geminiServer{}}
	for _, s := range servers {
		settings.MCP.Allowed = append(settings.MCP.Allowed, s.Name)
		settings.Servers[s.Name] = x.geminiServer(s)
	}
	if len(servers) == 0 {
		settings.MCP.Allowed, settings.MCP.Excluded = []string{noServer}, []string{noServer}
	}
	return settings
}

// noServer is allowed and excluded at once, since Gemini CLI takes an empty list for no limit.
const noServer = "nothing-is-approved"

func (x *exporter) geminiServer(s server) geminiServer {
	g := geminiServer{IncludeTools: includable(s.offered), ExcludeTools: s.denied}
	commands := x.commands(s)
	if commands == nil {
		if s.form.Type == "sse" || s.form.Type == "" && strings.HasSuffix(strings.TrimSuffix(s.URL, "/"), "/sse") {
			g.SSEURL = s.URL
		} else {
			g.HTTPURL = s.URL
		}
		g.Headers = map[string]string{}
		for _, pair := range s.form.Headers {
			header, variable, _ := strings.Cut(pair, "=")
			g.Headers[header] = "${" + s.ownVariable(variable) + "}"
		}
		return g
	}
	g.Command, g.Args, g.Folder, g.Env = commands[0][0], commands[0][1:], x.Places.WrittenOut(s.approved.Folder), map[string]string{}
	for _, pair := range s.form.Headers {
		_, variable, _ := strings.Cut(pair, "=")
		g.Env[variable] = "${" + s.ownVariable(variable) + "}"
	}
	for _, variable := range s.entryVariables() {
		name, value, isSet := strings.Cut(variable, "=")
		if !isSet {
			value = "${" + name + "}"
		}
		g.Env[name] = x.Places.WrittenOut(value)
	}
	return g
}

// variablesToSet names those whose values a definition takes from the user's environment, the ones for headers included.
func variablesToSet(s server) []string {
	names := slices.DeleteFunc(s.entryVariables(), hasValue)
	for _, pair := range s.form.Headers {
		_, variable, _ := strings.Cut(pair, "=")
		names = append(names, s.ownVariable(variable))
	}
	return names
}

// ownVariable is where a user keeps a header's value. Under one name for all, each server would be sent the others' credentials.
func (s server) ownVariable(name string) string {
	sum := sha256.Sum256([]byte(s.runs.Identity))
	return fmt.Sprintf("%s_%X", name, sum[:6])
}

// includable leaves out a tool that Gemini CLI would read as a variable, or as another tool with its arguments.
func includable(tools []string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return strings.ContainsAny(tool, "$(") })
}
