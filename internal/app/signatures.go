package app

import (
	"fmt"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Signatures are the built-in signatures and those in some folders. They are loaded once, when first needed.
type Signatures struct {
	Dirs []string

	once sync.Once
	set  *signatures.Set
	err  error
}

// Load returns the signatures.
func (s *Signatures) Load() (*signatures.Set, error) {
	s.once.Do(func() { s.set, s.err = signatures.Load(s.Dirs...) })
	return s.set, s.err
}

// Checks describes every check, with a rule for each signature.
func (s *Signatures) Checks() ([]report.Check, error) {
	set, err := s.Load()
	if err != nil {
		return nil, err
	}
	return checks.Describe(set), nil
}

// FindCheck returns a check by its id, or a check with only the rule that has this id or name.
func FindCheck(described []report.Check, id string) (report.Check, error) {
	id = strings.ToLower(id)
	var known []string
	for _, check := range described {
		if check.ID == id {
			return check, nil
		}
		known = append(known, check.ID)
		for _, rule := range check.Rules {
			if rule.ID == id || rule.ID == check.ID+"/"+strings.TrimPrefix(id, "/") {
				check.Rules = []report.Rule{rule}
				return check, nil
			}
			known = append(known, rule.ID)
		}
	}
	if near := words.Nearest(id, known); near != "" {
		return report.Check{}, fmt.Errorf("there is no check or rule %s; did you mean %s?", id, near)
	}
	return report.Check{}, fmt.Errorf("there is no check or rule %s; run toolfence explain for the list", id)
}
