package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Stars is what stands in place of a credential.
const Stars = "****"

const (
	// Masking anything shorter would star out ordinary words.
	shortestKnown = 4
	// A shorter credential is masked only where it stands as a word of its own.
	shortestInWord = 8
)

// Masker hides the credentials that Find recognises, and those it was told of. Its zero value knows none.
type Masker struct {
	// known holds credentials under their first bytes.
	known  map[string][]string
	echoes echoes
	words  map[string]bool
}

// NewMasker returns a masker that also hides these credentials.
func NewMasker(credentials ...string) Masker {
	m := Masker{known: map[string][]string{}, echoes: echoes{}}
	for _, credential := range credentials {
		for _, part := range partsOf(credential) {
			m.echoes.add(part)
			for _, form := range spellings(part) {
				m.learn(form)
			}
		}
	}
	return m
}

func (m Masker) learn(form string) {
	if len(form) < shortestKnown {
		return
	}
	if key := form[:shortestKnown]; !slices.Contains(m.known[key], form) {
		m.known[key] = append(m.known[key], form)
	}
}

// WithWords returns a masker that also hides these wherever they stand between spaces or quotes. It is
// for credentials that a server chose, and takes no longer however many they are.
func (m Masker) WithWords(words map[string]bool) Masker {
	m.words = words
	return m
}

// Mask returns text with stars in place of each credential.
func (m Masker) Mask(text string) string { return m.Excerpt(text, 0, len(text)) }

// Excerpt returns text[start:end] masked, also where the cut runs through a credential.
func (m Masker) Excerpt(text string, start, end int) string {
	const longestCredential = 4096
	offset := max(start-longestCredential, 0)
	text = text[offset:min(end+longestCredential, len(text))]
	start -= offset
	end -= offset
	guessed := withoutProse(text, withoutOverlap(slices.Concat(Find(text), certainInURLs(text), m.wordsIn(text))))
	return starOut(text, start, end, slices.Concat(guessed, m.knownIn(text), m.echoes.findIn(text)))
}

// MaskWhole hides all that Find recognises, even where it reads as words. A lock of format 1 may hold text in this form.
func (m Masker) MaskWhole(text string) string {
	return starOut(text, 0, len(text), slices.Concat(Find(text), m.knownIn(text)))
}

func certainInURLs(text string) (matches []Match) {
	for _, s := range suspectsInURLs(text) {
		// Find keeps a vendor's prefix in sight, and a name alone is no reason to mask an example.
		if s.IsCertain && !isVendorToken(s.Value) && looksGenerated(unescaped(s.Value)) {
			matches = append(matches, Match{Start: s.start, End: s.start + len(s.Value)})
		}
	}
	return matches
}

// starOut returns text[start:end] with stars in place of the matches.
func starOut(text string, start, end int, matches []Match) string {
	matches = withoutOverlap(matches)
	if len(matches) == 0 {
		return text[start:end]
	}
	var masked strings.Builder
	for _, match := range matches {
		if match.End > start && match.Start < end {
			masked.WriteString(text[start:max(match.Start, start)])
			masked.WriteString(Stars)
			start = min(match.End, end)
		}
	}
	return masked.String() + text[start:end]
}

func (m Masker) knownIn(text string) (matches []Match) {
	for at := 0; len(m.known) > 0 && at+shortestKnown <= len(text); at++ {
		for _, credential := range m.known[text[at:at+shortestKnown]] {
			end := at + len(credential)
			isWholeWord := !isAlphanumericAt(text, at-1) && !isAlphanumericAt(text, end)
			if strings.HasPrefix(text[at:], credential) && (len(credential) >= shortestInWord || isWholeWord) {
				matches = append(matches, Match{Start: at, End: end})
			}
		}
	}
	return matches
}

func isAlphanumericAt(text string, at int) bool {
	return 0 <= at && at < len(text) && classOf(text[at]) != symbol
}

func (m Masker) wordsIn(text string) (matches []Match) {
	for at := 0; len(m.words) > 0 && at < len(text); {
		length := strings.IndexAny(text[at:], " \n\"'`")
		if length < 0 {
			length = len(text) - at
		}
		if word := text[at : at+length]; m.words[word] || m.words[strings.TrimRight(word, ".,;)")] {
			matches = append(matches, Match{Start: at, End: at + length})
		}
		at += length + 1
	}
	return matches
}

// MaskTarget masks a URL or command line as it was typed, however short its credentials are.
func (m Masker) MaskTarget(target string, credentials []string) string {
	for _, credential := range credentials {
		if credential != "" && len(credential) < shortestKnown {
			target = strings.NewReplacer("="+credential, "="+Stars, credential+"@", Stars+"@").Replace(target)
		}
	}
	return m.MaskWhole(target)
}

// partsOf returns a credential, and the parts of it that a server may send back alone.
func partsOf(credential string) []string {
	parts := append(within(credential), credential)
	if scheme, token, ok := strings.Cut(credential, " "); ok && !strings.ContainsAny(scheme, "=;") {
		parts = append(parts, strings.TrimSpace(token))
		if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			_, password, _ := strings.Cut(string(login), ":")
			parts = append(parts, password)
		}
	}
	for cookie := range strings.SplitSeq(credential, ";") {
		if _, value, _ := strings.Cut(cookie, "="); len(value) >= shortestInWord {
			parts = append(parts, value)
		}
	}
	return parts
}

func spellings(part string) []string {
	decoded, _ := url.QueryUnescape(part)
	inJSON := strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(part)
	withEscapedSlashes := strings.ReplaceAll(inJSON, "/", `\/`)
	inASCII := strings.Trim(strconv.QuoteToASCII(part), `"`)
	return []string{part, decoded, url.QueryEscape(part), inJSON, withEscapedSlashes, inASCII}
}
