package launch

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/secret"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func isURL(word string) bool {
	scheme, _, hasScheme := strings.Cut(word, "://")
	return hasScheme && defaultPorts[strings.ToLower(scheme)] != ""
}

// urlIdentity works on the text, since a URL that names a variable may not parse.
func urlIdentity(address string) string {
	if !strings.Contains(address, "://") {
		return masked([]string{address})[0]
	}
	choices := choicesIn(address)
	address, _ = secret.SplitURL(secret.WithoutCertainSuspects(address))
	address, query, _ := strings.Cut(address, "?")
	scheme, address, _ := strings.Cut(address, "://")
	host, path, _ := strings.Cut(address, "/")
	scheme = strings.ToLower(scheme)
	if !strings.Contains(host, "${") {
		host = strings.TrimSuffix(strings.ToLower(host), defaultPorts[scheme])
	}
	identity := strings.TrimSuffix(scheme+"://"+host+"/"+path, "/")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		_, value, hasValue := strings.Cut(pair, "=")
		return pair == "" || hasValue && value == "" // its credential was taken out
	})
	for _, choice := range choices {
		if !slices.Contains(parameters, choice) {
			parameters = append(parameters, choice)
		}
	}
	slices.SortStableFunc(parameters, ByName)
	if len(parameters) > 0 {
		identity += "?" + strings.Join(parameters, "&")
	}
	return masked([]string{identity})[0]
}

// choicesIn returns the parameters that are named like credentials but are none, such as auth=none.
func choicesIn(address string) []string {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	return slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return !secret.IsSetting(name) || !isChoice(name, value)
	})
}
