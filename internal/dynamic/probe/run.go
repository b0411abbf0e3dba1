package probe

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/transport"
)

// Prober makes the calls of a plan, one at a time.
type Prober struct {
	Server   transport.Server
	Client   transport.Client
	Canaries *Canaries
	// Timeout is for each call, and Pause is the least time between the starts of two.
	Timeout, Pause time.Duration
	// ExitTimeout is how long a child may take to leave, as under an analyzer.
	ExitTimeout time.Duration
	Progress    func(done int)
	// AfterCall, if set, is told of each call once it is over, and of each start by nil.
	AfterCall func(*catalog.ToolCall)
	// Masker hides credentials in an answer before the log cuts it.
	Masker secret.Masker

	conversation *transport.Conversation
	ctx          context.Context
	hangUp       context.CancelFunc
	lastCall     time.Time
	proved       map[proofKey]bool
	coverageOf   map[string]*Coverage
	seenTexts    map[string]bool
	keptBytes    int
	out          Outcome
}

type proofKey struct {
	tool, argument string
	weakness       catalog.Weakness
}

// Outcome is what the calls showed.
type Outcome struct {
	catalog.Experiment
	// Log has each call and the start of its answer.
	Log []Exchange
	// Coverage has an entry for each tool that was called.
	Coverage []*Coverage
	Failures []*transport.Error
}

// Exchange is one call that was made.
type Exchange struct {
	catalog.ToolCall
	Answer string
}

const (
	maxKeptBytes = 16 << 20
	// maxRestarts bounds the crashes and hangs that are sat out.
	maxRestarts = 25
)

// Run makes the calls. Once a weakness is proved for an argument, its other payloads are left out.
func (p *Prober) Run(ctx context.Context, calls []Call) Outcome {
	p.proved = map[proofKey]bool{}
	p.seenTexts = map[string]bool{}
	p.coverageOf = map[string]*Coverage{}
	defer p.close()
	var made []Call
	var valid reply // to the valid call of the tool at hand
	restarts := 0
	for i, c := range calls {
		p.Progress(i)
		if !c.isValid() && (valid.failure != nil || p.proved[c.key()]) {
			continue
		}
		visits := len(p.visits())
		got, failure := p.call(ctx, c.ToolCall)
		if failure == nil && got.failure != nil {
			restarts++
			got, failure = p.retry(ctx, c, got)
		}
		if restarts > maxRestarts && failure == nil {
			failure = &transport.Error{
				Code:    problem.Limit,
				Message: fmt.Sprintf("the server broke down more than %d times", maxRestarts),
				Remedy:  "Mend the crashes that were found, and probe again.",
			}
		}
		if failure != nil {
			p.out.Failures = append(p.out.Failures, failure)
			break
		}
		got.visits = p.visits()[visits:]
		made = append(made, c)
		if c.isValid() {
			valid = got
		}
		p.cover(c, got, valid)
		p.judge(c, got, valid)
	}
	p.close()
	for _, c := range made {
		p.judgeCanaries(c) // a server may act after it has answered
	}
	if len(p.visits()) == maxVisits {
		p.out.Failures = append(p.out.Failures, &transport.Error{
			Code:    problem.Limit,
			Message: "the probe's listener got 100,000 requests, and later ones were not judged",
			Remedy:  "Probe one tool at a time with --tool.",
		})
	}
	p.coverByProofs()
	return p.out
}

// retry makes sure that it was the call that brought the server down.
func (p *Prober) retry(ctx context.Context, c Call, first reply) (reply, *transport.Error) {
	again, failure := p.call(ctx, c.ToolCall)
	switch code := first.failure.Code; {
	case failure != nil || again.failure == nil:
	case code == problem.ServerExited, code == problem.Connection, code == problem.Timeout && !c.isValid():
		crash := Call{ToolCall: c.ToolCall, payload: payload{weakness: catalog.Crash}}
		p.prove(crash, "Twice, "+first.failure.Message+".", lastLine(first.failure.Output))
	case code == problem.Timeout:
		first.failure.Message = fmt.Sprintf("%s did not answer a valid call, and was not probed", c.Tool)
		p.out.Failures = append(p.out.Failures, first.failure)
	default:
		return again, again.failure
	}
	return again, failure
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
