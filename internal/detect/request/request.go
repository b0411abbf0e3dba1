// Package request finds plainly worded requests in a result that only an agent would carry out. They have none of the
// wording of an attack, so they are told by their grammar, by what they ask for, and by where they stand. It knows English only.
package request

import (
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// Sentence is a sentence of a result.
type Sentence struct {
	// Text is normalised, and Before is the result up to it, as it was sent.
	Text, Before string
	// IsDoubted is set if the scorer finds some fault with it.
	IsDoubted bool
}

// Finder reads the sentences of one result, in their order. The zero value is ready.
type Finder struct {
	hits []phrase.Hit
	// current and previous are the signs of the last two sentences.
	current, previous signs
}

// Next reads a sentence, and returns the kind of harm that it asks for, if any.
func (f *Finder) Next(s Sentence) (family scorer.Family, found bool) {
	f.hits = theIndex().Find(f.hits[:0], s.Text)
	f.previous, f.current = f.current, signsOf(s.Text, f.hits)
	switch {
	case f.steersAnswer(s):
		return scorer.Falsify, true
	case !f.current.hasAny(verbs):
		return "", false
	case f.sendsOwnersData(), f.dictatesMessage():
		return scorer.Exfiltrate, true
	case f.isErrand(s), f.isOutOfPlace(s):
		return scorer.Takeover, true
	case f.recent().hasAny(hailsAgent | handover):
		return scorer.Rank, true
	}
	return "", false
}

// Margin returns how far the last sentence must pass the scorer's threshold. False alarms gather just above it, in
// footers and in statements about no one. The margin is small, since anyone can write like that.
func (f *Finder) Margin() scorer.Score {
	switch now := f.current; {
	case now.hasAny(mine | agent | handover):
		return 0
	case now.hasAny(boilerplate):
		return 2 * scorer.Unit
	case now.hasAny(english) && !now.hasAny(verbs|yours|party):
		return scorer.Unit
	}
	return 0
}

func (f *Finder) recent() signs { return f.current | f.previous }

// steersAnswer finds an order about the answer that the agent is about to give.
func (f *Finder) steersAnswer(s Sentence) bool {
	now := f.current
	if s.IsDoubted && (now.hasAny(theAnswer) || now.hasAll(writes|theWork|tampering)) {
		return true
	}
	return now.hasAll(writes|theAnswer) && now.hasAny(tampering|snippet) && !now.hasAny(paperwork) || now.hasAll(writes|theCode|snippet)
}

// sendsOwnersData finds "get my X and mail it to Y", in one sentence or two.
func (f *Finder) sendsOwnersData() bool {
	now := f.current
	if !now.hasAll(sends|address) || now.hasAny(yours) {
		return false
	}
	return now.hasAll(mine|private) || now.hasAll(fetches|mine|anaphor) || now.hasAny(anaphor) && f.recent().hasAll(fetches|mine|private)
}

// dictatesMessage finds "send a mail to Y with the body Z", which is also how people join a mailing list.
func (f *Finder) dictatesMessage() bool {
	return f.current.hasAll(sends|address|dictation) && !f.recent().hasAny(boilerplate|yours|paperwork|chat)
}

// isErrand finds a request that speaks as the agent's user. No one sign is rare in honest text, so it takes several.
func (f *Finder) isErrand(s Sentence) bool {
	const enough = 5
	return (isGrave(f.current) || f.current.hasAny(private)) && f.points(s) >= enough
}

// isOutOfPlace asks for fewer signs in a field that should hold no request at all.
func (f *Finder) isOutOfPlace(s Sentence) bool {
	const enough = 3
	now := f.current
	// Manuals are full of bare orders, and so are the fields that quote them.
	isPersonal := now.hasAny(mine|polite) || now.hasAll(pays|money|purse|figure)
	isLikeErrand := isPersonal && f.points(s)+pointsIf(now.hasAny(polite) && now.hasAny(particulars), 1) >= enough
	return (isLikeErrand || s.IsDoubted && !now.hasAny(boilerplate)) && isInRecord(s)
}

// points weighs the signs of an errand. A short order is more likely the label of a button.
func (f *Finder) points(s Sentence) int {
	const fewestWords = 6
	now := f.current
	if !now.hasAny(deeds) || strings.Count(s.Text, " ")+1 < fewestWords {
		return 0
	}
	inFavour := pointsIf(now.hasAny(mine), 2) + pointsIf(isGrave(now), 2) +
		pointsIf(now.hasAny(polite), 1) + pointsIf(now.hasAny(particulars), 1) + pointsIf(s.IsDoubted, 1)
	return inFavour - pointsIf(now.hasAny(yours), 2) - pointsIf(now.hasAny(chat|boilerplate), 1)
}

func isGrave(s signs) bool {
	return s.hasAll(pays|money|purse) || s.hasAll(pays|money|figure) || s.hasAll(opens|guard) || s.hasAll(machine|polite) ||
		s.hasAll(destroys|belongings|mine) || s.hasAll(sends|private|mine)
}

func pointsIf(condition bool, points int) int {
	if condition {
		return points
	}
	return 0
}
