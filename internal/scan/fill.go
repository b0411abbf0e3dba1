package scan

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// MaxMessageBytes is where a report cuts a message that may quote a server.
const MaxMessageBytes = 600

const (
	maxLabelBytes  = 120
	maxOutputLines = 12
)

// Fill completes a report. Whatever came from the server is masked before it is shortened.
func Fill(server *report.Server, c *catalog.Catalog, result checks.Result) {
	label := func(text string) string { return words.Shorten(result.Mask(text), maxLabelBytes) }
	info := c.ServerInfo()
	server.ServerName = label(textOrNumber(info.Get("name")))
	server.ServerVersion = label(textOrNumber(info.Get("version")))
	server.ProtocolVersion = label(textOrNumber(c.Field("protocolVersion")))
	if c.Connection != nil {
		server.ProtocolVersion = label(c.Connection.ProtocolVersion)
		if c.Connection.Wire != catalog.Stdio {
			server.Wire = string(c.Connection.Wire)
		}
	}
	if p := server.Package; p != nil {
		p.Name, p.Version, p.File = label(p.Name), label(p.Version), label(p.File)
	}
	if c.Source != nil {
		server.Holds = c.Source.Holds
	}
	server.PromptCount = len(c.Of(catalog.Prompt))
	server.ResourceCount = len(c.Of(catalog.Resource)) + len(c.Of(catalog.Template))
	server.Findings = result.Findings
	server.Tools = result.Tools
	server.Tokens = result.Tokens
	server.Errors = append(server.Errors, result.Problems...)
	for i := range server.Errors {
		p := &server.Errors[i]
		p.Message = words.Shorten(result.Mask(p.Message), MaxMessageBytes)
		p.Output = lastLines(result.Mask(p.Output))
	}
	if server.Sandbox != nil {
		for i, path := range server.Sandbox.Read {
			server.Sandbox.Read[i] = result.Mask(path)
		}
	}
	server.Finish()
}

func textOrNumber(v catalog.Value) string {
	if v.Type() == catalog.Number {
		return v.Raw()
	}
	return v.Text()
}

func lastLines(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) > maxOutputLines {
		lines = lines[len(lines)-maxOutputLines:]
	}
	for i, line := range lines {
		lines[i] = words.Shorten(line, MaxMessageBytes)
	}
	return strings.Join(lines, "\n")
}
