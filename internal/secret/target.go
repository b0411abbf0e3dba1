package secret

import (
	"net/url"
	"slices"
	"strings"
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
	if isVendors || IsName(name) || slices.Contains([]string{"key", "auth", "sig", "signature", "code", "pwd", "pass", "jwt"}, strings.ToLower(name)) {
		return value
	}
	return ""
}

// InArguments returns the credentials in a command line, such as the value of --token.
func InArguments(args []string) (credentials []string) {
	for i, arg := range args {
		name, value, assigned := strings.Cut(arg, "=")
		header, headerValue, isHeader := strings.Cut(arg, ":")
		switch {
		case i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") && IsName(args[i-1]) && !strings.HasPrefix(arg, "-"):
			credentials = append(credentials, arg)
		case assigned && IsName(name) && !strings.Contains(name, "://"):
			credentials = append(credentials, value)
		case isHeader && IsName(header):
			credentials = append(credentials, strings.TrimSpace(headerValue))
		case strings.Contains(arg, "://"):
			_, inURL := SplitURL(arg)
			credentials = append(credentials, inURL...)
		}
	}
	return credentials
}

// spellings returns the forms in which a credential may come back from a server.
func spellings(credential string) []string {
	forms := []string{credential, url.QueryEscape(credential)}
	if decoded, err := url.QueryUnescape(credential); err == nil {
		forms = append(forms, decoded)
	}
	if _, token, hasScheme := strings.Cut(credential, " "); hasScheme {
		forms = append(forms, strings.TrimSpace(token))
	}
	return forms
}
