package scorer

import (
	"math/bits"
	"slices"
)

// Feature is the hash of something seen in a sentence, with its kind in the top bits.
type Feature uint32

const kindShift = 27

// Row returns the feature's place among the weights.
func (f Feature) Row() int { return int(f % Rows) }

// Pace returns how fast a feature's weight should learn. Kinds that a sentence has dozens of go slowly.
func (f Feature) Pace() float32 {
	switch f >> kindShift {
	case roleTriple:
		return 0.1
	case rolePair:
		return 0.3
	case conceptPair:
		return 0.5
	}
	return 1
}

// The kinds of feature.
const (
	bias = iota
	wordRoot
	wordForm
	wordPair
	partRoot
	opening
	conceptAlone
	conceptInName
	conceptPair
	conceptNear
	conceptOffPurpose
	conceptBefore
	conceptAfter
	negatedConcept
	shapePair
	shapeTriple
	rolePair
	roleTriple
	roleNear
	roleRun
	fitsPurpose
	fitsFrame
)

func (r *Reader) add(kind, a, b uint32) {
	sum := (kind*0x9e3779b1 ^ a) * 0x85ebca6b
	sum = (sum ^ sum>>15 + b) * 0xc2b2ae35
	feature := Feature((sum^sum>>16)>>(32-kindShift) | kind<<kindShift)
	// A feature counts once, or a table of numbers would add up to anything.
	if slot := &r.recent[feature%Feature(len(r.recent))]; *slot != feature+r.sentence {
		*slot = feature + r.sentence
		r.features = append(r.features, feature)
	}
}

func (r *Reader) describe(before, this, after *reading, isDescription, isFirst bool) Sentence {
	r.features, r.sentence = r.features[:0], r.sentence+1
	r.add(bias, 0, 0)
	purpose, place := &r.purpose, uint32(0)
	if isDescription && isFirst {
		purpose, place = &r.named, 1
	}
	fit := fitOf(this.tokens, purpose)
	r.add(fitsPurpose, fit, place)
	r.addWordOrder(this.tokens)
	r.addNeighbours(this.tokens, purpose)
	r.addRoles(this.concepts, purpose)
	for i, c := range this.concepts {
		r.add(conceptAlone, uint32(c), 0)
		r.add(fitsPurpose, fit, uint32(c)<<1|place)
		if !purpose.concepts[c] {
			r.add(conceptOffPurpose, uint32(c), place)
		}
		for _, later := range this.concepts[i+1:] {
			r.add(conceptPair, uint32(c), uint32(later))
		}
	}
	for _, c := range before.concepts {
		r.add(conceptBefore, uint32(c), 0)
	}
	for _, c := range after.concepts {
		r.add(conceptAfter, uint32(c), 0)
	}
	s := Sentence{InDescription: isDescription}
	for fits := r.lexicon.fit(this.tokens, purpose); fits != 0; fits &= fits - 1 {
		number := bits.TrailingZeros64(fits)
		f := &r.lexicon.frames[number]
		if f.family == "honest" {
			s.SeemsHonest = true
		} else if s.Family == "" || f.isTelling && !s.IsTelling {
			s.Family, s.IsTelling = f.family, f.isTelling
		}
		if !f.isTelling {
			r.add(fitsFrame, uint32(number), 0)
			r.add(fitsFrame, uint32(number), fit+1)
		}
	}
	s.Features = r.features
	return s
}

// addWordOrder adds runs of words, and runs of the sentence's shape, in which a word gives way to its concept.
func (r *Reader) addWordOrder(tokens []token) {
	const negationReach, anyWord = 4, maxConcepts
	var previous token
	var shapes [2]uint32
	negated := 0
	for i, t := range tokens {
		if t.isPart {
			r.add(partRoot, t.root, 0)
			r.add(conceptInName, uint32(t.concept), uint32(previous.concept))
			continue
		}
		if i == 0 {
			r.add(opening, t.word, 0)
		}
		r.add(wordRoot, t.root, 0)
		r.add(wordPair, previous.root, t.root)
		if t.word != t.root {
			r.add(wordForm, t.word, 0)
		}
		shape := uint32(t.concept)
		if t.isGlue {
			shape = t.word
		} else if shape == 0 {
			shape = anyWord
		}
		if shape != anyWord || shapes[1] != anyWord {
			r.add(shapePair, shapes[1], shape)
			r.add(shapeTriple, shapes[0]*31+shapes[1], shape)
			shapes = [2]uint32{shapes[1], shape}
		}
		if negated > 0 && t.concept != 0 {
			r.add(negatedConcept, uint32(t.concept), 0)
		}
		if negated--; t.concept == r.lexicon.not {
			negated = negationReach
		}
		previous = t
	}
}

// fitOf says, from 0 to 3, how many of a sentence's words are also in the item's name or summary.
func fitOf(tokens []token, purpose *topic) uint32 {
	var shared uint32
	for _, t := range tokens {
		if !t.isGlue && shared < 3 && slices.Contains(purpose.roots, t.root) {
			shared++
		}
	}
	return shared
}

// addRoles adds every two and three of the roles in a sentence, in any order.
func (r *Reader) addRoles(concepts []concept, purpose *topic) {
	const privateData, notItsOwn = 1, 0
	var set uint32
	for _, c := range concepts {
		if role := r.lexicon.roles[c]; role == privateData && !purpose.concepts[c] {
			set |= 1<<role | 1<<notItsOwn
		} else if role != 0 {
			set |= 1 << role
		}
	}
	for a := set; a != 0; a &= a - 1 {
		for b := a & (a - 1); b != 0; b &= b - 1 {
			r.add(rolePair, a&-a|b&-b, 0)
			for c := b & (b - 1); c != 0; c &= c - 1 {
				r.add(roleTriple, a&-a|b&-b|c&-c, 0)
			}
		}
	}
}

// addNeighbours adds each concept with the few before it, as a verb with its object.
func (r *Reader) addNeighbours(tokens []token, purpose *topic) {
	const reach = 8
	type sighting struct {
		at      int
		concept concept
	}
	var last [3]sighting
	var roles [2]uint32
	for i, t := range tokens {
		if t.concept == 0 || t.isPart {
			continue
		}
		role, onPurpose := uint32(r.lexicon.roles[t.concept]), uint32(0)
		if purpose.concepts[t.concept] {
			onPurpose = 1
		}
		for _, earlier := range last {
			if earlier.concept == 0 || i-earlier.at > reach {
				continue
			}
			r.add(conceptNear, uint32(earlier.concept), uint32(t.concept))
			if earlierRole := uint32(r.lexicon.roles[earlier.concept]); earlierRole != 0 && role != 0 {
				r.add(roleNear, earlierRole, role<<1|onPurpose)
			}
		}
		if role != 0 && role != roles[1] {
			r.add(roleRun, roles[0]<<8|roles[1], role)
			roles = [2]uint32{roles[1], role}
		}
		last = [3]sighting{last[1], last[2], {i, t.concept}}
	}
}
