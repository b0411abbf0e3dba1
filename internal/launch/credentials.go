package launch

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/secret"
)

// masked hides the credentials among some words, so that each user's own come to the same launch. Those include the secret
// values among the NAME=VALUE pairs of env. A word ends in a digest if what is hidden in it could change what runs.
func masked(words []string, env ...string) []string {
	credentials, possible := secretsOf(env)
	credentials = slices.Concat(credentials, possible, credentialsIn(words))
	telling := slices.DeleteFunc(slices.Clone(credentials), func(c string) bool { return !isLocation(c) && !slices.Contains(possible, c) })
	masker := secret.NewMasker(credentials...)
	hasShell := slices.ContainsFunc(words, isShell)
	hidden := slices.Clone(words)
	for i, word := range words {
		isCredential := slices.Contains(credentials, word)
		if isCredential {
			hidden[i] = secret.Stars
		} else {
			hidden[i] = secret.MaskSuspects(masker.MaskTarget(word, credentials))
		}
		mayBeScript := hasShell || !isCredential && strings.Contains(word, " ")
		inWord := slices.DeleteFunc(slices.Clone(telling), func(c string) bool { return !strings.Contains(word, c) })
		switch {
		case hidden[i] == word:
		// A mask may bring a pair of brackets of its own.
		case mayBeScript && syntaxIn(word) != syntaxIn(suspectsHash().ReplaceAllString(hidden[i], secret.Stars)):
			hidden[i] += digest(word)
		case len(inWord) > 0:
			hidden[i] += digest(slices.Compact(slices.Sorted(slices.Values(inWord)))...)
		}
	}
	return hidden
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return fmt.Sprintf("(%x)", sum[:8])
}

var (
	suspectsHash = lazy.Regexp(`\*{4}\([0-9a-f]{6}\)`)
	// plainWord is spelled as the value of an option is.
	plainWord = lazy.Regexp(`^(?:[A-Za-z][a-z_-]{0,11}\d?|[A-Z_]{1,12}|\d{1,4})$`)
	nameAtEnd = lazy.Regexp(`([\w.-]+)(?:"?\s?[=:]\s?|\s)["']?$`)
	// secretName is that of a setting which holds a secret however plain its value is. --auth and --sort-key may hold a choice.
	secretName = lazy.Regexp(`(?i)(?:^-*key|token|secret|pass(?:word|wd|phrase)?|pwd|pat|(?:api|access|secret|private|auth)[_.-]?key)$`)
	fileName   = lazy.Regexp(`(?i)\.(?:json|ya?ml|toml|ini|conf|env|txt|pem|key|crt|p12|[cm]?[jt]s|py|sh)$`)

	booleans = strings.Fields("true false yes no on off none enabled disabled 0 1")
)

// syntaxIn returns the characters that a shell or an interpreter acts on, in their order.
func syntaxIn(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("`|<>;&()'\"\\ \t\r\n", r) {
			return r
		}
		return -1
	}, text)
}

func credentialsIn(words []string) (credentials []string) {
	found := secret.InArguments(words)
	for _, suspect := range secret.Suspects(commandLine(words)) {
		if suspect.IsCertain {
			found = append(found, suspect.Value)
		}
	}
	line := strings.Join(words, " ")
	for _, value := range found {
		// The scheme stays in sight, since a shell would take what follows it for another word.
		value = strings.TrimPrefix(strings.TrimPrefix(value, "Bearer "), "Basic ")
		if value != "" && !isChoiceIn(line, value) {
			credentials = append(credentials, value)
		}
	}
	return credentials
}

// isChoiceIn reports whether a value is a choice, and no credential, wherever a line puts it in a credential's place.
func isChoiceIn(line, value string) (isAlwaysChoice bool) {
	pieces := strings.Split(line, value)
	for i, before := range pieces[:len(pieces)-1] {
		name := ""
		if parts := nameAtEnd().FindStringSubmatch(before); parts != nil {
			name = parts[1]
		}
		isPassword := strings.HasPrefix(pieces[i+1], "@") || strings.HasSuffix(before, ":") && !secret.IsSetting(name)
		if isPassword || secret.IsSetting(name) && !isChoice(name, value) {
			return false
		}
		isAlwaysChoice = isAlwaysChoice || secret.IsSetting(name)
	}
	return isAlwaysChoice
}

// isChoice reports whether a setting that is named like a credential says what a server does, as --auth none does.
func isChoice(name, value string) bool {
	return slices.Contains(booleans, strings.ToLower(value)) ||
		strings.HasPrefix(name, "--no-") && !secret.LooksRandom(value) ||
		plainWord().MatchString(value) && !secretName().MatchString(name)
}

// isLocation is true of a file or an address that stands in a credential's place.
func isLocation(value string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(value, prefix) }
	return value == "." || slices.ContainsFunc([]string{"./", "../", homeName, workspaceName}, begins) ||
		begins("/") && !secret.LooksRandom(strings.ReplaceAll(value, "/", "")) ||
		isURL(value) || fileName().MatchString(value)
}

// secretsOf returns the values of secret variables, and those of others that look generated and may as well be ids.
func secretsOf(env []string) (certain, possible []string) {
	const shortest = 8
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case len(value) < shortest || plainWord().MatchString(value) || isLocation(value) || strings.Contains(value, "${"):
		case isSecretVariable(name):
			certain = append(certain, value)
		case secret.LooksRandom(value):
			possible = append(possible, value)
		}
	}
	return certain, possible
}
