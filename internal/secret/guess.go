package secret

import (
	"slices"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

// IsName reports whether a variable, flag or parameter of this name holds a credential.
func IsName(name string) bool {
	name = strings.ToLower(separators.Replace(name))
	endsIn := func(ending string) bool { return strings.HasSuffix(name, ending) }
	if slices.ContainsFunc([]string{"pagetoken", "nexttoken", "continuationtoken", "synctoken", "fromtoken", "totoken", "basetoken", "quotetoken"}, endsIn) {
		return false
	}
	return slices.ContainsFunc([]string{
		"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey", "authkey",
		"credential", "credentials", "authorization", "bearer", "cookie",
	}, endsIn)
}

// IsSetting is IsName for what a user passes to a server, where masking too much does less harm than too little.
func IsSetting(name string) bool {
	lastWord := strings.ToLower(name[strings.LastIndexAny(name, "_-.")+1:])
	return IsName(name) || slices.Contains([]string{"key", "pat", "pwd", "pass", "auth", "sig", "signature", "jwt"}, lastWord)
}

// IsHeader reports whether a header that the user added may be a credential.
func IsHeader(name string) bool {
	return !slices.Contains([]string{
		"accept", "accept-encoding", "accept-language", "cache-control", "content-type", "host", "mcp-protocol-version", "origin", "referer", "user-agent",
	}, strings.ToLower(name))
}

// LooksRandom reports whether a value is long and mixed enough to be a generated credential.
func LooksRandom(value string) bool {
	const shortest = 16
	if len(value) < shortest || strings.ContainsAny(value, " \n${}<>") || strings.Contains(value, "://") || value[0] == '/' || strings.HasPrefix(value, "0x") {
		return false
	}
	changes, digits := 0, 0
	for i := 1; i < len(value); i++ {
		before, now := classOf(value[i-1]), classOf(value[i])
		if now == '0' {
			digits++
		}
		if before != now && before != '-' && now != '-' && (before != 'A' || now != 'a') {
			changes++
		}
	}
	return digits > 0 && changes*5 >= min(len(value), 40)
}

func classOf(c byte) byte {
	switch {
	case 'a' <= c && c <= 'z':
		return 'a'
	case 'A' <= c && c <= 'Z':
		return 'A'
	case '0' <= c && c <= '9':
		return '0'
	}
	return '-'
}

// isPlainName tells an identifier that only begins like a token, such as hf_list_models_by_author.
func isPlainName(body string) bool {
	return strings.Count(body, "_")+strings.Count(body, "-") >= 2 && !LooksRandom(body) && !strings.ContainsAny(body, "0123456789")
}

func looksMadeUp(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc([]string{"example", "xxxx", "your", "placeholder", "redacted", "sample", "dummy", "...", "00000000"},
		func(sign string) bool { return strings.Contains(value, sign) })
}

func isSamplePassword(password string) bool {
	word := strings.Trim(strings.ToLower(password), "0123456789_-")
	word = strings.TrimPrefix(strings.TrimPrefix(word, "my"), "db")
	return looksMadeUp(password) || strings.ContainsAny(password[:1], "<[{$*%") || slices.Contains(
		[]string{"", "p", "pw", "pwd", "pass", "passwd", "password", "secret", "token", "postgres", "root", "admin", "guest", "test", "changeme", "bar", "port"}, strings.Trim(word, "_-"))
}

// IsPlaceholder reports whether what stands in a credential's place is a variable, a path or a blank to fill in.
func IsPlaceholder(value string) bool {
	const shortest = 6
	return len(value) < shortest || looksMadeUp(value) || strings.ContainsAny(value, "{<") || strings.ContainsAny(value[:1], "$%/~") || strings.HasPrefix(value, "op://")
}

// IsAssigned reports whether a value that stands under this name is a real credential.
func IsAssigned(name, value string) bool {
	return LooksRandom(value) && IsName(name) && !looksMadeUp(value)
}
