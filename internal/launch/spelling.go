package launch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/secret"
)

// writtenHome stands in a spelling where the home folder's path was written out, since ${HOME} may have been typed as it is.
const writtenHome = "${userHome}"

// Spell returns a server's words as they were typed, without a guard before them, a credential or a path of this machine.
func Spell(spec Spec) baseline.Spelling {
	if guard, isGuard := ParseGuard(spec.Command); isGuard && Of(spec).IsGuardTrusted {
		spec.Command, spec.URL, spec.Env = guard.Command, guard.URL, slices.Concat(spec.Env, guard.Values("env"))
	}
	switch {
	case spec.URL != "" && isPlainURL(spec.URL):
		return baseline.Spelling{URL: spec.URL}
	case spec.URL != "":
		return baseline.Spelling{URL: secret.Stars}
	}
	p := parse(spec)
	private := slices.DeleteFunc(slices.Clone(p.env[len(spec.Env):]), isPlainAssignment)
	portable := spec.Places.portableAll(spec.Command)
	words := masked(portable, p.env...)
	for i, typed := range spec.Command {
		isPrivate := slices.ContainsFunc(private, func(pair string) bool { return strings.Contains(portable[i], pair) })
		switch {
		case onlyReference().MatchString(typed):
			words[i] = typed
		case words[i] != portable[i], isPrivate, p.isRemote && !isPlainBridgeWord(portable, i):
			words[i] = secret.Stars
		case typed == "~" || strings.HasPrefix(typed, "~/"):
			words[i] = "~" + strings.ReplaceAll(strings.TrimPrefix(words[i], homeName), homeName, writtenHome)
		case !strings.Contains(typed, homeName):
			words[i] = strings.ReplaceAll(words[i], homeName, writtenHome)
		}
	}
	return baseline.Spelling{Command: words}
}

// isPlainURL reports whether an address has nothing that its identity hides or leaves out.
func isPlainURL(address string) bool {
	pieces := func(address string) []string {
		address = defaultPort().ReplaceAllString(strings.ToLower(address), "$1$2$3")
		return slices.Sorted(strings.FieldsFuncSeq(address, func(r rune) bool { return strings.ContainsRune("/?&", r) }))
	}
	return !strings.Contains(address, secret.Stars) && slices.Equal(pieces(address), pieces(urlIdentity(address)))
}

var (
	defaultPort = lazy.Regexp(`^(?:(http://[^/?]*):80|(https://[^/?]*):443)([/?]|$)`)
	// onlyReference is an argument, an assignment or a header that takes its whole value from a variable.
	onlyReference = lazy.Regexp(`^(?:[A-Za-z_-]+\d?[=:] ?)?(?:Bearer |Basic )?\$\{\w+\}$`)
)

// isPlainAssignment is strict, since a launch otherwise holds no value of a variable that does not change what runs.
func isPlainAssignment(pair string) bool {
	name, value, _ := strings.Cut(pair, "=")
	if value == reference().FindString(value) {
		return true
	}
	isPlain := steers(name) || plainWord().MatchString(value) || isLocation(value) && (!isURL(value) || isPlainURL(value))
	return isPlain && !isSecretVariable(name) && steeringVariable(name, value, Places{}) == pair
}

// isPlainBridgeWord is false for what may give mcp-remote a credential.
func isPlainBridgeWord(words []string, i int) bool {
	before, word := words[max(i-1, 0)], words[i]
	// A word with a space may be a whole command, as after cmd /c.
	if before == "--header" || strings.HasPrefix(before, "--static-oauth-") || strings.Contains(word, " ") {
		return false
	}
	return !isURL(word) || isPlainURL(word)
}

// ReadSpelling returns what a spelling runs by its words alone.
func ReadSpelling(s baseline.Spelling, places Places) Server {
	server := Of(specOf(s))
	server.Places = places
	return server
}

func specOf(s baseline.Spelling) Spec {
	spec := Spec{URL: s.URL}
	for _, word := range s.Command {
		spec.Command = append(spec.Command, strings.ReplaceAll(word, writtenHome, homeName))
	}
	return spec
}

// IsMasked reports whether a spelling lacks a word, or has one that would be masked today.
func IsMasked(s baseline.Spelling) bool {
	again := Spell(specOf(s))
	return strings.Contains(again.URL+strings.Join(slices.Concat(s.Command, again.Command), " "), secret.Stars)
}

// IsSpellingOf reports whether the server of a spelling is an approved one, once its entry adds the folder and the other variables.
func (s Server) IsSpellingOf(identity string, approved baseline.Launch) bool {
	if slices.ContainsFunc(s.Variables, func(variable string) bool { return !slices.Contains(approved.Variables, variable) }) {
		return false
	}
	s.Variables, s.Folder = approved.Variables, approved.Folder
	return len(s.DifferencesFrom(identity, approved)) == 0
}

// WrittenOut puts this machine's paths back into a word of a spelling.
func (p Places) WrittenOut(word string) string {
	written := strings.NewReplacer(writtenHome, p.Home, workspaceName, p.Workspace).Replace(word)
	if written != word {
		return filepath.FromSlash(written)
	}
	return word
}

// IsSurelyServer reports whether a target in a lock of version 1 is a URL or a command, and not a file's path or a name.
func IsSurelyServer(line string) bool {
	words := Words(line)
	if len(words) < 2 {
		return isURL(line)
	}
	return isInterpreter(words[0]) || strings.HasPrefix(words[1], "--") || isInstalled(words[0]) && filepath.IsAbs(words[0])
}
