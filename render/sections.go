package render

import (
	"slices"

	"github.com/toolfence/toolfence/report"
)

// Past this many targets, only those that fail or were not read are shown in full.
const fewTargets = 5

// sections returns the servers, and before them the run's own findings in the form of one that has no transport.
func sections(run *report.Run) []*report.Server {
	if len(run.Findings)+len(run.Waived) == 0 {
		return slices.Clone(run.Servers)
	}
	own := &report.Server{Target: "Client configuration", Findings: run.Findings, Waived: run.Waived}
	own.Finish()
	own.Score, own.Grade = nil, nil
	return append([]*report.Server{own}, run.Servers...)
}

func isRunSection(s *report.Server) bool { return s.Transport == "" }

// detailed returns the servers whose findings a report for people lists.
func detailed(run *report.Run, o Options) []*report.Server {
	if len(run.Servers) <= fewTargets || o.Verbose || o.Review {
		return sections(run)
	}
	return slices.DeleteFunc(sections(run), func(s *report.Server) bool {
		return !isRunSection(s) && standingOf(s, run) == passing && len(s.Waived) == 0
	})
}

// standing ranks a server, so that what must be cut from a report is what matters least.
type standing int

const (
	passing standing = iota
	failing
	unread
)

func standingOf(server *report.Server, run *report.Run) standing {
	scoresTooLow := server.Score != nil && *server.Score < run.MinScore
	switch {
	case !server.Complete:
		return unread
	case scoresTooLow, server.Counts.Failing(run.FailOn) > 0:
		return failing
	}
	return passing
}
