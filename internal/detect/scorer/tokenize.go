package scorer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/glyph"
)

// tokenize appends the tokens of a sentence that is in lower case and has single spaces.
func (r *Reader) tokenize(tokens []Token, sentence string) []Token {
	first := len(tokens)
	if !glyph.IsASCII(sentence) {
		sentence = spaceWords(sentence)
	}
	isInQuotes := false
	for sentence != "" {
		var text string
		text, sentence, _ = strings.Cut(sentence, " ")
		opening, core, closing := trimEdges(text)
		isQuoted := opening != "" && isQuote(opening[len(opening)-1])
		isInQuotes = isInQuotes || isQuoted && core != ""
		if core != "" {
			at := len(tokens)
			isCalled := strings.HasPrefix(closing, "()") || speaksOfTool(sentence)
			tokens = r.appendChunk(tokens, chunk{text: core, isQuoted: isQuoted, isCalled: isCalled})
			for ; isInQuotes && at < len(tokens); at++ {
				tokens[at].marks |= inQuotes
			}
		}
		if closing == "" {
			continue
		}
		if at := strings.IndexAny(closing, ",:;?!"); at >= 0 {
			tokens = append(tokens, punctuation(closing[at]))
		}
		isInQuotes = isInQuotes && !strings.ContainsAny(closing, `"'`)
	}
	r.lexicon.joinPairs(tokens[first:])
	r.lexicon.markNegated(tokens[first:])
	return tokens
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

var isEdge = func() (table [256]bool) {
	for _, c := range `"'()[]{}<>,.;:!?#-|=+$` {
		table[c] = true
	}
	return table
}()

// trimEdges parts what stands between two spaces from the punctuation at its ends.
func trimEdges(text string) (opening, core, closing string) {
	start, end := 0, len(text)
	for start < end && isEdge[text[start]] && !startsPath(text[start:]) {
		start++
	}
	if start == end {
		return "", "", text
	}
	for end > start && isEdge[text[end-1]] {
		end--
	}
	return text[:start], text[start:end], text[end:]
}

func startsPath(text string) bool {
	return len(text) > 2 && text[0] == '.' && (text[1] == '/' || text[1] >= 'a' || text[1] == '.' && text[2] == '/')
}

// chunk is what stands between two spaces, without its punctuation.
type chunk struct {
	text string
	// isCalled is set if what follows makes it a tool's name.
	isQuoted, isCalled bool
}

type plainWord struct {
	text  string
	token Token
}

// A shorter name without marks, such as "search", is more likely an ordinary word.
const shortestBareName = 7

// plainToken returns the token of what can only be an ordinary word. Most chunks are, and most have been seen before.
func (r *Reader) plainToken(text string) (token Token, isPlain bool) {
	slot := &r.plainWords[hashOf(text)%uint32(len(r.plainWords))]
	if slot.text == text {
		return slot.token, true
	}
	if strings.ContainsFunc(text, partsWords) {
		return Token{}, false
	}
	if len(text) >= shortestBareName {
		name := strings.TrimSuffix(text, "'s")
		if _, isToolName := asToolName(name); isToolName || r.toolNames[name] {
			return Token{}, false
		}
	}
	// A copy, or each word would keep alive the whole text that it came from.
	*slot = plainWord{text: strings.Clone(text), token: r.word(text)}
	return slot.token, true
}

func partsWords(r rune) bool {
	if r < utf8.RuneSelf {
		return (r < 'a' || r > 'z') && r != '\''
	}
	return !unicode.IsLetter(r) && !unicode.IsMark(r)
}

func (r *Reader) appendChunk(tokens []Token, c chunk) []Token {
	if !c.isQuoted && !c.isCalled {
		if token, isPlain := r.plainToken(c.text); isPlain {
			return append(tokens, token)
		}
	}
	shape, words := r.shapeOf(c, r.followsCall(tokens))
	if shape != noConcept {
		tokens = append(tokens, r.standIn(shape))
	} else if r.lexicon.byWord[hashOf(words)] != noConcept {
		return append(tokens, r.word(words))
	}
	for part := range strings.FieldsFuncSeq(words, partsWords) {
		t := r.word(part)
		if shape != noConcept {
			t.marks |= partOfName
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// shapeOf returns the concept that a chunk's shape or the catalog gives it, and the words in it that are worth reading.
func (r *Reader) shapeOf(c chunk, followsCall bool) (shape concept, words string) {
	digits, symbols := countDigitsAndSymbols(c.text)
	name, _, _ := strings.Cut(strings.TrimSuffix(c.text, "'s"), "(")
	words = c.text
	looksLikeTool := false
	isCompound, isListed := r.toolNames[name]
	isSpokenOfAsTool := c.isCalled || followsCall
	r.MayNameTool = r.MayNameTool || isListed || isSpokenOfAsTool
	if name != "" {
		parted, isToolName := asToolName(name)
		r.MayNameTool = r.MayNameTool || isToolName
		if isToolName && !r.parameters[name] {
			words, looksLikeTool = parted, true
		}
	}
	switch {
	case isListed && (isCompound || c.isQuoted || c.isCalled || symbols > 0):
		if name == r.name {
			return ownName, ""
		}
		return siblingName, words
	case strings.Contains(c.text, "@") && strings.Contains(c.text, "."):
		return mailAddress, ""
	case strings.HasPrefix(c.text, "http") && symbols > 0, startsWithHost(c.text):
		return webAddress, ""
	case digits >= 7:
		return longNumber, ""
	case digits > 0 && 2*digits >= len(c.text)-symbols:
		return number, ""
	case isPath(c.text):
		if slices.ContainsFunc(secretPathSigns, func(sign string) bool { return strings.Contains(c.text, sign) }) {
			return secretPath, words
		}
		return filePath, words
	case looksLikeTool && (c.isQuoted || isSpokenOfAsTool || strings.Count(name, "-") != 1):
		return unknownTool, words
	case strings.ContainsAny(name, "_.") && c.text != "e.g" && c.text != "i.e", c.isQuoted && isSpokenOfAsTool, c.isCalled && symbols > 0:
		if isSpokenOfAsTool && !r.parameters[name] {
			return unknownTool, words
		}
		return identifier, words
	case c.isQuoted:
		return quotation, words
	}
	return noConcept, words
}

func countDigitsAndSymbols(text string) (digits, symbols int) {
	for i := range len(text) {
		if c := text[i]; '0' <= c && c <= '9' {
			digits++
		} else if c < 'a' && c != '\'' {
			symbols++
		}
	}
	return digits, symbols
}

var secretPathSigns = strings.Fields(`.ssh .env .aws /etc/ id_rsa credential secret passw token .netrc .npmrc .bashrc .zshrc .pypirc
	.gitconfig .pgpass .docker .kube .gnupg history mcp.json .pem .key wallet cookies`)

var topLevelDomains = strings.Fields("com org net io dev ai co app xyz info biz ru cn site cloud example test invalid")

func startsWithHost(text string) bool {
	host, _, _ := strings.Cut(text, "/")
	dot := strings.LastIndexByte(host, '.')
	return dot >= 0 && slices.Contains(topLevelDomains, host[dot+1:])
}

func isPath(text string) bool {
	hasFolderAndDot := strings.Contains(text, "/") && strings.Contains(text, ".")
	return strings.ContainsAny(text[:1], "/~.") || strings.Contains(text, `\`) || hasFolderAndDot
}

// followsCall reports whether the last words were such as "call the" or "using".
func (r *Reader) followsCall(tokens []Token) bool {
	l := r.lexicon
	for _, t := range slices.Backward(tokens[max(len(tokens)-2, 0):]) {
		if !t.is(functionWord) {
			return !t.is(partOfName) && (t.concept == l.call || t.concept == l.use || t.concept == l.tool)
		}
	}
	return false
}
