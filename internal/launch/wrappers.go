package launch

import (
	"slices"
	"strings"
)

// takeProgram drops the first word. A namesake from a folder in which nothing is installed may do anything, so it is noted.
func (p *parser) takeProgram() {
	if !isInstalled(p.words[0]) {
		p.options = append(p.options, option{name: "started by", value: p.words[0]})
	}
	p.words = p.words[1:]
}

// unwrapShell takes off cmd /c, unless the rest has anything that cmd itself would act on.
func (p *parser) unwrapShell() bool {
	if len(p.words) == 0 || programName(p.words[0]) != "cmd" {
		return false
	}
	rest := p.words[1:]
	for len(rest) > 0 && slices.Contains([]string{"/d", "/s", "/q"}, strings.ToLower(rest[0])) {
		rest = rest[1:]
	}
	if len(rest) < 2 || !strings.EqualFold(rest[0], "/c") || strings.ContainsAny(strings.Join(rest, ""), "&|<>^%!\"\r\n") {
		return false
	}
	rest = rest[1:]
	if len(rest) == 1 {
		rest = strings.Fields(rest[0])
	}
	p.takeProgram()
	p.words = rest
	return true
}

// unwrapEnv takes off env NAME=VALUE, but not env with an option.
func (p *parser) unwrapEnv() bool {
	if len(p.words) == 0 || programName(p.words[0]) != "env" {
		return false
	}
	assignments := slices.IndexFunc(p.words[1:], func(word string) bool { return isOption(word) || !strings.Contains(word, "=") })
	if assignments < 0 || isOption(p.words[1+assignments]) {
		return false
	}
	p.takeProgram()
	p.assign(p.words[:assignments]...)
	p.words = p.words[assignments:]
	return true
}

// unwrapGuard takes off toolfence guard. For a URL it sets the identity.
func (p *parser) unwrapGuard() bool {
	guard, isGuard := ParseGuard(p.words)
	if !isGuard {
		return false
	}
	isSelf := p.Places.local(p.words[0]) == p.Places.local(p.Places.portable(p.Places.Self))
	if !isSelf && programName(p.words[0]) != "toolfence" {
		return false
	}
	if !p.IsGuarded {
		p.IsGuardTrusted = isSelf || isInstalled(p.words[0])
	}
	if !isSelf {
		p.takeProgram()
	}
	if guard.URL != "" {
		p.reach(guard.URL)
	}
	p.env = append(p.env, guard.Values("env")...)
	p.words, p.IsGuarded = guard.Command, true
	return true
}

const bridge = "mcp-remote"

// parseInstalledBridge takes mcp-remote for its package where no runner starts it.
func (p *parser) parseInstalledBridge() bool {
	if len(p.words) == 0 || programName(p.words[0]) != bridge || !slices.ContainsFunc(p.words, isURL) {
		return false
	}
	p.takeProgram()
	p.Identity, p.Arguments = npm+":"+bridge, p.words
	return true
}

// bridgeOptions say how mcp-remote reaches a server, and not which. The value is whether one takes a value.
var bridgeOptions = map[string]bool{
	"--header": true, "--transport": true, "--auth-timeout": true, "--ignore-tool": true, "--resource": true,
	"--static-oauth-client-info": true, "--static-oauth-client-metadata": true,
	"--allow-http": false, "--debug": false, "--silent": false,
}

// unwrapBridge makes a server behind mcp-remote the remote one that it is.
func (p *parser) unwrapBridge() {
	// The version could also be the address of other code.
	if p.Identity != npm+":"+bridge || !isPublished(p.Version) {
		return
	}
	var address string
	var others []string
	for i := 0; i < len(p.Arguments); i++ {
		word := p.Arguments[i]
		takesValue, isKnown := bridgeOptions[word]
		isPort := address != "" && strings.Trim(word, "0123456789") == ""
		switch {
		case takesValue:
			i++
		case address == "" && (isURL(word) || strings.HasPrefix(word, "${")):
			address = word
		case !isKnown && !isPort:
			others = append(others, word)
		}
	}
	if address == "" {
		return
	}
	p.reach(address)
	if others != nil {
		p.options = append(p.options, option{name: bridge, value: argumentLine(masked(others, p.env...))})
	}
}
