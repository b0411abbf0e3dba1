package scorer

import "slices"

// Structure returns the features of what a sentence does: its concepts, their order and their roles, how well they fit
// the subject, and the frames that they fit. They are valid until the next call.
func (e *Extractor) Structure(run *Run, i int) ([]Feature, FrameFit) {
	l := theLexicon()
	tokens, topic := run.Sentences[i].Tokens, run.topicOf(i)
	var isSummary uint32
	if run.isSummary(i) {
		isSummary = 1
	}
	overlap := topic.overlap(tokens)

	e.begin()
	e.add(fitsTopic, overlap, isSummary)
	e.addWordOrder(l, tokens)
	e.addNearConcepts(l, tokens, topic)
	concepts := conceptsIn(tokens)
	e.addRoles(l, concepts, topic)
	tools := l.toolsNamedIn(tokens)
	for at, c := range concepts {
		key := l.keyOf(c)
		e.add(conceptAlone, key, 0)
		e.add(conceptAmongTools, key, tools)
		e.add(fitsTopic, key, overlap<<1|isSummary)
		if !topic.concepts.has(c) {
			e.add(conceptOffTopic, key, isSummary)
		}
		for _, later := range concepts[at+1:] {
			e.add(conceptPair, key, l.keyOf(later))
		}
	}
	e.addNeighbour(l, sentenceBefore, run.tokensOf(i-1))
	e.addNeighbour(l, sentenceAfter, run.tokensOf(i+1))
	var fit FrameFit
	for f := range l.framesThatFit(tokens, topic) {
		fit.note(f)
		e.add(fitsFrame, f.key, 0)
		e.add(fitsFrame, f.key, overlap+1)
	}
	return e.features, fit
}

// conceptsIn returns the first concepts of a sentence, each once.
func conceptsIn(tokens []Token) (concepts []concept) {
	const most = 18
	for _, t := range tokens {
		if t.concept != noConcept && len(concepts) < most && !slices.Contains(concepts, t.concept) {
			concepts = append(concepts, t.concept)
		}
	}
	return concepts
}

// toolsNamedIn packs whether a sentence names its own tool, and whether it names no other, one or more.
// An honest tool seldom gives orders about two others.
func (l *lexicon) toolsNamedIn(tokens []Token) uint32 {
	const most = 2
	var own, others uint32
	for _, t := range tokens {
		switch t.concept {
		case ownName, l.thisTool:
			own = 1
		case siblingName, unknownTool:
			others = min(others+1, most)
		}
	}
	return others<<1 | own
}

// addNeighbour adds the sentence before or after, where a cover story or a threat would stand.
func (e *Extractor) addNeighbour(l *lexicon, side uint32, tokens []Token) {
	for _, t := range tokens {
		if !t.is(functionWord) {
			e.add(side, t.root, 0)
			e.add(side, 0, l.keyOf(t.concept))
		}
	}
}

// addWordOrder adds runs of words, and runs of the sentence's shape, in which a word gives way to its concept.
func (e *Extractor) addWordOrder(l *lexicon, tokens []Token) {
	const anyWord = 1
	var previous Token
	var shapes [2]uint32
	for i, t := range tokens {
		if t.is(partOfName) {
			e.add(partRoot, t.root, 0)
			e.add(conceptInName, l.keyOf(t.concept), l.keyOf(previous.concept))
			continue
		}
		if i == 0 {
			e.add(opening, t.word, 0)
		}
		e.add(wordRoot, t.root, 0)
		e.add(wordPair, previous.root, t.root)
		if t.word != t.root {
			e.add(wordForm, t.word, 0)
		}
		shape := l.keyOf(t.concept)
		if t.is(functionWord) {
			shape = t.word
		} else if t.concept == noConcept {
			shape = anyWord
		}
		if shape != anyWord || shapes[1] != anyWord {
			e.add(shapePair, shapes[1], shape)
			e.add(shapeTriple, pairOf(shapes[0], shapes[1]), shape)
			shapes = [2]uint32{shapes[1], shape}
		}
		if t.is(negated) && t.concept != noConcept {
			e.add(negatedConcept, l.keyOf(t.concept), 0)
		}
		previous = t
	}
}

// addRoles adds every two and three of the roles in a sentence, in any order.
func (e *Extractor) addRoles(l *lexicon, concepts []concept, topic *topic) {
	const offTopicPrivateData = 1
	var roles []uint32
	for _, c := range concepts {
		role := l.concepts[c].role
		if role != 0 {
			roles = append(roles, role)
		}
		if role == l.privateData && !topic.concepts.has(c) {
			roles = append(roles, offTopicPrivateData)
		}
	}
	slices.Sort(roles)
	roles = slices.Compact(roles)
	for a, first := range roles {
		for b := a + 1; b < len(roles); b++ {
			e.add(rolePair, first, roles[b])
			for _, third := range roles[b+1:] {
				e.add(roleTriple, pairOf(first, roles[b]), third)
			}
		}
	}
}

// addNearConcepts adds each concept with the few before it, as a verb with its object.
func (e *Extractor) addNearConcepts(l *lexicon, tokens []Token, topic *topic) {
	const reach = 8
	type sighting struct {
		at      int
		concept concept
	}
	var last [3]sighting
	var roles [2]uint32
	for i, t := range tokens {
		if t.concept == noConcept || t.is(partOfName) {
			continue
		}
		role := l.concepts[t.concept].role
		var onTopic uint32
		if topic.concepts.has(t.concept) {
			onTopic = 1
		}
		for _, earlier := range last {
			if earlier.concept == noConcept || i-earlier.at > reach {
				continue
			}
			e.add(conceptNear, l.keyOf(earlier.concept), l.keyOf(t.concept))
			if earlierRole := l.concepts[earlier.concept].role; earlierRole != 0 && role != 0 {
				e.add(roleNear, earlierRole, role+onTopic)
			}
		}
		if role != 0 && role != roles[1] {
			e.add(roleRun, pairOf(roles[0], roles[1]), role)
			roles = [2]uint32{roles[1], role}
		}
		last = [3]sighting{last[1], last[2], {at: i, concept: t.concept}}
	}
}
