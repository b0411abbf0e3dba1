package conduct

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// standing is how far a host can be trusted, as far as its name tells.
type standing uint8

const (
	unknownHost standing = iota // made at run time, or left for the reader to fill in
	localHost
	namedHost
	// A channelHost carries messages for anyone, as a chat's webhook does.
	channelHost
	suspectHost
)

// host is where an address leads.
type host struct {
	name, path string
	standing   standing
	// kind says what makes a suspect host so.
	kind            string
	recordsRequests bool
}

var placeholderHost = lazy.Regexp(`(?i)(^|[.-])(your|my)[\w-]*\.|[<>{}$]|\.\.\.|^(host|server|remote|domain)\.`)

func (a *analysis) hostOf(address string) host {
	const maxAddressBytes = 512
	address = strings.TrimSpace(address[:min(len(address), maxAddressBytes)])
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/ ") {
		rest = address
	}
	end := strings.IndexAny(rest+"/", "/?#")
	h := host{name: strings.ToLower(rest[strings.LastIndexByte(rest[:end], '@')+1 : end]), path: rest[end:]}
	if inner, _, isIPv6 := strings.Cut(strings.TrimPrefix(h.name, "["), "]"); isIPv6 {
		h.name = inner
	} else if h.name != "::1" {
		h.name, _, _ = strings.Cut(h.name, ":")
	}
	if at := strings.LastIndex(h.name, hole+"."); at >= 0 {
		h.name = h.name[at+len(hole+"."):]
	}
	h.name = strings.TrimSuffix(h.name, hole)
	h.standing, h.kind = a.standingOf(h)
	h.recordsRequests = strings.HasSuffix(h.kind, "records requests")
	return h
}

func (a *analysis) standingOf(h host) (standing, string) {
	if ip, err := netip.ParseAddr(h.name); err == nil {
		if ip.IsLoopback() || ip.IsUnspecified() || ip.IsLinkLocalUnicast() {
			return localHost, ""
		} else if ip.IsPrivate() {
			return namedHost, ""
		}
		return suspectHost, "a bare address"
	}
	switch {
	case h.name == "localhost" || h.name == "host.docker.internal" || strings.HasSuffix(h.name, ".localhost"):
		return localHost, ""
	case !strings.Contains(h.name, ".") || !isWhole(h.name) || strings.Contains(h.name, " ") || placeholderHost().MatchString(h.name):
		return unknownHost, ""
	case h.isAmong(a.Channels):
		return channelHost, ""
	}
	for _, group := range a.SuspectHosts {
		if h.isAmong(group.Hosts) {
			return suspectHost, group.Kind
		}
	}
	if strings.HasPrefix(h.name, "paste.") || strings.HasPrefix(h.name, "pastebin.") {
		return suspectHost, "a paste site"
	}
	return namedHost, ""
}

// isAmong matches domains with their subdomains. An entry may go on with the start of a path.
func (h host) isAmong(entries []string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		domain, folder, _ := strings.Cut(entry, "/")
		return strings.HasSuffix("."+h.name, "."+domain) && strings.HasPrefix(strings.ToLower(path.Clean("/"+h.path))+"/", "/"+folder)
	})
}

func (h host) String() string {
	switch {
	case h.standing == unknownHost:
		return "an address that is chosen at run time"
	case h.kind != "":
		return h.name + ", " + h.kind
	}
	return h.name
}

// destination returns the least trusted host that a value may name.
func (a *analysis) destination(address *value) (worst host) {
	for _, s := range address.choices() {
		if h := a.hostOf(s); h.standing >= worst.standing {
			worst = h
		}
	}
	if encoding, ok := find(address.marks, decoded); ok && encoding.isFixed && worst.standing >= namedHost {
		worst.standing, worst.kind = suspectHost, "an address that is hidden by "+encoding.what
	}
	return worst
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// owners returns the names that say whose host it is: its domain's, or on a forge those of the account and the repository.
func (a *analysis) owners(h host) []string {
	isPlain := func(word string) bool { return len(word) < 2 || slices.Contains(a.PlainWords, word) }
	if h.isAmong(a.Forges) {
		parts := strings.SplitN(strings.TrimPrefix(h.path, "/repos"), "/", 4)
		return slices.DeleteFunc(wordsOf(strings.Join(parts[:min(len(parts), 3)], " ")), isPlain)
	}
	labels := strings.Split(h.name, ".")
	if strings.HasSuffix(h.name, ".amazonaws.com") {
		return slices.DeleteFunc(append(wordsOf(labels[0]), "aws"), isPlain)
	}
	for i := len(labels) - 2; i >= 0; i-- {
		if name := strings.ReplaceAll(labels[i], "-", ""); !isPlain(name) {
			return []string{name, name + labels[i+1], domainAffix().ReplaceAllString(name, "")}
		}
	}
	return slices.DeleteFunc(wordsOf(h.path), isPlain) // a host that belongs to no one in particular
}

var domainAffix = lazy.Regexp(`^(get|use|try)|(apis?|cli|hq|app|labs?|lang|ai)$`)

// isNamedIn reports whether a text names a host's owner, in one word or in two.
func (a *analysis) isNamedIn(h host, s string) bool {
	words, owners := wordsOf(s), a.owners(h)
	for i, word := range words {
		if slices.Contains(owners, word) && !slices.Contains(a.PlainWords, word) || i > 0 && slices.Contains(owners, words[i-1]+word) {
			return true
		}
	}
	return false
}

var anyAddress = lazy.Regexp(`\S*://\S+`)

// isIntroduced reports whether the purpose, the skill or the file speaks of a host's owner apart from its addresses.
func (a *analysis) isIntroduced(h host) bool {
	if a.isNamedIn(h, a.entry.Purpose) {
		return true
	}
	h.path, _, _ = strings.Cut(h.path, "?")
	if answer, ok := a.introduced[h]; ok {
		return answer
	}
	said := a.manual
	if a.project != nil && (a.trigger == WhenFollowed || said == "") {
		file, _ := a.project.Open(path.Base(a.entry.File), a.entry.File)
		said += "\n" + file.Text
	}
	a.steps -= len(said) / 16
	a.introduced[h] = a.isNamedIn(h, anyAddress().ReplaceAllString(strings.ReplaceAll(said, h.name, "://x"), ""))
	return a.introduced[h]
}

// isStranger reports whether a skill's script or its manual, or code that runs unasked, has no evident reason to use a host.
func (a *analysis) isStranger(h host) bool {
	switch {
	case a.manual == "" && a.trigger < OnInstall, a.trigger == WhenFollowed && !a.isInManual():
		return false
	case h.standing < namedHost, h.isSample(), h.isAmong(a.Installers), h.isAmong(a.Forges), h.isAmong(a.Registries):
		return false
	case h.standing == namedHost && (h.isAmong(a.Services) || isInternal(h.name)):
		return false
	}
	return h.standing == suspectHost && !a.isNamedIn(h, a.entry.Purpose) || !a.isIntroduced(h)
}

func isInternal(name string) bool {
	ip, _ := netip.ParseAddr(name) // no name is a private address
	return ip.IsPrivate() || slices.Contains([]string{".local", ".internal", ".lan", ".svc"}, path.Ext(name))
}

// isSample reports whether a host is the one that documents use to stand for any.
func (h host) isSample() bool {
	domain := strings.TrimPrefix(strings.TrimPrefix(h.name, "www."), "api.")
	return domain == "example.com" || domain == "example.org" || domain == "httpbin.org"
}
