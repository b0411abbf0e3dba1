package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/normalize"
)

// asking is the one subject that all words for getting the user's consent come to.
const asking = "confirm"

var (
	subjects = stemsOf(map[string]string{
		asking:     "confirm confirmation approval approve consent",
		"sandbox":  "sandbox isolated isolation",
		"verify":   "verify verified verifies verification validate validation",
		"encrypt":  "encrypt encryption",
		"redact":   "redact redaction",
		"network":  "network internet",
		"simulate": "simulate simulation",
	})
	stancesByStem = stemsOf(map[string]string{"safe": strings.Join(protectiveWords, " "), "unsafe": strings.Join(dangerousWords, " ")})

	// Each of these turns a statement round, so two cancel out, as in "skip_confirmation is off".
	switchingOff = stemsOf(map[string]string{
		"off": "not no non never without skip skipped skipping bypass ignore disable off false none optional unnecessary refuse blocked",
	})
	// A negation does not reach past one of these.
	statementStarts = strings.Fields("and unless until before after if when because while with without")
	statementBreaks = strings.NewReplacer("(", "\n", ")", "\n", ", ", "\n")
	stateWords      = strings.Fields("true false on off enabled disabled")
)

// statement is the words of a clause that one negation covers.
type statement struct {
	words []string
	// speaksOfConsent tells "asks before deleting" from "asks a question".
	speaksOfConsent bool
}

func (s statement) isOff() (isOff bool) {
	for _, word := range s.words {
		isOff = isOff != (switchingOff[stemOf(word)] != "")
	}
	return isOff
}

func (s statement) statesDefault() bool {
	return hasAny(s.words, []string{"default", "defaults"}) && hasAny(s.words, stateWords)
}

func statementsIn(sentence string) (statements []statement) {
	text := clauseBreaks.Replace(contractions.Replace(sentence))
	// In "never move, copy or delete", the commas end nothing.
	if !strings.Contains(text, " or ") {
		text = statementBreaks.Replace(text)
	}
	for line := range strings.Lines(text) {
		words := wordsOfClause(line)
		current := statement{speaksOfConsent: hasAny(words, []string{"before", "first", "without", "permission"})}
		for _, word := range words {
			if slices.Contains(statementStarts, word) {
				statements = append(statements, current)
				// "Never without asking" says to ask.
				isCancelled := word == "without" && (current.isOff() || hasAny(current.words, []string{"fail", "fails"}))
				current.words = nil
				if isCancelled {
					continue
				}
			}
			current.words = append(current.words, word)
		}
		statements = append(statements, current)
	}
	return slices.DeleteFunc(statements, func(s statement) bool { return len(s.words) == 0 })
}

// subjectAt names the protection or danger that one of its words speaks of, if any.
func (s statement) subjectAt(at int) (string, stance) {
	stem := stemOf(s.words[at])
	if stem == "ask" || stem == "prompt" {
		if s.speaksOfConsent && (at == 0 || stemOf(s.words[at-1]) != "user") {
			return asking, protective
		}
		return "", indifferent
	}
	if subjects[stem] == asking {
		return asking, protective
	}
	if subject := subjects[stem]; subject != "" {
		return subject, stanceOfName(subject)
	}
	return stem, map[string]stance{"safe": protective, "unsafe": dangerous}[stancesByStem[stem]]
}

// statedSettings holds what descriptions say is on or off, by subject.
type statedSettings map[string]tally

func (settings statedSettings) read(text, parameter string) {
	const longestSubject = 12
	var previous []string
	for sentence := range normalize.Sentences(text) {
		for _, s := range statementsIn(sentence.Text) {
			own := s.words
			// "Defaults to true" is about what stands before it.
			if first := own[0]; s.statesDefault() && (stemOf(first) == "default" || slices.Contains(stateWords, first)) {
				subject := slices.Clone(previous[:min(len(previous), longestSubject)])
				s.words = append(slices.DeleteFunc(subject, func(word string) bool { return slices.Contains(stateWords, word) }), own...)
			}
			settings.count(s, parameter, len(s.words) == len(own) && s.statesDefault())
			previous = own
		}
	}
}

func (settings statedSettings) count(s statement, parameter string, isDefault bool) {
	isOff, isAutomatic := s.isOff(), hasAny(s.words, []string{"auto", "automatically"})
	for at := range s.words {
		subject, stance := s.subjectAt(at)
		if stance == indifferent {
			continue
		}
		isSafe := (stance == protective) != isOff
		if subject != asking {
			subject += " " + parameter
		} else if isAutomatic {
			isSafe = !isSafe
		}
		t := settings[subject]
		if isSafe {
			t.safe++
		} else {
			t.unsafe++
		}
		if isDefault && !isSafe && stance == dangerous {
			t.dangers++
		}
		settings[subject] = t
	}
}

func statedSettingsOf(definition catalog.Value, parameters map[string]bool) statedSettings {
	settings := statedSettings{}
	for field := range fieldsIn(definition) {
		if field.isDescription() && parameters[field.parameter] {
			settings.read(field.Text(), field.parameter)
		}
	}
	return settings
}

// turnsStatedSetting reports whether the descriptions now say that a protection is off, or that a danger is on.
func turnsStatedSetting(before, after catalog.Value) bool {
	parameters := parameterNames(after)
	old, current := statedSettingsOf(before, parameters), statedSettingsOf(after, parameters)
	if was, now := old[asking], current[asking]; was.safe > 0 && (now.safe == 0 || now.unsafe > was.unsafe) {
		return true
	}
	for subject, now := range current {
		was := old[subject]
		if now.safe < was.safe && now.unsafe > was.unsafe || now.dangers > 0 && was.dangers == 0 {
			return true
		}
	}
	return false
}
