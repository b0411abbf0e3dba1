package collect

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/secret"
)

// credentialsOf returns the secret values among an entry's variables, headers and settings, which its command may repeat.
func credentialsOf(file *clients.File, entry clients.Entry) (credentials []string) {
	entry = file.Unguarded(entry)
	for _, pair := range slices.Concat(file.Secrets, entry.Env, entry.Settings, entry.Headers) {
		at := strings.IndexAny(pair, "=:")
		name, value := pair[:max(at, 0)], strings.TrimSpace(pair[at+1:])
		isWord := !strings.ContainsAny(value, "0123456789") && value == strings.ToLower(value)
		if secret.IsSetting(name) && !secret.IsPlaceholder(value) && !isWord {
			credentials = append(credentials, value)
		}
	}
	return credentials
}

// maskIdentity hides more than a lock does, since nobody reviews an inventory before it leaves the machine.
func maskIdentity(server launch.Server, masker secret.Masker) string {
	if server.IsPackage() {
		return server.Identity
	}
	identity := masker.Mask(server.Identity)
	if server.IsRemote() {
		return identity
	}
	return maskGenerated(maskClientPasswords(identity))
}

// maskLine hides the credentials in a line of a shell's script, or in a message that may quote one.
func maskLine(line string) string {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;|", r) })
	credentials := slices.Concat(secret.InArguments([]string{line}), secret.InArguments(words), secret.InArguments(launch.Words(line)))
	for i, credential := range credentials {
		credentials[i] = strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(credential, "Bearer "), "Basic "), ";")
	}
	credentials = slices.DeleteFunc(credentials, isReference().MatchString)
	return maskGenerated(maskClientPasswords(secret.MaskSuspects(secret.NewMasker(credentials...).MaskTarget(line, credentials))))
}

var (
	// isReference matches a variable or a command that stands for a credential.
	isReference = lazy.Regexp(`^["']?(?:\$\w+|\$\{[\w:.]+\}|%\w+%|\$env:\w+|\$\(.*|Bearer|Basic)?["']?$`)
	// clientPassword is the password of a program that takes it after a short option.
	clientPassword = lazy.Regexp(`(\b(?:mysql\w*|mariadb)\b[^;|&]*? -p|\b(?:sshpass|mongosh|login)\b[^;|&]*? -p ?|` +
		`\bredis-cli\b[^;|&]*? -a )("[^"$]+"|'[^']+'|[^\s"'$-][^\s"']*)`)
	bareWord = lazy.Regexp(`\*{4}\([0-9a-f]+\)|[^\s"'=:,;|&()<>]{16,}`)
)

func maskClientPasswords(line string) string {
	return clientPassword().ReplaceAllString(line, "${1}"+secret.Stars)
}

// maskGenerated hides each word that looks like a key, though nothing names it one. A short hash keeps two ids apart.
func maskGenerated(line string) string {
	return bareWord().ReplaceAllStringFunc(line, func(word string) string {
		isPath := strings.ContainsAny(word, `/\`) && strings.ContainsAny(word, `.-_\`)
		if isPath || strings.Contains(word, secret.Stars) || !secret.LooksRandom(word) {
			return word
		}
		sum := sha256.Sum256([]byte(word))
		return fmt.Sprintf("%s(%x)", secret.Stars, sum[:3])
	})
}
