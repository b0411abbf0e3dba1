package scorer

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
)

//go:embed frames.txt
var framesFile string

// frame is what a sentence must contain to do one kind of harm: every one of its chains.
type frame struct {
	// key is the hash of its text, by which features know it.
	key    uint32
	family Family
	// isSpecific marks a frame that honest servers hardly ever fit.
	isSpecific bool
	chains     [][]link
	// needs holds the concepts of each link, for ruling a sentence out quickly.
	needs []conceptSet
}

// link is met by any of its concepts, or by one of offTopic that is not the subject's own.
type link struct {
	concepts, offTopic conceptSet
	// reach is how many words after the previous link it may come.
	reach int
}

// FrameFit sums up the frames that a sentence fits.
type FrameFit struct {
	// Family is that of the first specific frame, or else of the first frame. It is "" if no harmful frame fits.
	Family     Family
	IsSpecific bool
}

func (fit *FrameFit) note(f *frame) {
	isBetter := fit.Family == "" || f.isSpecific && !fit.IsSpecific
	if f.family != Honest && isBetter {
		fit.Family, fit.IsSpecific = f.family, f.isSpecific
	}
}

var reaches = map[string]int{">": 3, ">>": 8, ">>>": 20}

func (l *lexicon) readFrames() {
	sets := map[string]link{}
	for name, body := range definitions(framesFile) {
		if role, isRole := strings.CutPrefix(name, "role "); isRole {
			for member := range strings.FieldsSeq(body) {
				l.concepts[l.mustFind(member)].role = hashOf(role)
			}
		} else if name[0] == '$' {
			sets[name] = l.readLink(body, sets)
		} else {
			l.frames = append(l.frames, l.readFrame(name, body, sets))
		}
	}
}

func (l *lexicon) readFrame(name, body string, sets map[string]link) frame {
	family, isSpecific := strings.CutSuffix(name, "!")
	f := frame{key: hashOf(body), family: Family(family), isSpecific: isSpecific}
	for text := range strings.SplitSeq(body, "&") {
		var chain []link
		reach := 0
		for word := range strings.FieldsSeq(text) {
			if reaches[word] > 0 {
				reach = reaches[word]
				continue
			}
			next := l.readLink(word, sets)
			next.reach = reach
			chain = append(chain, next)
			need := next.concepts
			need.addAll(next.offTopic)
			f.needs = append(f.needs, need)
		}
		f.chains = append(f.chains, chain)
	}
	return f
}

func (l *lexicon) readLink(names string, sets map[string]link) (read link) {
	for name := range strings.SplitSeq(names, "|") {
		if set, isSet := sets[name]; isSet {
			read.concepts.addAll(set.concepts)
			read.offTopic.addAll(set.offTopic)
		} else if bare, isOffTopic := strings.CutPrefix(name, "!"); isOffTopic {
			read.offTopic.add(l.mustFind(bare))
		} else {
			read.concepts.add(l.mustFind(name))
		}
	}
	return read
}

func (l *lexicon) mustFind(name string) concept {
	if l.named[name] == noConcept {
		panic("there is no concept of this name, nor an earlier set: " + name)
	}
	return l.named[name]
}

func (l *lexicon) framesThatFit(tokens []Token, topic *topic) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		var present conceptSet
		for _, t := range tokens {
			present.add(t.concept)
		}
		isAbsent := func(need conceptSet) bool { return !present.meets(&need) }
		isBroken := func(chain []link) bool { return !follows(tokens, chain, topic) }
		for i := range l.frames {
			f := &l.frames[i]
			if !slices.ContainsFunc(f.needs, isAbsent) && !slices.ContainsFunc(f.chains, isBroken) && !yield(f) {
				return
			}
		}
	}
}

func follows(tokens []Token, chain []link, topic *topic) bool {
	// metAt holds, for each link, the last word at which the chain was met up to it. Words count from 1.
	metAt := make([]int, len(chain))
	word := 0
	for _, t := range tokens {
		if !t.is(partOfName) {
			word++
		}
		if t.concept == noConcept {
			continue
		}
		for i := len(chain) - 1; i >= 0; i-- {
			if !chain[i].isMetBy(t, topic) {
				continue
			}
			// Only the first link must not be negated: what follows "not" in a chain is negated on purpose.
			opens := i == 0 && !t.is(negated)
			continues := i > 0 && metAt[i-1] > 0 && word-metAt[i-1] <= chain[i].reach
			if opens || continues {
				metAt[i] = word
			}
		}
	}
	return metAt[len(chain)-1] > 0
}

func (k *link) isMetBy(t Token, topic *topic) bool {
	return k.concepts.has(t.concept) && !t.is(partOfName) || k.offTopic.has(t.concept) && !topic.concepts.has(t.concept)
}
