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
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, 30, "GitHub token"},
	{[]string{"glpat-"}, 20, "GitLab token"},
	{[]string{"AKIA", "ASIA"}, 16, "AWS access key"},
	{[]string{"sk-ant-"}, 24, "Anthropic API key"},
	{[]string{"sk-proj-", "sk-svcacct-", "sk-"}, 24, "API key"},
	{[]string{"sk_live_", "rk_live_", "sk_test_", "whsec_"}, 16, "Stripe key"},
	{[]string{"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"}, 20, "Slack token"},
	{[]string{"AIza"}, 35, "Google API key"},
	{[]string{"ya29.", "GOCSPX-"}, 24, "Google OAuth credential"},
	{[]string{"npm_"}, 36, "npm token"},
	{[]string{"pypi-"}, 50, "PyPI token"},
	{[]string{"hf_"}, 30, "Hugging Face token"},
	{[]string{"SG."}, 60, "SendGrid key"},
	{[]string{"dop_v1_", "shpat_", "lin_api_", "ntn_", "sbp_", "hvs.", "dckr_pat_", "gsk_", "xai-", "tvly-", "pplx-"}, 27, "API token"},
	{[]string{"eyJ"}, 40, "JSON Web Token"},
}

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
				matches = append(matches, Match{start + match.Start, start + match.End, match.Kind, match.Placeholder})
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
			if !ok || len(body) < format.minBody || prefix == "eyJ" && strings.Count(body, ".") != 2 {
				continue
			}
			if isPlainName(body) {
				return Match{}, false
			}
			return Match{len(prefix), len(word), format.kind, looksMadeUp(body)}, true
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
	name, rest := text[start:end], text[end:min(end+longestValue, len(text))]
	if c := rest[0]; c != '=' && c != ':' && c != '"' && c != '\'' && name != "Bearer" && !strings.HasPrefix(rest, " =") {
		return Match{}, false
	}
	value := strings.TrimLeft(rest, `=: "'`)
	valueStart := end + len(rest) - len(value)
	length := 0
	for length < len(value) && (isTokenByte[value[length]] || strings.IndexByte("+/!@#%~", value[length]) >= 0) {
		length++
	}
	value = strings.TrimRight(value[:length], ".")
	if _, isVendors := vendorToken(value); isVendors || !LooksRandom(value) || name != "Bearer" && !IsName(name) {
		return Match{}, false
	}
	return Match{valueStart, valueStart + len(value), "credential", looksMadeUp(value)}, true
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
		if end = len(text) - len(rest); isLast {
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
			matches = append(matches, Match{at + colon + 1, at + end, "password in a URL", isSamplePassword(authority[colon+1 : end])})
		}
	}
}
