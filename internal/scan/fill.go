package scan

import (
	"cmp"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

const (
	maxLabelBytes   = 120
	maxMessageBytes = 600
	maxOutputLines  = 12
)

// fill completes a report. Whatever came from the server is masked before it is shortened.
func fill(server *report.Server, c *catalog.Catalog, result checks.Result) {
	label := func(v catalog.Value) string {
		return words.Shorten(result.Mask(cmp.Or(v.Text(), numberIn(v))), maxLabelBytes)
	}
	info := c.ServerInfo()
	server.ServerName, server.ServerVersion = label(info.Get("name")), label(info.Get("version"))
	server.ProtocolVersion = label(c.Field("protocolVersion"))
	if c.Connection != nil {
		server.ProtocolVersion = words.Shorten(result.Mask(c.Connection.ProtocolVersion), maxLabelBytes)
		if c.Connection.Wire != catalog.Stdio {
			server.Wire = string(c.Connection.Wire)
		}
	}
	server.PromptCount, server.ResourceCount = len(c.Of(catalog.Prompt)), len(c.Of(catalog.Resource))+len(c.Of(catalog.Template))
	server.Findings, server.Tools, server.Tokens = result.Findings, result.Tools, result.Tokens
	server.Errors = append(server.Errors, result.Problems...)
	for i := range server.Errors {
		problem := &server.Errors[i]
		problem.Message, problem.Output = words.Shorten(result.Mask(problem.Message), maxMessageBytes), lastLines(result.Mask(problem.Output))
	}
	if server.Sandbox != nil {
		for i, path := range server.Sandbox.Read {
			server.Sandbox.Read[i] = result.Mask(path)
		}
	}
	server.Finish()
}

func problemOf(failure *transport.Error) report.Problem {
	return report.Problem{Code: failure.Code, Message: failure.Message, Output: failure.Output, Remediation: failure.Remedy}
}

// problemFrom takes an error of the form "cause; next step" apart.
func problemFrom(code string, err error) report.Problem {
	cause, remedy, _ := strings.Cut(err.Error(), "; ")
	remedy = cmp.Or(remedy, "correct that, and try again")
	return report.Problem{Code: code, Message: cause, Remediation: strings.ToUpper(remedy[:1]) + remedy[1:] + "."}
}

func numberIn(v catalog.Value) string {
	if v.Type() != catalog.Number {
		return ""
	}
	return v.Raw()
}

func lastLines(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = lines[max(len(lines)-maxOutputLines, 0):]
	for i, line := range lines {
		lines[i] = words.Shorten(line, maxMessageBytes)
	}
	return strings.Join(lines, "\n")
}
