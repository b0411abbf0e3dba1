package target

import (
	"context"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// list reads a live server within the deadline. An empty client name is toolfence's own.
func list(ctx context.Context, server transport.Server, client string, options Options) (*catalog.Catalog, []report.Problem) {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	asking := transport.Client{
		Name: client, Version: options.Version, Settle: options.Settle, Progress: options.OnStep, OnTools: options.OnTools,
	}
	listed, failures := server.List(ctx, asking)
	problems := make([]report.Problem, len(failures))
	for i, failure := range failures {
		problems[i] = ProblemOf(failure)
		if failure.Code == problem.Timeout {
			problems[i].Message = strings.Replace(failure.Message, "timed out", "timed out after "+options.Timeout.String(), 1)
		}
	}
	return listed, problems
}

// ProblemOf words a transport's failure for a report.
func ProblemOf(failure *transport.Error) report.Problem {
	return report.Problem{Code: failure.Code, Message: failure.Message, Output: failure.Output, Remediation: failure.Remedy}
}
