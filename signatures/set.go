package signatures

import (
	"regexp"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Set is signatures that are ready to match. It is safe for concurrent use.
type Set struct {
	Signatures []*Signature

	matcher *phrase.Matcher
	// byNumber holds the patterns in the matcher's order, and regexOnly those that have no phrases.
	byNumber, regexOnly []compiledPattern
}

type compiledPattern struct {
	signature *Signature
	// regex is nil if there is none, and is compiled when the pattern's phrases first hit.
	regex           func() *regexp.Regexp
	always, encoded bool
}

// Load returns the built-in signatures and those in the given folders.
func Load(folders ...string) (*Set, error) {
	if len(folders) == 0 {
		if c, isCurrent := precompiled(); isCurrent {
			return c.set(), nil
		}
	}
	c, err := compile(true, folders)
	if err != nil {
		return nil, err
	}
	return c.set(), nil
}

func (c *compilation) set() *Set {
	s := &Set{matcher: c.Phrases}
	for i, doc := range c.Documents {
		signature := doc.signature()
		signature.IsBuiltin = i < c.Builtins
		s.Signatures = append(s.Signatures, signature)
		for _, p := range doc.Patterns {
			compiled := compiledPattern{signature: signature, always: p.Always, encoded: p.Encoded}
			if p.Regex != "" {
				compiled.regex = sync.OnceValue(func() *regexp.Regexp {
					regex, _ := p.compileRegex() // validate has tried it
					return regex
				})
			}
			if p.IsRegexOnly {
				s.regexOnly = append(s.regexOnly, compiled)
			} else {
				s.byNumber = append(s.byNumber, compiled)
			}
		}
	}
	return s
}
