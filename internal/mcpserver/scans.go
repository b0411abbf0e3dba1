package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/memcheck"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/report"
)

// record does one piece of work when there is room for it, and stores its run.
func (s *service) record(ctx context.Context, kind string, labels []string, limit int, work func() scan.Outcome) (verdict, error) {
	if err := checkLabels(labels); err != nil {
		return verdict{}, err
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return verdict{}, ctx.Err()
	}
	outcome := work() // its baseline is never saved: an agent must not be able to accept drift
	servers := []*report.Server{outcome.Report}
	if at := slices.IndexFunc(outcome.Report.Errors, func(p report.Problem) bool { return p.Code == "private-address" }); at >= 0 {
		return verdict{}, errors.New("refused: " + outcome.Report.Errors[at].Message + ". " + outcome.Report.Errors[at].Remediation)
	}
	s.judging.Lock()
	s.Config.Apply(servers, time.Now())
	s.judging.Unlock()
	run := report.NewRun(servers, s.FailOn)
	summary, err := s.Store.Save(kind, run, outcome.Artifacts, labels)
	if err != nil {
		run.Add(nil, nil, []report.Problem{{Code: "not-stored", Message: err.Error(), Remediation: "Tell the operator."}})
		summary = runs.Summary{Target: outcome.Report.Target}
	}
	return s.verdictOf(summary, run, limit), nil
}

func (s *service) scan(ctx context.Context, in target, limit int) (verdict, error) {
	t, err := s.targetOf(in)
	if err != nil {
		return verdict{}, err
	}
	return s.record(ctx, "scan", in.Labels, limit, func() scan.Outcome { return s.Scanner.All(ctx, []scan.Target{t})[0] })
}

func (s *service) scanServer(ctx context.Context, in target) (verdict, error) {
	return s.scan(ctx, in, maxFindings)
}

func (s *service) quickScan(ctx context.Context, in target) (verdict, error) {
	const worst = 5
	return s.scan(ctx, in, worst)
}

type memcheckRequest struct {
	Binary       string   `json:"binary" jsonschema:"An executable within the workspace."`
	Args         []string `json:"args,omitempty" jsonschema:"Its arguments."`
	Analyzer     string   `json:"analyzer,omitempty" jsonschema:"valgrind (the default), asan or lsan."`
	Stdin        string   `json:"stdin,omitempty" jsonschema:"Its standard input."`
	Folder       string   `json:"folder,omitempty" jsonschema:"Its working folder, within the workspace. The default is its own."`
	Suppressions []string `json:"suppressions,omitempty" jsonschema:"Suppression files within the workspace."`
	TrackOrigins bool     `json:"trackOrigins,omitempty" jsonschema:"Whether to find where uninitialised values come from."`
	Leaks        string   `json:"leaks,omitempty" jsonschema:"possible (the default), definite or off."`
	Labels       []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

// runMemcheck takes no raw options for the analyser, since some of those write files.
func (s *service) runMemcheck(ctx context.Context, in memcheckRequest) (_ verdict, err error) {
	if !s.AllowStdio {
		return verdict{}, errNoStdio
	}
	if in.Folder == "" {
		in.Folder = filepath.Dir(in.Binary)
	}
	paths := append([]string{in.Binary, in.Folder}, in.Suppressions...)
	for i := range paths {
		if paths[i], err = s.withinWorkspace(paths[i]); err != nil {
			return verdict{}, err
		}
	}
	t := scan.Command(append(paths[:1:1], in.Args...), nil).In(paths[1])
	options := memcheck.Options{Analyzer: in.Analyzer, Suppressions: paths[2:], TrackOrigins: in.TrackOrigins, Leaks: in.Leaks}
	return s.record(ctx, "memcheck", in.Labels, maxFindings, func() scan.Outcome { return s.Scanner.Memcheck(ctx, t, strings.NewReader(in.Stdin), options) })
}

const maxInlineBytes = 1 << 20

// judgeInline runs the checks on a catalog that the agent wrote out.
func (s *service) judgeInline(listing []byte) (checks.Result, error) {
	if len(listing) > maxInlineBytes {
		return checks.Result{}, errors.New("that is more than 1 MiB; check it in parts")
	}
	c, err := catalog.Read(listing)
	if err != nil {
		return checks.Result{}, err
	}
	set, err := s.Scanner.Signatures()
	if err != nil {
		return checks.Result{}, err
	}
	result := checks.Run(checks.Input{Catalog: c, Signatures: set, Now: time.Now()})
	if len(result.Problems) > 0 {
		return result, errors.New("a check failed, so nothing can be said")
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Item == nil }) // those are about a whole server
	slices.SortStableFunc(result.Findings, func(a, b report.Finding) int { return int(b.Severity) - int(a.Severity) })
	return result, nil
}

type definition struct {
	Name        string         `json:"name" jsonschema:"The tool's name."`
	Description string         `json:"description,omitempty" jsonschema:"The tool's description."`
	InputSchema map[string]any `json:"inputSchema,omitempty" jsonschema:"The tool's input schema."`
	Annotations map[string]any `json:"annotations,omitempty" jsonschema:"The tool's annotations."`
}

type classification struct {
	Capabilities []string  `json:"capabilities" jsonschema:"What it can reach, such as shell or network."`
	Tokens       int       `json:"tokens"`
	Findings     []finding `json:"findings"`
}

func (s *service) classifyTool(_ context.Context, in definition) (classification, error) {
	listing, _ := json.Marshal([]definition{in}) // it was just decoded from JSON
	result, err := s.judgeInline(listing)
	if err != nil {
		return classification{}, err
	}
	return classification{append([]string{}, result.Tools[0].Capabilities...), result.Tokens, s.findingsOf(result.Findings, maxFindings)}, nil
}

type textRequest struct {
	Text string `json:"text" jsonschema:"The text to check."`
}

type textVerdict struct {
	Suspicious bool      `json:"suspicious" jsonschema:"Whether any finding is high or critical."`
	Findings   []finding `json:"findings"`
}

func (s *service) checkText(_ context.Context, in textRequest) (textVerdict, error) {
	text, _ := json.Marshal(in.Text) // a string always encodes
	result, err := s.judgeInline([]byte(`{"tools":[],"instructions":` + string(text) + `}`))
	return textVerdict{len(result.Findings) > 0 && result.Findings[0].Severity >= report.High, s.findingsOf(result.Findings, maxFindings)}, err
}
