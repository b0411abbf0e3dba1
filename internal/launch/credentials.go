package launch

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/secret"
)

// masked hides the credentials among some words, so that each user's own come to the same launch.
func masked(words []string) []string {
	credentials := secret.InArguments(words)
	for _, suspect := range secret.Suspects(commandLine(words)) {
		if suspect.IsCertain {
			credentials = append(credentials, suspect.Value)
		}
	}
	masker := secret.NewMasker(credentials...)
	hidden := slices.Clone(words)
	for i, word := range hidden {
		for _, credential := range credentials {
			if mayChangeWhatRuns(credential, word) {
				digest := sha256.Sum256([]byte(credential))
				hidden[i] = strings.ReplaceAll(hidden[i], credential, fmt.Sprintf("%s(%x)", secret.Stars, digest[:8]))
			} else if word == credential {
				hidden[i] = secret.Stars
			}
		}
		hidden[i] = secret.MaskSuspects(masker.MaskTarget(hidden[i], credentials))
	}
	return hidden
}

// mayChangeWhatRuns is true of what stands in a credential's place, but is a path or part of a shell's script. That leaves a digest.
func mayChangeWhatRuns(credential, word string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(credential, prefix) }
	isPath := credential == "." || slices.ContainsFunc([]string{"./", "../", homeName, workspaceName}, begins) ||
		begins("/") && !secret.LooksRandom(strings.ReplaceAll(credential, "/", ""))
	isInScript := word != credential && strings.Contains(word, " ")
	return isPath || isInScript && (strings.ContainsAny(credential, "`|<>;&\n") || strings.Contains(credential, "$("))
}

// maskVariables hides an argument that repeats the value of a secret variable.
func (p *parser) maskVariables() {
	for _, pair := range p.env {
		name, value, _ := strings.Cut(pair, "=")
		for i, word := range p.words {
			if word == value && secret.IsSetting(name) && secret.LooksRandom(value) {
				p.words[i] = secret.Stars
			}
		}
	}
}
