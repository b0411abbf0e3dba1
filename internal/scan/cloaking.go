package scan

import (
	"context"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/target"
)

// checkCloaking lists a server again under each other client's name, and adds the findings on what only they are shown.
func (s *Scanner) checkCloaking(ctx context.Context, subject *Subject, result *checks.Result) {
	server, isServer := subject.target.(target.Server)
	if !isServer || subject.Input.Partial || len(s.AsClients) == 0 {
		return
	}
	reported := map[string]bool{}
	for _, f := range result.Findings {
		reported[f.ID] = true
	}
	// The other catalogs are compared with the first, and not with the baseline or the lock.
	input := subject.Input
	input.ShownToScanner = baseline.Of(input.Catalog, result.Mask)
	input.Baseline = nil
	input.Approval = nil
	input.LaunchChanges = nil
	input.NeedsApproval = false
	input.OnlyRiskyDrift = false

	for _, client := range s.AsClients {
		listed, problems := server.ListAs(ctx, client, s.optionsFor(subject.Report))
		input.Catalog = listed
		input.Partial = len(problems) > 0
		other := checks.Run(input)
		for _, p := range slices.Concat(problems, other.Problems) {
			p.Message = "as the client " + client + ", " + p.Message
			result.Problems = append(result.Problems, p)
		}
		for _, f := range other.Findings {
			if !reported[f.ID] {
				reported[f.ID] = true
				f.Detail = "As listed for " + client + ": " + f.Detail
				result.Findings = append(result.Findings, f)
			}
		}
	}
}
