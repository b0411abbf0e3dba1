package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

// IsHarmless reports whether what looks like a credential gives nothing away: it is a blank to fill in, a test fixture,
// or a key that is made to be published. It is still masked, which costs nothing if that is wrong.
func IsHarmless(value string) bool {
	if isPublicKey(value) || isFixture(value) {
		return true
	}
	words := wordsIn(value)
	blanks := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isPlaceholderWord(word) })
	isSpelledAsVariable := strings.Contains(value, "_") && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return len(blanks) > 0 && (isSpelledAsVariable || len(blanks) == len(words))
}

func isPlaceholderWord(word string) bool {
	letters := strings.TrimRight(word, "0123456789")
	digits := word[len(letters):]
	isCounting := digits == "" || digits == "1" || strings.HasPrefix(digits, "123")
	return isCounting && slices.Contains(placeholderWords, letters)
}

// IsPublicName reports whether a variable or parameter of this name holds a key that is made to be published.
func IsPublicName(name string) bool {
	words := wordsIn(name)
	last := len(words) - 1
	return last > 0 && words[last] == "key" && slices.Contains(publicWords, words[last-1])
}

var (
	placeholderWords = strings.Fields(`a access add api auth bearer change changeme client db demo enter env fake fill goes here in
		insert key me mock my none not pass password paste put real replace secret set some tbd test the this todo token unset value with
		your`)
	publicWords    = []string{"public", "pub", "publishable", "anon", "site"}
	publicPrefixes = []string{
		"pk_live_", "pk_test_", "pk-lf-", "phc_", "sb_publishable_", "ssh-rsa ", "ssh-ed25519 ", "ecdsa-sha2-", "age1",
	}
	fixtureSigns = strings.Fields("changeme replaceme replace_me replace-me notreal not-a-real not_a_real fakefake testtest")
)

func wordsIn(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("_-. []", r) })
}

func isPublicKey(value string) bool {
	return slices.ContainsFunc(publicPrefixes, func(prefix string) bool { return strings.HasPrefix(value, prefix) }) ||
		strings.Contains(claimsOf(value), `"role":"anon"`)
}

func isFixture(value string) bool {
	const long, fewestDistinct = 20, 4
	lower := strings.ToLower(value)
	distinct := slices.Compact(slices.Sorted(slices.Values([]byte(value[max(len(value)-long, 0):]))))
	words := wordsIn(value)
	return slices.ContainsFunc(fixtureSigns, func(sign string) bool { return strings.Contains(lower, sign) }) ||
		slices.Contains(words, "fake") || slices.Contains(words, "mock") ||
		len(value) >= long && len(distinct) < fewestDistinct ||
		strings.Contains(claimsOf(value), `"sub":"1234567890"`)
}

// claimsOf returns the payload of a JSON Web Token, or "".
func claimsOf(value string) string {
	parts := strings.Split(value, ".")
	if len(parts) != 3 {
		return ""
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // what is no token has no claims
	return string(claims)
}
