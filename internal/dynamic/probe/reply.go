package probe

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/transport"
)

// reply is a tool's answer, with all its strings in one text.
type reply struct {
	text    string
	isError bool
	// isHTTPError is set if the error was no MCP message, and so came from no handler.
	isHTTPError bool
	// failure is set if there was no answer.
	failure *transport.Error
	// visits reached the listener meanwhile.
	visits []visit
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|invalid|required|missing|must be|expected|fail|unknown|unsupported|not (?:allowed|found|valid)`)
})

func replyOf(result catalog.Value, failure *transport.Error) reply {
	switch {
	case failure == nil:
	case failure.Code == problem.ServerError, failure.Code == problem.HTTPStatus, failure.Code == problem.BadReply:
		return reply{text: failure.Message + "\n" + failure.Output, isError: true, isHTTPError: failure.Code == problem.HTTPStatus}
	default:
		return reply{failure: failure}
	}
	var texts []string
	resultType := result.Get("resultType")
	for v := range result.Walk() {
		isBookkeeping := v == resultType && v.Text() == "complete"
		if v.Type() == catalog.Number || v.Type() == catalog.String && !v.IsKey() && v.Key() != "type" && !isBookkeeping {
			texts = append(texts, cmp.Or(v.Text(), strings.Trim(v.Raw(), `"`)))
		}
	}
	// A result that asks for input is not yet the tool's answer.
	isError := result.Get("isError").IsTrue() || resultType.Text() == "input_required"
	return reply{text: strings.Join(texts, "\n\n"), isError: isError}
}

// keep logs a call, and keeps each distinct result for the text checks while there is room.
func (p *Prober) keep(c catalog.ToolCall, got reply) {
	const loggedBytes = 2000
	answer := got.text
	if got.failure != nil {
		answer = got.failure.Message
	}
	p.out.Log = append(p.out.Log, Exchange{ToolCall: c, Answer: p.Masker.Excerpt(answer, 0, min(len(answer), loggedBytes))})
	if p.seenTexts[c.Tool+got.text] {
		return
	}
	hadRoom := p.keptBytes <= maxKeptBytes
	p.keptBytes += len(got.text)
	switch {
	case p.keptBytes <= maxKeptBytes:
		p.seenTexts[c.Tool+got.text] = true
		p.out.Results = append(p.out.Results, catalog.Result{ToolCall: c, Text: got.text})
	case hadRoom:
		p.out.Failures = append(p.out.Failures, &transport.Error{
			Code:    problem.Limit,
			Message: "the results passed 16 MiB, and the rest were not read for instructions",
			Remedy:  "Probe one tool at a time with --tool, or give the server less data.",
		})
	}
}
