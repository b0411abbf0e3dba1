// Package secret finds credentials in text, URLs and command lines, and masks them.
package secret

import (
	"slices"
	"strings"
)

// Match is a credential in a text.
type Match struct {
	// Start and End leave out a vendor's prefix, which is safe to show.
	Start, End int
	// Kind says what it is, such as "GitHub token".
	Kind string
	// Placeholder is set for what has the shape of a credential but looks made up for documentation.
	Placeholder bool
}

type vendorFormat struct {
	prefixes []string
	// minBody is the least number of characters after the prefix.
	minBody int
	kind    string
}

var vendorFormats = []vendorFormat{
	{kind: "GitHub token", minBody: 30, prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{kind: "GitLab token", minBody: 20, prefixes: []string{"glpat-"}},
	{kind: "AWS access key", minBody: 16, prefixes: []string{"AKIA", "ASIA"}},
	{kind: "Anthropic API key", minBody: 24, prefixes: []string{"sk-ant-"}},
	{kind: "API key", minBody: 24, prefixes: []string{"sk-proj-", "sk-svcacct-", "sk-"}},
	{kind: "Stripe key", minBody: 16, prefixes: []string{"sk_live_", "rk_live_", "sk_test_", "whsec_"}},
	{kind: "Slack token", minBody: 20, prefixes: []string{"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"}},
	{kind: "Google API key", minBody: 35, prefixes: []string{"AIza"}},
	{kind: "Google OAuth credential", minBody: 24, prefixes: []string{"ya29.", "GOCSPX-"}},
	{kind: "npm token", minBody: 36, prefixes: []string{"npm_"}},
	{kind: "PyPI token", minBody: 50, prefixes: []string{"pypi-"}},
	{kind: "Hugging Face token", minBody: 30, prefixes: []string{"hf_"}},
	{kind: "SendGrid key", minBody: 60, prefixes: []string{"SG."}},
	{kind: "API token", minBody: 27, prefixes: []string{"dop_v1_", "shpat_", "lin_api_", "ntn_", "sbp_", "hvs."}},
	{kind: "API token", minBody: 27, prefixes: []string{"dckr_pat_", "gsk_", "xai-", "tvly-", "pplx-"}},
	{kind: "JSON Web Token", minBody: 40, prefixes: []string{jwtPrefix}},
}

// jwtPrefix is {" in base64.
const jwtPrefix = "eyJ"

// Find returns the credentials in text, in order and without overlap.
func Find(text string) []Match {
	const shortest = 12
	if len(text) < shortest {
		return nil
	}
	matches := slices.Concat(privateKeys(text), urlPasswords(text), tokensIn(text))
	return withoutOverlap(matches)
}

func withoutOverlap(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	kept := matches[:0]
	for _, match := range matches {
		if last := len(kept) - 1; last >= 0 && match.Start < kept[last].End {
			kept[last].End = max(kept[last].End, match.End)
		} else {
			kept = append(kept, match)
		}
	}
	return kept
}

var isTokenByte = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-." {
		table[c] = true
	}
	return table
}()

func tokensIn(text string) (matches []Match) {
	const shortest = 16
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isTokenByte[text[at]] {
			at++
		}
		if at-start >= shortest {
			if match, ok := vendorToken(strings.TrimRight(text[start:at], ".")); ok {
				match.Start += start
				match.End += start
				matches = append(matches, match)
				continue
			}
		}
		if match, ok := assignedAt(text, start, at); ok {
			matches = append(matches, match)
			at = match.End
		}
	}
	return matches
}

func vendorToken(word string) (Match, bool) {
	for _, format := range vendorFormats {
		for _, prefix := range format.prefixes {
			body, ok := strings.CutPrefix(word, prefix)
			if !ok || len(body) < format.minBody {
				continue
			}
			if prefix == jwtPrefix && strings.Count(body, ".") != 2 {
				continue
			}
			if isPlainName(body) {
				return Match{}, false
			}
			return Match{Start: len(prefix), End: len(word), Kind: format.kind, Placeholder: looksMadeUp(body)}, true
		}
	}
	return Match{}, false
}

// assignedAt finds the value after a word such as api_key= or Bearer that ends at an offset.
func assignedAt(text string, start, end int) (Match, bool) {
	const longestName, longestValue = 64, 4096
	if end == len(text) || end-start < 3 || end-start > longestName {
		return Match{}, false
	}
	name := text[start:end]
	rest := text[end:min(end+longestValue, len(text))]
	isBearer := name == "Bearer"
	if !isBearer && !beginsAssignment(rest) {
		return Match{}, false
	}
	value := strings.TrimLeft(rest, `=: "'`)
	valueStart := end + len(rest) - len(value)
	length := 0
	for length < len(value) && (isTokenByte[value[length]] || strings.IndexByte("+/!@#%~", value[length]) >= 0) {
		length++
	}
	value = strings.TrimRight(value[:length], ".")
	// A vendor's token is found by itself, with its own kind.
	if isVendorToken(value) || !LooksRandom(value) || (!isBearer && !IsName(name)) {
		return Match{}, false
	}
	return Match{Start: valueStart, End: valueStart + len(value), Kind: "credential", Placeholder: looksMadeUp(value)}, true
}

func beginsAssignment(text string) bool {
	switch text[0] {
	case '=', ':', '"', '\'':
		return true
	}
	return strings.HasPrefix(text, " =")
}

func isVendorToken(word string) bool {
	_, ok := vendorToken(word)
	return ok
}

func privateKeys(text string) (matches []Match) {
	const marker = "PRIVATE KEY-----"
	for at := 0; ; {
		found := strings.Index(text[at:], marker)
		if found < 0 {
			return matches
		}
		at += found + len(marker)
		if end := pemBodyEnd(text, at); end > at {
			matches = append(matches, Match{Start: at, End: end, Kind: "private key"})
			at = end
		}
	}
}

// pemBodyEnd takes in lines of base64 and nothing else, or a server could have its own prose masked.
func pemBodyEnd(text string, start int) (end int) {
	const fullLine = 40
	skipBreaks := func(text string) string {
		return strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, " \t\r\n"), `\n`), " ")
	}
	for end = start; ; {
		line := skipBreaks(text[end:])
		rest := strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/=")
		isLast := end > start && strings.HasPrefix(skipBreaks(rest), "-----")
		if len(line)-len(rest) < fullLine && !isLast {
			return end
		}
		end = len(text) - len(rest)
		if isLast {
			return end
		}
	}
}

func urlPasswords(text string) (matches []Match) {
	for at := 0; ; {
		found := strings.Index(text[at:], "://")
		if found < 0 {
			return matches
		}
		at += found + len("://")
		authority := text[at:]
		if end := strings.IndexAny(authority, "/?# \t\n\"'`"); end >= 0 {
			authority = authority[:end]
		}
		colon, end := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if colon >= 0 && colon+1 < end {
			matches = append(matches, Match{
				Start:       at + colon + 1,
				End:         at + end,
				Kind:        "password in a URL",
				Placeholder: isSamplePassword(authority[colon+1 : end]),
			})
		}
	}
}
