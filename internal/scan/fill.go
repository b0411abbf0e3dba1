package scan

import (
	"cmp"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

const (
	maxLabelBytes   = 120
	maxMessageBytes = 600
	maxOutputLines  = 12
)

// fill completes a report. Whatever came from the server is masked before it is shortened.
func fill(server *report.Server, c *catalog.Catalog, result checks.Result) {
	label := func(v catalog.Value) string {
		return shorten(result.Mask(cmp.Or(v.Text(), numberIn(v))), maxLabelBytes)
	}
	info := c.ServerInfo()
	server.ServerName, server.ServerVersion = label(info.Get("name")), label(info.Get("version"))
	server.ProtocolVersion = label(c.Field("protocolVersion"))
	if c.Connection != nil {
		server.ProtocolVersion = shorten(result.Mask(c.Connection.ProtocolVersion), maxLabelBytes)
		if c.Connection.Wire != catalog.Stdio {
			server.Wire = string(c.Connection.Wire)
		}
	}
	server.PromptCount, server.ResourceCount = len(c.Of(catalog.Prompt)), len(c.Of(catalog.Resource))+len(c.Of(catalog.Template))
	server.Findings, server.Tools, server.Tokens = result.Findings, result.Tools, result.Tokens
	server.Errors = append(server.Errors, result.Problems...)
	for i := range server.Errors {
		problem := &server.Errors[i]
		problem.Message, problem.Output = shorten(result.Mask(problem.Message), maxMessageBytes), lastLines(result.Mask(problem.Output))
	}
	server.Finish()
}

func numberIn(v catalog.Value) string {
	if v.Type() != catalog.Number {
		return ""
	}
	return v.Raw()
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func lastLines(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = lines[max(len(lines)-maxOutputLines, 0):]
	for i, line := range lines {
		lines[i] = shorten(line, maxMessageBytes)
	}
	return strings.Join(lines, "\n")
}
