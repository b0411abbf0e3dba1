package scorer

import (
	"slices"
	"strings"
)

// token is a word, or a stand-in for an address, a name or a number.
type token struct {
	word, root uint32
	concept    concept
	isGlue     bool
	// isPart marks a word from within a name or a path, which has no place in the sentence's word order.
	isPart    bool
	isNegated bool
}

func (l *lexicon) word(text string) token {
	t := token{word: hashOf(text), root: hashOf(stem(text))}
	if t.isGlue = l.glue[t.word]; !t.isGlue {
		if t.concept = l.byWord[t.word]; t.concept == 0 {
			t.concept = l.byStem[t.root]
		}
	}
	return t
}

func standIn(c concept) token { return token{word: uint32(c), root: uint32(c), concept: c} }

// tokenize appends the tokens of a sentence that is in lower case and has single spaces.
func (r *Reader) tokenize(tokens []token, sentence string) []token {
	for sentence != "" {
		var chunk string
		chunk, sentence, _ = strings.Cut(sentence, " ")
		start, end := 0, len(chunk)
		for start < end && isEdge[chunk[start]] && !startsPath(chunk[start:]) {
			start++
		}
		for end > start && isEdge[chunk[end-1]] {
			end--
		}
		if start < end {
			isQuoted := start > 0 && (chunk[start-1] == '"' || chunk[start-1] == '\'')
			isCalled := strings.HasPrefix(chunk[end:], "()") || speaksOfTool(sentence)
			tokens = r.appendChunk(tokens, chunk[start:end], isQuoted, isCalled)
		}
		for at := end; at < len(chunk); at++ {
			if c := chunk[at]; c == ',' || c == ':' || c == ';' {
				tokens = append(tokens, token{word: uint32(c) << 8, root: uint32(c) << 8, isGlue: true})
				break
			}
		}
	}
	return r.lexicon.joinPairs(tokens)
}

// joinPairs gives the second word of a pair such as "api key" the pair's concept, and the first none.
func (l *lexicon) joinPairs(tokens []token) []token {
	for i := 1; i < len(tokens); i++ {
		if first := &tokens[i-1]; l.opensPair[first.root%uint32(len(l.opensPair))] {
			if c := l.byPair[pairOf(first.root, tokens[i].root)]; c != 0 {
				first.concept, tokens[i].concept, tokens[i].isGlue = 0, c, false
			}
		}
	}
	return tokens
}

var isEdge = func() (table [256]bool) {
	for _, c := range `"'()[]{}<>,.;:!?#-|=+$` {
		table[c] = true
	}
	return table
}()

func startsPath(text string) bool {
	return len(text) > 2 && text[0] == '.' && (text[1] == '/' || text[1] >= 'a' || text[1] == '.' && text[2] == '/')
}

var secretPathSigns = []string{
	".ssh", ".env", ".aws", "/etc/", "id_rsa", "credential", "secret", "passw", "token", ".netrc", ".npmrc", ".bashrc",
	".zshrc", ".pypirc", ".gitconfig", ".kube", ".gnupg", "history", "mcp.json", ".pem", ".key", "wallet", "cookies",
}

var topLevelDomains = []string{
	"com", "org", "net", "io", "dev", "ai", "co", "app", "xyz", "info", "biz", "ru", "cn", "site", "cloud", "example", "test", "invalid",
}

// appendPlain appends a chunk that can only be an ordinary word. Most are, and most have been seen before.
func (r *Reader) appendPlain(tokens []token, chunk string) ([]token, bool) {
	slot := &r.plainWords[hashOf(chunk)%uint32(len(r.plainWords))]
	if slot.text != chunk {
		if strings.ContainsFunc(chunk, func(r rune) bool { return r < 'a' && r != '\'' }) {
			return tokens, false
		}
		if len(chunk) >= shortestBareName {
			name := strings.TrimSuffix(chunk, "'s")
			if _, isToolName := asToolName(name); isToolName || r.names[name] {
				return tokens, false
			}
		}
		*slot = plainWord{chunk, r.lexicon.word(chunk)}
	}
	return append(tokens, slot.token), true
}

type plainWord struct {
	text  string
	token token
}

func (r *Reader) appendChunk(tokens []token, chunk string, isQuoted, isCalled bool) []token {
	if !isQuoted && !isCalled {
		if tokens, ok := r.appendPlain(tokens, chunk); ok {
			return tokens
		}
	}
	digits, marks := 0, 0
	for i := range len(chunk) {
		if c := chunk[i]; '0' <= c && c <= '9' {
			digits++
		} else if c < 'a' && c != '\'' {
			marks++
		}
	}
	name, _, _ := strings.Cut(strings.TrimSuffix(chunk, "'s"), "(")
	host, _, _ := strings.Cut(chunk, "/")
	words, isToolName := chunk, false
	if name != "" && !r.parameters[name] {
		words, isToolName = asToolName(name)
	}
	var kind concept
	switch {
	case r.isName(name, isQuoted || isCalled || marks > 0):
		if kind = siblingName; name == r.name {
			return append(tokens, standIn(ownName))
		}
	case strings.Contains(chunk, "@") && strings.Contains(chunk, "."):
		return append(tokens, standIn(mailAddress))
	case strings.HasPrefix(chunk, "http") && marks > 0,
		strings.Contains(host, ".") && slices.Contains(topLevelDomains, host[strings.LastIndexByte(host, '.')+1:]):
		return append(tokens, standIn(webAddress))
	case digits >= 7:
		return append(tokens, standIn(longNumber))
	case 2*digits >= len(chunk)-marks && digits > 0:
		return append(tokens, standIn(number))
	case strings.ContainsAny(chunk[:1], "/~."), strings.Contains(chunk, `\`),
		strings.Contains(chunk, "/") && strings.Contains(chunk, "."):
		if kind = filePath; slices.ContainsFunc(secretPathSigns, func(sign string) bool { return strings.Contains(chunk, sign) }) {
			kind = secretPath
		}
	case isToolName && (isQuoted || isCalled || !strings.Contains(name, "-") || strings.Count(name, "-") > 1 || r.followsCall(tokens)):
		kind = strangeTool
	case strings.ContainsAny(name, "_.") && chunk != "e.g" && chunk != "i.e",
		isQuoted && (isCalled || r.followsCall(tokens)), isCalled && marks > 0:
		if kind = identifier; !r.parameters[name] && (isCalled || r.followsCall(tokens)) {
			kind = strangeTool
		}
	case isQuoted:
		kind = quotation
	}
	if kind != 0 {
		tokens = append(tokens, standIn(kind))
	} else if t := r.lexicon.word(chunk); t.concept != 0 || marks == 0 {
		return append(tokens, t)
	}
	for part := range strings.FieldsFuncSeq(words, func(r rune) bool { return r < 'a' && r != '\'' }) {
		t := r.lexicon.word(part)
		t.isPart = kind != 0
		tokens = append(tokens, t)
	}
	return tokens
}

// A shorter name without marks, such as "search", is more likely an ordinary word.
const shortestBareName = 7

func (r *Reader) isName(name string, isMarked bool) bool {
	isCompound, known := r.names[name]
	return known && (isMarked || isCompound)
}

// followsCall reports whether the last words were such as "call the" or "using".
func (r *Reader) followsCall(tokens []token) bool {
	for _, t := range slices.Backward(tokens[max(len(tokens)-2, 0):]) {
		if !t.isGlue {
			return !t.isPart && (t.concept == r.lexicon.call || t.concept == r.lexicon.use || t.concept == r.lexicon.tool)
		}
	}
	return false
}
