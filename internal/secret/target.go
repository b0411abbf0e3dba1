package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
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
		if password == "" {
			password = user
		}
		host, credentials = host[at+1:], append(credentials, password)
	}
	keep := func(text, separator string, credentialIn func(string) string) string {
		return strings.Join(slices.DeleteFunc(strings.Split(text, separator), func(part string) bool {
			credential := credentialIn(part)
			if credential != "" {
				credentials = append(credentials, credential)
			}
			return credential != ""
		}), separator)
	}
	anonymous = scheme + "://" + host
	if hasPath {
		anonymous += "/" + keep(path, "/", inPathSegment)
	}
	if query = keep(query, "&", inQueryPair); query != "" {
		anonymous += "?" + query
	}
	return anonymous, credentials
}

// inPathSegment takes a long mixed-case segment for a key. UUIDs and hashes are more often public names.
func inPathSegment(segment string) string {
	const shortest = 24
	_, isVendors := vendorToken(segment)
	if isVendors || len(segment) >= shortest && LooksRandom(segment) && segment != strings.ToLower(segment) && segment != strings.ToUpper(segment) {
		return segment
	}
	return ""
}

func inQueryPair(pair string) string {
	name, value, _ := strings.Cut(pair, "=")
	_, isVendors := vendorToken(value)
	isCommon := slices.Contains([]string{"key", "auth", "sig", "pwd", "pass"}, strings.ToLower(name))
	if isVendors || isCommon || IsName(name) || (IsSetting(name) || name == "code") && LooksRandom(strings.ReplaceAll(value, "%", "")) {
		return value
	}
	return ""
}

// InArguments returns the credentials in a command line, such as the value of --token.
func InArguments(args []string) (credentials []string) {
	for i, arg := range args {
		if i > 0 && isSecretFlag(args[i-1]) && !strings.HasPrefix(arg, "-") {
			credentials = append(credentials, arg)
		}
		if _, password, isLogin := strings.Cut(arg, ":"); isLogin && i > 0 && (args[i-1] == "-u" || args[i-1] == "--user") && strings.Trim(password, "0123456789") != "" {
			credentials = append(credentials, password)
		}
		credentials = append(credentials, within(arg)...)
	}
	return credentials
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
		if !IsSetting(name) || strings.TrimSpace(separator) == "" && name[0] != '-' {
			continue
		}
		if value := assignedValue().FindStringSubmatch(rest); value != nil {
			credentials = append(credentials, value[1]+value[2]+value[3])
		}
	}
	return credentials
}

// spellings returns the forms in which a credential, or a part of it, may come back from a server.
func spellings(credential string) []string {
	parts := append(within(credential), credential)
	if scheme, token, ok := strings.Cut(credential, " "); ok && !strings.ContainsAny(scheme, "=;") {
		parts = append(parts, strings.TrimSpace(token))
		if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			_, password, _ := strings.Cut(string(login), ":")
			parts = append(parts, password)
		}
	}
	for cookie := range strings.SplitSeq(credential, ";") {
		if _, value, _ := strings.Cut(cookie, "="); len(value) >= shortestInWord {
			parts = append(parts, value)
		}
	}
	var forms []string
	for _, part := range parts {
		decoded, _ := url.QueryUnescape(part)
		inJSON := strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(part)
		forms = append(forms, part, decoded, url.QueryEscape(part), inJSON, strings.ReplaceAll(inJSON, "/", `\/`), strings.Trim(strconv.QuoteToASCII(part), `"`))
	}
	return forms
}
