package scan

import (
	"context"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

// listAsOthers lists a server again under each other client's name, and adds what only they are shown.
func (s *Scanner) listAsOthers(ctx context.Context, t Target, server *report.Server, in checks.Input, result *checks.Result) {
	reported := map[string]bool{}
	for _, f := range result.Findings {
		reported[f.ID] = true
	}
	in.ShownToScanner = baseline.Of(in.Catalog, result.Mask)
	in.Baseline, in.Approval, in.NeedsApproval, in.OnlyRiskyDrift = nil, nil, false, false
	for _, client := range s.AsClients {
		var problems []report.Problem
		in.Catalog, problems = s.list(ctx, t, server.Target, client)
		in.Partial = len(problems) > 0
		other := checks.Run(in)
		for _, problem := range append(problems, other.Problems...) {
			problem.Message = "as the client " + client + ", " + problem.Message
			result.Problems = append(result.Problems, problem)
		}
		for _, f := range other.Findings {
			if !reported[f.ID] {
				f.Detail = "As listed for " + client + ": " + f.Detail
				reported[f.ID], result.Findings = true, append(result.Findings, f)
			}
		}
	}
}
