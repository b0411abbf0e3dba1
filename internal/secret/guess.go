package secret

import (
	"slices"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

var (
	credentialEndings = []string{
		"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey", "authkey",
		"credential", "credentials", "authorization", "bearer", "cookie",
	}
	// These tokens are page cursors and currencies.
	harmlessEndings = []string{
		"pagetoken", "nexttoken", "continuationtoken", "synctoken", "fromtoken", "totoken", "basetoken", "quotetoken",
	}
	harmlessHeaders = []string{
		"accept", "accept-encoding", "accept-language", "cache-control", "content-type", "host", "mcp-protocol-version",
		"origin", "referer", "user-agent",
	}
	madeUpSigns     = []string{"example", "xxxx", "your", "placeholder", "redacted", "sample", "dummy", "...", "00000000"}
	samplePasswords = []string{
		"", "p", "pw", "pwd", "pass", "passwd", "password", "secret", "token", "postgres", "root", "admin", "guest", "test",
		"changeme", "bar", "port",
	}
)

// IsName reports whether a variable, flag or parameter of this name holds a credential.
func IsName(name string) bool {
	name = strings.ToLower(separators.Replace(name))
	endsIn := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return slices.ContainsFunc(credentialEndings, endsIn) && !slices.ContainsFunc(harmlessEndings, endsIn)
}

// IsSetting is IsName for what a user passes to a server, where masking too much does less harm than too little.
func IsSetting(name string) bool {
	lastWord := strings.ToLower(name[strings.LastIndexAny(name, "_-.")+1:])
	return IsName(name) || slices.Contains([]string{"key", "pat", "pwd", "pass", "auth", "sig", "signature", "jwt"}, lastWord)
}

// IsHeader reports whether a header that the user added may be a credential.
func IsHeader(name string) bool { return !slices.Contains(harmlessHeaders, strings.ToLower(name)) }

// LooksRandom reports whether a value is long and mixed enough to be a generated credential.
func LooksRandom(value string) bool {
	const shortest = 16
	if len(value) < shortest || strings.ContainsAny(value, " \n${}<>") {
		return false
	}
	isAddress := strings.Contains(value, "://") || value[0] == '/' || strings.HasPrefix(value, "0x")
	if isAddress {
		return false
	}
	changes, digits := 0, 0
	for i := 1; i < len(value); i++ {
		before, now := classOf(value[i-1]), classOf(value[i])
		if now == digit {
			digits++
		}
		isCapitalisedWord := before == upper && now == lower
		if before != now && before != symbol && now != symbol && !isCapitalisedWord {
			changes++
		}
	}
	// The class must change at every fifth character, or eight times in all.
	return digits > 0 && changes*5 >= min(len(value), 40)
}

type characterClass uint8

const (
	symbol characterClass = iota
	lower
	upper
	digit
)

func classOf(c byte) characterClass {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	return symbol
}

// isPlainName tells an identifier that only begins like a token, such as hf_list_models_by_author.
func isPlainName(body string) bool {
	return strings.Count(body, "_")+strings.Count(body, "-") >= 2 && !strings.ContainsAny(body, "0123456789")
}

func looksMadeUp(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc(madeUpSigns, func(sign string) bool { return strings.Contains(value, sign) })
}

func isSamplePassword(password string) bool {
	if looksMadeUp(password) || strings.ContainsAny(password[:1], "<[{$*%") {
		return true
	}
	word := strings.Trim(strings.ToLower(password), "0123456789_-")
	word = strings.TrimPrefix(strings.TrimPrefix(word, "my"), "db")
	return slices.Contains(samplePasswords, strings.Trim(word, "_-"))
}

// IsPlaceholder reports whether what stands in a credential's place is a variable, a path or a blank to fill in.
func IsPlaceholder(value string) bool {
	const shortest = 6
	if len(value) < shortest || looksMadeUp(value) {
		return true
	}
	return strings.ContainsAny(value, "{<") || strings.ContainsAny(value[:1], "$%/~") || strings.HasPrefix(value, "op://")
}

// IsAssigned reports whether a value that stands under this name is a real credential.
func IsAssigned(name, value string) bool {
	return LooksRandom(value) && IsName(name) && !looksMadeUp(value)
}
