package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// SplitURL returns the URL without its credentials, and those credentials as they were spelled in it.
func SplitURL(raw string) (anonymous string, credentials []string) {
	scheme, rest, _ := strings.Cut(raw, "://")
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	host, path, hasPath := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(host, '@'); at >= 0 {
		user, password, _ := strings.Cut(host[:at], ":")
		credentials = append(credentials, cmp.Or(password, user))
		host = host[at+1:]
	}
	path, inPath := removeCredentials(path, "/", inPathSegment)
	query, inQuery := removeCredentials(query, "&", inQueryPair)
	anonymous = scheme + "://" + host
	if hasPath {
		anonymous += "/" + path
	}
	if query != "" {
		anonymous += "?" + query
	}
	return anonymous, slices.Concat(credentials, inPath, inQuery)
}

// removeCredentials drops each part of a text in which credentialIn finds one.
func removeCredentials(text, separator string, credentialIn func(string) string) (rest string, credentials []string) {
	var kept []string
	for part := range strings.SplitSeq(text, separator) {
		if credential := credentialIn(part); credential != "" {
			credentials = append(credentials, credential)
		} else {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator), credentials
}

// inPathSegment takes a long mixed-case segment for a key. UUIDs and hashes are more often public names.
func inPathSegment(segment string) string {
	const shortest = 24
	isMixedCase := segment != strings.ToLower(segment) && segment != strings.ToUpper(segment)
	if isVendorToken(segment) || (len(segment) >= shortest && isMixedCase && LooksRandom(segment)) {
		return segment
	}
	return ""
}

func inQueryPair(pair string) string {
	name, value, _ := strings.Cut(pair, "=")
	nameIsEnough := IsName(name) || slices.Contains([]string{"key", "auth", "sig", "pwd", "pass"}, strings.ToLower(name))
	nameIsAHint := IsSetting(name) || name == "code"
	if nameIsEnough || isVendorToken(value) || (nameIsAHint && LooksRandom(strings.ReplaceAll(value, "%", ""))) {
		return value
	}
	return ""
}

// InArguments returns the credentials in a command line, such as the value of --token.
func InArguments(args []string) []string {
	credentials := InPlainArguments(args)
	for _, arg := range args {
		previous := ""
		for word := range strings.FieldsSeq(arg) {
			// In a shell's line, $ begins a reference, as in docker run -u $(id -u):$GID.
			if !strings.Contains(word, ":$") {
				credentials = append(credentials, userPassword(previous, strings.Trim(word, `"';`))...)
			}
			previous = word
		}
	}
	return credentials
}

// InPlainArguments is InArguments without the -u of a shell's line. Stored finding ids are made from what it returns.
func InPlainArguments(args []string) (credentials []string) {
	previous := ""
	for _, arg := range args {
		if isSecretFlag(previous) && !strings.HasPrefix(arg, "-") {
			credentials = append(credentials, arg)
		}
		credentials = append(credentials, userPassword(previous, arg)...)
		credentials = append(credentials, within(arg)...)
		previous = arg
	}
	return credentials
}

// userPassword returns the password in -u USER:PASSWORD, if there is one.
func userPassword(flag, value string) []string {
	_, password, _ := strings.Cut(value, ":")
	// Digits alone are a group's id, as in docker run -u 1000:1000.
	if flag != "-u" && flag != "--user" || strings.Trim(password, "0123456789") == "" {
		return nil
	}
	return []string{password}
}

func isSecretFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, "= ") && IsSetting(arg)
}

var (
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s;,{&?=])"?([\w.-]+)(?:"?\s?[=:]\s?|\s)`)
	})
	assignedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:"([^"]*)"|'([^']*)'|((?:Bearer |Basic )?[^\s;&"']+))`)
	})
)

// within finds the credentials inside one argument, which may be a URL, a shell line, JSON or a connection string.
func within(text string) (credentials []string) {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "://") {
			_, inURL := SplitURL(strings.Trim(word, `"'`))
			credentials = append(credentials, inURL...)
		}
	}
	for rest := text; strings.ContainsAny(rest, "=: "); {
		found := assignment().FindStringSubmatchIndex(rest)
		if found == nil {
			break
		}
		name, separator := rest[found[2]:found[3]], rest[found[3]:found[1]]
		rest = rest[found[1]:]
		// A space assigns a value only after a flag.
		isAssignment := strings.TrimSpace(separator) != "" || name[0] == '-'
		if !isAssignment || !IsSetting(name) {
			continue
		}
		if value := assignedValue().FindStringSubmatch(rest); value != nil {
			credentials = append(credentials, value[1]+value[2]+value[3])
		}
	}
	return credentials
}
