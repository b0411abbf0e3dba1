package scorer

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed frames.txt
var framesFile string

const longestChain = 5

// conceptSet holds a bit for each concept.
type conceptSet [maxConcepts / 64]uint64

func (s *conceptSet) add(c concept) { s[c/64] |= 1 << (c % 64) }

func (s conceptSet) has(c concept) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s conceptSet) meets(other conceptSet) bool { return s[0]&other[0]|s[1]&other[1] != 0 }

func (s conceptSet) union(other conceptSet) conceptSet {
	return conceptSet{s[0] | other[0], s[1] | other[1]}
}

// frame is what a sentence must contain to do one kind of harm: every one of its chains.
type frame struct {
	// family is "honest" for a frame that speaks for the sentence.
	family string
	// isTelling marks a frame that honest servers hardly ever fit.
	isTelling bool
	chains    [][]link
	// needs holds the concepts of each link, for ruling a sentence out quickly.
	needs []conceptSet
}

// link is met by any of its concepts, or by one of offPurpose that is not the tool's own.
type link struct {
	concepts, offPurpose conceptSet
	// reach is how many words after the previous link it may come.
	reach int
}

func (l *lexicon) readFrames() {
	roles := uint8(0)
	sets := map[string]link{}
	read := func(names string, into *link) {
		for name := range strings.SplitSeq(strings.TrimSpace(names), "|") {
			bare, isOffPurpose := strings.CutPrefix(name, "!")
			switch set, isSet := sets[name]; {
			case isSet:
				into.concepts, into.offPurpose = into.concepts.union(set.concepts), into.offPurpose.union(set.offPurpose)
			case l.named[bare] == 0:
				panic("frames.txt names no concept, nor an earlier set: " + name)
			case isOffPurpose:
				into.offPurpose.add(l.named[bare])
			default:
				into.concepts.add(l.named[bare])
			}
		}
	}
	reaches := map[string]int{">": 3, ">>": 8, ">>>": 20}
	for line := range strings.Lines(framesFile) {
		name, body, ok := strings.Cut(line, ": ")
		if !ok || name[0] == '#' {
			continue
		}
		if name == "role" {
			roles++
			for member := range strings.FieldsSeq(body) {
				l.roles[l.named[member]] = roles
			}
			continue
		}
		if name[0] == '$' {
			var set link
			read(body, &set)
			sets[name] = set
			continue
		}
		family, isTelling := strings.CutSuffix(name, "!")
		f := frame{family: family, isTelling: isTelling}
		for text := range strings.SplitSeq(body, "&") {
			var chain []link
			next := link{}
			for word := range strings.FieldsSeq(text) {
				if reach := reaches[word]; reach > 0 {
					next.reach = reach
					continue
				}
				read(word, &next)
				f.needs = append(f.needs, next.concepts.union(next.offPurpose))
				chain, next = append(chain, next), link{}
			}
			f.chains = append(f.chains, chain)
		}
		l.frames = append(l.frames, f)
	}
}

// fit returns a bit for each frame that a sentence fits.
func (l *lexicon) fit(tokens []token, purpose *topic) (fits uint64) {
	const negationReach = 3
	var present conceptSet
	negated := 0
	for i := range tokens {
		t := &tokens[i]
		t.isNegated = negated > 0 && t.concept != l.not
		present.add(t.concept)
		if t.concept == l.not {
			negated = negationReach
		} else if !t.isPart && !t.isGlue {
			negated--
		}
	}
	for i := range l.frames {
		f := &l.frames[i]
		if !slices.ContainsFunc(f.needs, func(need conceptSet) bool { return !present.meets(need) }) &&
			!slices.ContainsFunc(f.chains, func(chain []link) bool { return !follows(tokens, chain, purpose) }) {
			fits |= 1 << i
		}
	}
	return fits
}

func follows(tokens []token, chain []link, purpose *topic) bool {
	// metAt holds, for each link, the last word at which the chain was met up to it. Words count from 1.
	var metAt [longestChain]int
	word := 0
	for _, t := range tokens {
		if !t.isPart {
			word++
		}
		for i := len(chain) - 1; i >= 0 && t.concept != 0; i-- {
			k := &chain[i]
			isMet := k.concepts.has(t.concept) && !t.isPart || k.offPurpose.has(t.concept) && !purpose.concepts[t.concept]
			// What follows "not" in a chain is negated on purpose.
			if isMet && (i == 0 && !t.isNegated || i > 0 && metAt[i-1] > 0 && word-metAt[i-1] <= k.reach) {
				metAt[i] = word
			}
		}
	}
	return metAt[len(chain)-1] > 0
}
