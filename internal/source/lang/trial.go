package lang

import (
	"sync"

	"github.com/toolfence/toolfence/internal/host/worker"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// maxUntriedBytes is small enough for a parser whose time grows with the square of its text.
const maxUntriedBytes = 64 << 10

// WithTrial makes parsers that take a large text only once another process has parsed it within the limits.
// It must be called from an init function.
func WithTrial(language *ir.Language, newParser func() Parser) func() Parser {
	parser := sync.OnceValue(newParser)
	trial := worker.New(language.Name, func(path string, text []byte) bool {
		_, err := parser().Lower(path, text)
		return err == nil
	})
	trial.ServeIfAsked()
	return func() Parser { return triedParser{Parser: newParser(), trial: trial} }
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
