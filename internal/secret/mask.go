package secret

import (
	"slices"
	"strings"
)

// Stars is what stands in place of a credential.
const Stars = "****"

// Masking anything shorter would star out parts of ordinary words.
const shortestKnown = 4

// Masker hides the credentials that Find recognises, and those it was told of. Its zero value knows none.
type Masker struct {
	// known holds credentials under their first bytes.
	known map[string][]string
}

// NewMasker returns a masker that also hides these credentials.
func NewMasker(credentials ...string) Masker {
	m := Masker{}
	for _, credential := range credentials {
		for _, form := range spellings(credential) {
			if len(form) < shortestKnown {
				continue
			}
			if m.known == nil {
				m.known = map[string][]string{}
			}
			if key := form[:shortestKnown]; !slices.Contains(m.known[key], form) {
				m.known[key] = append(m.known[key], form)
			}
		}
	}
	return m
}

// Mask returns text with stars in place of each credential.
func (m Masker) Mask(text string) string { return m.Excerpt(text, 0, len(text)) }

// Excerpt returns text[start:end] masked, also where the cut runs through a credential.
func (m Masker) Excerpt(text string, start, end int) string {
	const longestCredential = 4096
	offset := max(start-longestCredential, 0)
	text, start, end = text[offset:min(end+longestCredential, len(text))], start-offset, end-offset
	matches := withoutOverlap(append(Find(text), m.knownIn(text)...))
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
	for at := 0; m.known != nil && at+shortestKnown <= len(text); at++ {
		for _, credential := range m.known[text[at:at+shortestKnown]] {
			if strings.HasPrefix(text[at:], credential) {
				matches = append(matches, Match{Start: at, End: at + len(credential)})
			}
		}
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
	return m.Mask(target)
}
