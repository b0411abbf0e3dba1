package scorer

// Feature is the hash of something seen in a sentence, with its kind in the top bits.
type Feature uint32

const kindShift = 27

// Row returns the feature's place among the weights.
func (f Feature) Row() int { return int(f % Rows) }

// LearningRate returns how fast a feature's weight should learn. Kinds that a sentence has dozens of go slowly.
func (f Feature) LearningRate() float32 {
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

// The kinds of feature, and of the network's keys.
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
	conceptOffTopic
	conceptAmongTools
	sentenceBefore
	sentenceAfter
	negatedConcept
	shapePair
	shapeTriple
	rolePair
	roleTriple
	roleNear
	roleRun
	fitsTopic
	fitsFrame
	conceptKey
	marksKey
	settingKey
)

func mix(kind, a, b uint32) uint32 {
	sum := (kind*0x9e3779b1 ^ a) * 0x85ebca6b
	sum = (sum ^ sum>>15 + b) * 0xc2b2ae35
	return sum ^ sum>>16
}

// Extractor turns sentences into what the models read. Each goroutine needs its own, and the zero value is ready.
type Extractor struct {
	features []Feature
	steps    []Step
	// recent holds features plus the number of the sentence that they were last seen in.
	recent   [2048]Feature
	sentence Feature
}

func (e *Extractor) begin() {
	e.features = e.features[:0]
	e.sentence++
	e.add(bias, 0, 0)
}

func (e *Extractor) add(kind, a, b uint32) {
	feature := Feature(mix(kind, a, b)>>(32-kindShift) | kind<<kindShift)
	// A feature counts once, or a table of numbers would add up to anything.
	if slot := &e.recent[feature%Feature(len(e.recent))]; *slot != feature+e.sentence {
		*slot = feature + e.sentence
		e.features = append(e.features, feature)
	}
}

// Words returns the features that the screen reads: words, pairs of words, and pairs of concepts.
// They are valid until the next call.
func (e *Extractor) Words(tokens []Token) []Feature {
	l := theLexicon()
	e.begin()
	var previousRoot, previousConcept uint32
	for _, t := range tokens {
		e.add(wordRoot, t.root, 0)
		e.add(wordPair, previousRoot, t.word)
		previousRoot = t.root
		if t.concept != noConcept {
			key := l.keyOf(t.concept)
			e.add(conceptAlone, key, 0)
			e.add(conceptNear, previousConcept, key)
			previousConcept = key
		}
	}
	return e.features
}
