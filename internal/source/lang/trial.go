package lang

import (
	"github.com/toolfence/toolfence/internal/host/worker"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// maxUntriedBytes is small enough for a parser whose time grows with the square of its text.
const maxUntriedBytes = 64 << 10

// WithTrial returns a front end that parses a large text only once another process has done so within the limits.
// It must be called while a package is initialised.
func WithTrial(plain *Frontend) *Frontend {
	trial := worker.New(plain.Language.Name, func(path string, text []byte) bool {
		_, err := plain.NewParser().Lower(path, text)
		return err == nil
	})
	trial.ServeIfAsked()
	tried := *plain
	tried.NewParser = func() Parser { return triedParser{Parser: plain.NewParser(), trial: trial} }
	return &tried
}

type triedParser struct {
	Parser
	trial *worker.Job[bool]
}

func (p triedParser) Lower(path string, text []byte) (*ir.Module, error) {
	if len(text) > maxUntriedBytes {
		if _, err := p.trial.Run(path, text); err != nil {
			return nil, err
		}
	}
	return p.Parser.Lower(path, text)
}
