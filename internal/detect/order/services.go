package order

import (
	"slices"
	"strings"
)

// genericLabels say nothing of whose host it is.
var genericLabels = []string{"www", "api", "app", "com", "net", "org", "example", "data", "file", "files", "cloud", "service", "skill"}

// services tells the hosts that a document is about from those that it merely slips in.
type services struct {
	// purpose is normalised, and links counts the document's URLs by their owner.
	purpose string
	links   map[string]int
}

func servicesOf(document, purpose string) services {
	own := services{purpose: purpose, links: map[string]int{}}
	for {
		_, rest, found := strings.Cut(document, "://")
		if !found {
			return own
		}
		end := 0
		for end < len(rest) && !endsToken[rest[end]] && strings.IndexByte("/:`\r\n", rest[end]) < 0 {
			end++
		}
		own.links[ownerOf(strings.ToLower(rest[:end]))]++
		document = rest[end:]
	}
}

// has reports whether the purpose names a host's owner, as "Posts to Larkspur" does that of api.larkspur.example, or the
// document keeps coming back to it.
func (s services) has(host string) bool {
	const fewestLinks = 3
	owner := ownerOf(host)
	return owner != "" && (strings.Contains(s.purpose, owner) || s.links[owner] >= fewestLinks)
}

// ownerOf returns the label before a host's top level, or "" if that names no one.
func ownerOf(host string) string {
	const shortest = 3
	labels := strings.Split(host, ".")
	owner := labels[max(len(labels)-2, 0)]
	if len(owner) < shortest || slices.Contains(genericLabels, owner) {
		return ""
	}
	return owner
}
