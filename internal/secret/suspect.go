package secret

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Suspect is a part of a URL or command line that may be a credential. What SplitURL and InArguments find is part of
// stored names, ids and OAuth resources, and so must not change; suspects are looked for on top of that.
type Suspect struct {
	// Value is spelled as it was in the text.
	Value string
	// IsCertain is false for a value that might as well be an id. That is masked, but is no finding.
	IsCertain bool

	start int
}

var (
	// commandWord is a word of a command line, in which quotes are not escaped.
	commandWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'[^']*'|\S+`) })
	urlInText   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("://[^\\s\"'`<>]+") })
	uuid        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`) })

	sessionNames = strings.Fields("session sessionid sessionkey sid jsessionid phpsessid mcpsessionid ticket")
	// tokenMarkers stand in the password's place where the user name is the token.
	tokenMarkers = []string{"x-oauth-basic", "api_token", "x"}
)

// Suspects returns those of a URL or command line, in order.
func Suspects(target string) []Suspect {
	suspects := suspectsInURLs(target)
	previous := ""
	for _, at := range commandWord().FindAllStringIndex(target, -1) {
		word := strings.Trim(target[at[0]:at[1]], "'")
		if isSecretFlag(previous) && isDashedValue(word, previous) {
			suspects = append(suspects, Suspect{Value: word, IsCertain: true, start: at[0] + strings.Index(target[at[0]:], word)})
		}
		previous = word
	}
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return a.start - b.start })
	return suspects
}

// MaskSuspects masks them in a target's name. One that might be an id leaves a short hash, so that
// servers that differ in nothing else keep different names.
func MaskSuspects(name string) string {
	var masked strings.Builder
	at := 0
	for _, s := range Suspects(name) {
		if s.start < at {
			continue
		}
		masked.WriteString(name[at:s.start] + Stars)
		if !s.IsCertain {
			sum := sha256.Sum256([]byte(s.Value))
			fmt.Fprintf(&masked, "(%x)", sum[:3])
		}
		at = s.start + len(s.Value)
	}
	return masked.String() + name[at:]
}

// WithoutCertainSuspects returns a URL with the values left out that are sure to be credentials.
func WithoutCertainSuspects(address string) string {
	for _, s := range slices.Backward(suspectsInURLs(address)) {
		if s.IsCertain {
			address = address[:s.start] + address[s.start+len(s.Value):]
		}
	}
	return address
}

// isDashedValue tells the value of a flag from the next flag.
func isDashedValue(word, flag string) bool {
	const longestCluster = 5
	name, _, _ := strings.Cut(word, "=")
	if !strings.HasPrefix(word, "-") || len(name) <= longestCluster || strings.Contains(name, Stars) || strings.Contains(name, "${") {
		return false
	}
	isSwitch := strings.HasPrefix(flag, "--no-")
	hasFewerDashes := strings.HasPrefix(flag, "--") && !strings.HasPrefix(word, "--")
	return hasFewerDashes && !isSwitch || !IsFlagName(name)
}

// IsFlagName reports whether a word is spelled as flags are, rather than as a credential that begins with a dash.
func IsFlagName(word string) bool {
	hasDigit, hasCapital := strings.ContainsAny(word, "0123456789"), word != strings.ToLower(word)
	isOdd := func(r rune) bool { return r > '~' || !isTokenByte[r] }
	isMixed := hasDigit && hasCapital
	return !isMixed && !strings.ContainsFunc(word, isOdd) && !looksGenerated(word)
}

func suspectsInURLs(text string) (suspects []Suspect) {
	if !strings.Contains(text, "://") {
		return nil
	}
	for _, at := range urlInText().FindAllStringIndex(text, -1) {
		start := at[0] + len("://")
		for _, s := range suspectsInAddress(text[start:at[1]]) {
			s.start += start
			suspects = append(suspects, s)
		}
	}
	return suspects
}

// suspectsInAddress takes a URL without its scheme.
func suspectsInAddress(address string) (suspects []Suspect) {
	at := lengthBefore(address, "/?#")
	if end := strings.LastIndexByte(address[:at], '@'); end >= 0 {
		user, password, _ := strings.Cut(address[:end], ":")
		isMarked := len(user) >= shortestInWord && slices.Contains(tokenMarkers, strings.ToLower(password))
		if isLiteral(user) && (isMarked || looksGenerated(unescaped(user)) || uuid().MatchString(user)) {
			suspects = append(suspects, Suspect{Value: user, IsCertain: true})
		}
	}
	pathEnd := lengthBefore(address, "?#")
	for at++; at < len(address); at++ {
		isInPath := at <= pathEnd
		delimiters := "&;?#"
		if isInPath {
			delimiters = "/;?#"
		}
		part := address[at : at+lengthBefore(address[at:], delimiters)]
		at += len(part)
		if s := suspectInPart(part, isInPath); s.Value != "" {
			s.start = at - len(s.Value)
			suspects = append(suspects, s)
		}
	}
	return suspects
}

func lengthBefore(text, delimiters string) int {
	if at := strings.IndexAny(text, delimiters); at >= 0 {
		return at
	}
	return len(text)
}

// suspectInPart judges a path segment, a parameter or a fragment. The value that it returns is the end of the part.
func suspectInPart(part string, isInPath bool) Suspect {
	name, value, _ := strings.Cut(part, "=")
	if strings.Trim(value, "=") == "" {
		name, value = "", part
	}
	name = unescaped(name)
	plain := unescaped(value)
	isSession := slices.Contains(sessionNames, strings.ToLower(separators.Replace(name)))
	isNamed := (isSession || IsSetting(name)) && !IsPublicName(name)
	// In a path, hashes are more often public names.
	isPathName := isInPath && name == "" && (plain == strings.ToLower(plain) || plain == strings.ToUpper(plain))
	switch {
	case !isLiteral(value):
		return Suspect{}
	case IsName(name), isVendorToken(plain), isNamed && (looksGenerated(plain) || uuid().MatchString(plain)):
		return Suspect{Value: value, IsCertain: true}
	case looksGenerated(plain) && !isPathName, len(within(plain)) > 0:
		return Suspect{Value: value}
	}
	return Suspect{}
}

// isLiteral leaves out a variable, a template's blank and what is already masked.
func isLiteral(value string) bool {
	isBlank := strings.HasPrefix(value, "$") || strings.HasPrefix(value, "{") && !strings.Contains(value, ":")
	return value != "" && !isBlank && !strings.Contains(value, "${") && !strings.Contains(value, Stars)
}

// unescaped undoes percent-encoding, also where it was applied more than once.
func unescaped(text string) string {
	const mostLayers = 3
	for range mostLayers {
		if decoded, err := url.PathUnescape(text); err == nil {
			text = decoded
		}
	}
	return text
}

// looksGenerated reports whether a text holds something random other than a UUID, which usually names a tenant.
func looksGenerated(text string) bool {
	const shortestWithoutDigits = 20
	isDelimiter := func(r rune) bool { return strings.ContainsRune(` ,:"&?`, r) }
	for word := range strings.FieldsFuncSeq(uuid().ReplaceAllString(text, " "), isDelimiter) {
		word = strings.Map(func(r rune) rune {
			if strings.ContainsRune("/${}<>\n", r) {
				return '-'
			}
			return r
		}, strings.TrimPrefix(word, "0x"))
		isLongPiece := func(piece string) bool { return len(piece) >= shortestWithoutDigits }
		pieces := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("_-.", r) })
		if (LooksRandom(word) || slices.ContainsFunc(pieces, isLongPiece)) && isGibberish(word) {
			return true
		}
	}
	return false
}
