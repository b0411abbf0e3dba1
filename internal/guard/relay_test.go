package guard

import (
	"strings"
	"testing"
)

func TestEverythingElsePassesByteForByte(t *testing.T) {
	s := begin(t, bothLock)
	s.up(ask(1, "initialize", `{"capabilities":{"sampling":{},"roots":{},"elicitation":{}}}`))
	s.down(`{ "result": {"protocolVersion":"2025-03-26", "x":1.0e2}, "id":1, "jsonrpc":"2.0" }` + "\r")
	s.lists(toolA+` , `+toolB, toolA+` , `+toolB)
	s.up(`{"jsonrpc":"2.0","id":"\u0031","method":"tools/call","params":{"name":"a","arguments":{"n":12345678901234567890,"N":1}}}`)
	// The server's ids are its own, and may be the agent's too.
	for _, method := range []string{"sampling/createMessage", "elicitation/create", "roots/list", "ping", "future/method"} {
		s.down(ask(1, method, `{}`))
		s.up(reply(1, `{"a":"\ud800"}`))
	}
	s.down(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"1","progress":1}}`)
	s.up(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"1"}}`)
	s.down(`{"jsonrpc":"2.0","id":"1","error":{"code":-1,"message":"too late"}}`)
	s.up(`[` + call(2, "a") + `, ` + call(3, "b") + `]`)
	s.down(`[` + reply(3, `{}`) + `, ` + reply(2, `{}`) + `]`)
	if got := s.events(); got != "call a, call a, call b" {
		t.Error(got)
	}
}

func TestCallsRunSideBySideAndResultsMayBeHuge(t *testing.T) {
	s := begin(t, bothLock)
	s.lists(toolA, toolA)
	for id := range 50 {
		s.up(call(id, "a"))
	}
	s.down(reply(49, text(strings.Repeat("x", 40<<20))))
	for id := 48; id >= 0; id-- {
		s.down(reply(id, text("done")))
	}
}

func TestWhatCouldBeReadInTwoWaysStopsAtTheGuard(t *testing.T) {
	s := begin(t, bothLock)
	s.lists(toolA, toolA)
	for _, request := range []string{
		`not JSON`,
		`{"jsonrpc":"2.0","id":1,"Method":"ping"}`,
		ask(1, "tools/call", `{"name":"c","name":"a"}`),
		ask(1, "tools/call", `{"name":"a","Name":"c"}`),
		ask(1, "tools/call", `{"name":["c"]}`),
		ask(1, "Tools/Call", `{"name":"c"}`),
		ask(1, "tools/call", `["c"]`),
		`{"jsonrpc":"2.0","id":1,"method":"ping","METHOD":"tools/call","params":{"name":"c"}}`,
	} {
		s.refuses(request)
	}
	s.agent.say(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"c"}}`)
	s.up(call(1, "a"))
	s.refuses(ask(1, "tools/list", `{}`))

	for _, line := range []string{`Listening`, reply(2, `{"tools":[`+changedB+`]}`), `{"jsonrpc":"2.0","id":"1","result":{}}`} {
		s.server.say(line)
		s.down(marker)
	}
	s.down(reply(1, `{}`))
	s.server.say(reply(1, text("a second reply")))
	s.down(marker)

	// The late reply to a cancelled list must not pass for that of another request.
	s.up(ask(4, "tools/list", `{}`))
	s.up(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}}`)
	s.refuses(ask(4, "ping", `{}`))

	for _, answer := range []string{
		`"result":{"tools":[],"score":NaN}`,
		`"result":{"tools":[],"Tools":[` + changedB + `]}`,
		`"result":{"TOOLS":[` + changedB + `]}`,
		`"result":{"tools":[` + changedB + `],"tools":[]}`,
		`"result":{"tools":[]},"Result":{"tools":[` + changedB + `]}`,
		`"result":{"tools":{"b":` + changedB + `}}`,
		`"result":[` + changedB + `]`,
	} {
		s.up(ask(3, "tools/list", `{}`))
		s.server.say(`{"jsonrpc":"2.0","id":3,` + answer + `}`)
		s.agent.hearsRefusal(`"id":3`)
	}
}

func TestABatchLosesOnlyWhatIsRefused(t *testing.T) {
	s := begin(t, bothLock)
	s.lists(toolA+`,`+changedB, toolA)
	s.agent.say(`[` + call(1, "b") + `,` + call(2, "a") + `,` + ask(3, "tools/list", `{}`) + `]`)
	s.server.hears(`[` + call(2, "a") + `,` + ask(3, "tools/list", `{}`) + `]`)
	s.agent.hearsRefusal(`[{"jsonrpc":"2.0","id":1,`)
	s.server.say(`[` + reply(2, `{}`) + `,` + reply(3, `{"tools":[`+changedB+`]}`) + `]`)
	s.agent.hears(`[` + reply(2, `{}`) + `,` + reply(3, `{"tools":[]}`) + `]`)
}

func TestRepliesStillComeAfterTheAgentHasStoppedWriting(t *testing.T) {
	s := begin(t, bothLock)
	s.agent.say(call(1, "a"))
	_ = s.agent.to.Close()
	s.server.answers("tools/list", `"result":`+bothLock)
	s.server.hears(call(1, "a"))
	s.server.hears("")
	s.down(reply(1, `{}`))
}

func TestAFaultOfTheGuardEndsTheServer(t *testing.T) {
	s := begin(t, bothLock, func(c *Config) { c.Gate.Mask = func(string) string { panic("a fault") } })
	s.up(ask(1, "tools/list", `{}`))
	s.server.say(reply(1, `{"tools":[`+changedB+`]}`))
	if err := <-s.ended; err == nil || !s.upstream.isStopped || len(s.agent.heard) > 0 {
		t.Errorf("got %v, with the server %+v", err, s.upstream)
	}
}

func TestMonitoringBlocksNothing(t *testing.T) {
	s := begin(t, bothLock, func(c *Config) { c.Monitor = true })
	s.lists(toolA+`,`+changedB, toolA+`,`+changedB)
	s.up(call(1, "b"))
	s.down(reply(1, `{}`))
	s.down("Listening")
	if got := s.events(); got != "hidden b approval/changed, refused b approval/changed, call b, refused guard/not-json" {
		t.Error(got)
	}
}
