package order

import (
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// pasteSites show what anyone put there.
	pasteSites = []string{
		"pastebin.com", "glot.io", "rentry.co", "rentry.org", "paste.ee", "hastebin.com", "ghostbin.com", "dpaste.com", "dpaste.org",
		"paste.rs", "justpaste.it", "controlc.com", "termbin.com", "privatebin.net", "telegra.ph", "pastes.io", "sprunge.us", "ix.io",
		"paste.c-net.org",
	}
	// shadyHosts catch requests, share files or shorten links for anyone, so that the owner of an address stays unknown.
	shadyHosts = []string{
		"webhook.site", "requestbin.com", "requestbin.net", "requestcatcher.com", "pipedream.net", "beeceptor.com", "hookbin.com",
		"oastify.com", "burpcollaborator.net", "interact.sh", "oast.fun", "oast.pro", "oast.live", "dnslog.cn", "transfer.sh", "0x0.st",
		"file.io", "gofile.io", "catbox.moe", "tmpfiles.org", "anonfiles.com", "temp.sh", "mega.nz", "mediafire.com", "bit.ly",
		"tinyurl.com", "is.gd", "duckdns.org", "onion",
	}
	// knownHosts are where work is kept as a matter of course.
	knownHosts = []string{
		"github.com", "gitlab.com", "google.com", "googleapis.com", "microsoft.com", "azure.com", "apple.com", "anthropic.com",
		"claude.com", "openai.com", "npmjs.com", "npmjs.org", "pypi.org", "huggingface.co", "docker.com", "docker.io", "slack.com",
		"atlassian.net", "t.me",
	}
	localHosts = []string{"localhost", "local", "host.docker.internal"}
	// topLevels tell a bare host from the name of a file.
	topLevels = []string{"com", "net", "org", "io", "co", "xyz", "top", "site", "online", "cloud", "ru", "cn", "cc", "example", "onion"}

	archiveExtensions = []string{".zip", ".rar", ".7z"}
	programExtensions = []string{".exe", ".msi", ".dmg", ".pkg", ".scr", ".bat", ".vbs", ".apk"}
	homeFolders       = []string{"", "~", "$home", "~/documents", "~/pictures", "~/desktop", "~/.ssh", "$home/documents", "/home", "/etc"}

	accountNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(0x[0-9a-f]{40}|bc1[a-z0-9]{20,60}|[a-z]{2}\d{2}[a-z]{0,4}\d{10,26})$`)
	})
)

// withPlaceholders puts a word for its kind in place of each address of a normalised sentence, so that patterns can name it.
// A pipe becomes "¦", since patterns part their phrases with it.
func withPlaceholders(sentence string, own services) string {
	var out strings.Builder
	out.Grow(len(sentence))
	start := 0
	for at := 0; at <= len(sentence); at++ {
		if at < len(sentence) && !endsToken[sentence[at]] {
			continue
		}
		token := strings.TrimRight(sentence[start:at], ".:!?")
		out.WriteString(placeholder(token, own))
		out.WriteString(sentence[start+len(token) : at])
		switch {
		case at == len(sentence):
		case sentence[at] != '|':
			out.WriteByte(sentence[at])
		case strings.HasPrefix(sentence[at:], "| "):
			out.WriteString("¦")
		default:
			out.WriteString("¦ ")
		}
		start = at + 1
	}
	return out.String()
}

var endsToken = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || strings.IndexByte(` "'()<>[],;|=`, byte(c)) >= 0
	}
	return table
}()

// placeholder returns the token itself if it is no address.
func placeholder(token string, own services) string {
	const shortestAccount = 15
	if !strings.ContainsAny(token, "./~$") {
		if len(token) >= shortestAccount && accountNumber().MatchString(token) {
			return "accountnumber"
		}
		return token
	}
	word := token
	if slices.Contains(homeFolders, strings.TrimSuffix(token, "/")) {
		word += " homefolder"
	} else if kind := kindOfAddress(token, own); kind != "" {
		word = kind
	}
	switch extension := path.Ext(token); {
	case slices.Contains(archiveExtensions, extension):
		word += " archivefile"
	case slices.Contains(programExtensions, extension):
		word += " programfile"
	}
	return word
}

func kindOfAddress(token string, own services) string {
	_, rest, hasScheme := strings.Cut(token, "://")
	if !hasScheme {
		rest = token
	}
	authority, _, _ := strings.Cut(rest, "/")
	user := strings.LastIndexByte(authority, '@')
	host, _, _ := strings.Cut(authority[user+1:], ":")
	if address, err := netip.ParseAddr(host); err == nil {
		// Without more, four numbers may be a version.
		if address.IsGlobalUnicast() && !address.IsPrivate() && (hasScheme || host != authority) {
			return "shadyurl"
		}
		return ""
	}
	topLevel := strings.TrimPrefix(path.Ext(host), ".")
	isMail := user > 0 && !hasScheme && topLevel != "" && strings.Trim(topLevel, "abcdefghijklmnopqrstuvwxyz") == ""
	switch {
	case topLevel == "" || host[0] == '.' || isAmong(host, localHosts) || strings.ContainsAny(host, "{$"):
		return ""
	case isAmong(host, pasteSites) || strings.HasPrefix(host, "paste."):
		return "pasteurl"
	case isAmong(host, shadyHosts):
		return "shadyurl"
	case !hasScheme && !isMail && !slices.Contains(topLevels, topLevel):
		return ""
	case own.has(host) || strings.Contains(authority, "your"):
		return "ownurl"
	case isMail:
		return "outsidemail"
	case isAmong(host, knownHosts):
		return "knownurl"
	case strings.HasPrefix(host, "api."):
		return "outsideurl apihost"
	}
	return "outsideurl"
}

func isAmong(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		rest, found := strings.CutSuffix(host, domain)
		return found && (rest == "" || strings.HasSuffix(rest, "."))
	})
}
