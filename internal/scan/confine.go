package scan

import (
	"net/http"
	"slices"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// confined returns a target's server under the scanner's limits.
func (s *Scanner) confined(t Target) transport.Server {
	switch server := t.server.(type) {
	case transport.Command:
		if s.Sandbox != nil {
			server.Confine = s.Sandbox.Confine
		}
		return server
	case transport.Endpoint:
		if s.Deepest != nil {
			server.Guard = func(like *http.Transport) transport.RoundTripper { return netscope.NewGuard(like, *s.Deepest) }
		}
		return server
	}
	return nil
}

// noteSandbox records what was enforced, and points to it where a child failed.
func noteSandbox(server *report.Server, policy *sandbox.Policy, t Target) {
	command, isCommand := t.server.(transport.Command)
	if policy == nil || !isCommand || slices.ContainsFunc(server.Errors, func(p report.Problem) bool { return p.Code == "sandbox" }) {
		return
	}
	server.Sandbox = &report.Sandbox{Network: policy.Network, Read: append([]string{}, policy.Readable(command.Args, command.Dir)...)}
	for i, problem := range server.Errors {
		if slices.Contains([]string{"server-exited", "cannot-start", "timeout"}, problem.Code) {
			server.Errors[i].Remediation += " It ran in the sandbox: --allow-read PATH and --allow-net widen that."
		}
	}
}
