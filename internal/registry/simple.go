package registry

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/html"
)

const acceptSimple = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.2, text/html; q=0.1"

// link is a file on a project's page of a simple index.
type link struct {
	Filename string            `json:"filename"`
	URL      string            `json:"url"`
	Hashes   map[string]string `json:"hashes"`
	Yanked   flag              `json:"yanked"`

	address *url.URL
}

// parseSimple reads a project's page in either form. It goes by the content, since private indexes mislabel that.
func parseSimple(page answer) (links []link, err error) {
	base := page.address
	switch text := bytes.TrimSpace(bytes.TrimPrefix(page.body, []byte("\uFEFF"))); {
	case bytes.HasPrefix(text, []byte("{")):
		var project struct {
			Files []link `json:"files"`
		}
		err = json.Unmarshal(text, &project)
		links = project.Files
	case bytes.HasPrefix(text, []byte("<")):
		links, base = parseAnchors(text, base)
	default:
		err = errors.New("it is neither JSON nor HTML")
	}
	for i := range links {
		if l := &links[i]; l.URL != "" {
			if l.address, _ = base.Parse(l.URL); l.address != nil {
				l.Filename = cmp.Or(l.Filename, path.Base(l.address.Path))
			}
		}
	}
	return slices.DeleteFunc(links, func(l link) bool { return l.address == nil }), err
}

func parseAnchors(text []byte, page *url.URL) (links []link, base *url.URL) {
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		var l link
		for _, attribute := range token.Attr {
			switch attribute.Key {
			case "href":
				l.URL = cmp.Or(l.URL, attribute.Val)
			case "data-yanked":
				l.Yanked = true
			}
		}
		switch {
		case l.URL == "":
		case token.Data == "a":
			links = append(links, l)
		case token.Data == "base" && base == nil:
			base, _ = page.Parse(l.URL) // one that is no URL does not count
		}
	}
	return links, cmp.Or(base, page)
}

func (l link) digest() string {
	var digests []string
	for _, algorithm := range slices.Sorted(maps.Keys(l.Hashes)) {
		digests = append(digests, strings.ToLower(algorithm+":"+l.Hashes[algorithm]))
	}
	if algorithm, sum, hasSum := strings.Cut(l.address.Fragment, "="); hasSum && algorithm != "egg" {
		digests = append(digests, strings.ToLower(algorithm+":"+sum))
	}
	// SHA-256 is the one that every index and lock file has.
	return strongest(preferring(digests, func(digest string) bool { return strings.HasPrefix(digest, "sha256:") }))
}
