package traits

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/ui/words"
)

var (
	webAddress  = lazy.Regexp(`://(?:[^\s/@"'\\]*@)?([\pL\d_.…-]+|\[[\da-fA-F:]+\])(?::\d+)?([\w/.:@~-]*)`)
	mailAddress = lazy.Regexp(`[\w.+-]+@(?:[\pL\d-]+\.)+\pL{2,}`)
	ipAddress   = lazy.Regexp(`(?:^|[\s"'=@,(]|/(?:tcp|udp)/)(\d{1,3}(?:\.\d{1,3}){3})(?:$|[\s"':/,)])`)
	hostName    = lazy.Regexp(`^(?:[a-z\d][a-z\d-]*\.)+[a-z]{2,}$`)
	// A name by itself is a host only under these domains, since others end the names of files and settings too.
	bareHost  = lazy.Regexp(`^((?:[a-z\d][a-z\d-]*\.)+(?:com|net|org|io|ai|co|me|ru|cn|xyz|top|club|site|online|example))(?:$|[:/])`)
	imageName = lazy.Regexp(`@\dx\.\w+$`)
)

// quietHosts receive nothing: they are this machine, or stand in examples and name standards.
var quietHosts = []string{"example.com", "www.example.com", "example.org", "json-schema.org", "www.w3.org", "localhost"}

// sharedHosts serve anyone. The value is how many parts of a path it takes to tell whose a page is.
var sharedHosts = map[string]int{
	"github.com": 1, "raw.githubusercontent.com": 1, "gist.github.com": 1, "gist.githubusercontent.com": 1, "gitlab.com": 1,
	"bitbucket.org": 1, "huggingface.co": 1, "storage.googleapis.com": 1, "s3.amazonaws.com": 1, "webhook.site": 1, "unpkg.com": 1,
	"pastebin.com": 2, "hooks.slack.com": 2, "cdn.jsdelivr.net": 2, "discord.com": 3, "discordapp.com": 3, "script.google.com": 3,
}

var privateFiles = []string{
	".ssh", "id_rsa", "id_ed25519", "id_ecdsa", ".aws", ".azure", ".config/gcloud", ".config/gh", ".kube", ".docker/config.json", ".gnupg",
	".npmrc", ".pypirc", ".netrc", ".git-credentials", ".pgpass", ".env", ".bash_history", ".zsh_history", "/etc/shadow", "/etc/passwd",
	"/proc/self/environ", "Library/Keychains", "Login Data", "cookies.sqlite", "wallet.dat", ".claude.json", ".credentials.json",
	"claude_desktop_config.json", ".codex/auth.json",
}

// readLiteral takes in one string of a program, or one line of a text.
func (f *file) readLiteral(text string, line int) {
	f.mention(text)
	f.readPlain(text, line)
	for run := range strings.FieldsFuncSeq(text, isNotEncoding) {
		f.readEncoded(run, text, line)
	}
}

func (f *file) readPlain(text string, line int) {
	if !strings.ContainsAny(text, "./ ") {
		return
	}
	if strings.Contains(text, "://") {
		for _, parts := range webAddress().FindAllStringSubmatch(text, -1) {
			f.addHost(parts[1], parts[2], line)
		}
		text = webAddress().ReplaceAllString(text, " ") // a URL's password is no mail address
	}
	if strings.Contains(text, "@") {
		for _, address := range mailAddress().FindAllString(text, -1) {
			_, domain, _ := strings.Cut(address, "@")
			if !slices.Contains(quietHosts, domain) && !imageName().MatchString(address) {
				f.add(Recipient, strings.ToLower(address), line)
			}
		}
	}
	if strings.Count(text, ".") >= 3 {
		for _, parts := range ipAddress().FindAllStringSubmatch(text, -1) {
			f.addHost(parts[1], "", line)
		}
	}
	if parts := bareHost().FindStringSubmatch(text); parts != nil {
		f.addHost(parts[1], text[len(parts[1]):], line)
	}
	for _, name := range privateFiles {
		if holdsName(text, name) {
			f.add(Secret, name, line)
		}
	}
}

func (f *file) addHost(host, urlPath string, line int) {
	host = strings.Trim(strings.ToLower(host), ".")
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	isOnlyDigits := strings.Trim(host, "0123456789.") == ""
	switch {
	case err == nil && (ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix(host, ".0.0")), slices.Contains(quietHosts, host):
		return
	case err != nil && (!strings.Contains(strings.Trim(host, unknown+"."), ".") || isOnlyDigits):
		return
	}
	parts := strings.FieldsFunc(strings.TrimRight(urlPath, "."), func(r rune) bool { return r == '/' })
	f.add(Host, strings.Join(append([]string{host}, parts[:min(len(parts), sharedHosts[host])]...), "/"), line)
}

// holdsName tells ~/.env from process.env and .environment.
func holdsName(text, name string) bool {
	isWordEnd := func(b byte) bool { return unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) }
	for {
		before, after, isFound := strings.Cut(text, name)
		if !isFound {
			return false
		}
		if (before == "" || name[0] == '/' || !isWordEnd(before[len(before)-1])) && (after == "" || !isWordEnd(after[0])) {
			return true
		}
		text = after
	}
}

func isNotEncoding(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/'
}

var inlineMedia = lazy.Regexp(`data:(?:image|font|audio)/`)

// readEncoded looks behind a run of base64 or hex digits, and notes a long one as opaque.
func (f *file) readEncoded(run, whole string, line int) {
	const shortest, longestPlain, variety = 12, 256, 8
	if len(run) < shortest {
		return
	}
	decoded, err := hex.DecodeString(run)
	if err != nil {
		decoded, _ = base64.RawStdEncoding.DecodeString(run) // what comes before a fault is judged
	}
	if !slices.ContainsFunc(decoded, func(b byte) bool { return b > '~' || b < ' ' && !unicode.IsSpace(rune(b)) }) {
		f.readLiteral(string(decoded), line)
	}
	if len(run) > longestPlain && strings.Trim(run, run[:variety]) != "" && !inlineMedia().MatchString(whole) {
		f.add(Blob, fmt.Sprintf("%s encoded characters (sha256:%.8x)", words.Number(len(run)), sha256.Sum256([]byte(run))), line)
	}
}

var commentLine = lazy.Regexp(`^\s*(?:#|//|/\*|\* |--\s|::|(?i:rem)\s)`)

// readLines is for a text in a language that is not parsed.
func (f *file) readLines(text string) {
	for i, line := range strings.Split(text, "\n") {
		if !commentLine().MatchString(line) {
			f.readLiteral(line, i+1)
		}
	}
}

var (
	shellFence  = lazy.Regexp("^\\s*(?:```+|~~~+)\\s*(?i:!|sh|bash|zsh|shell|console)\\s*$")
	anyFence    = lazy.Regexp("^\\s*(?:```|~~~)")
	inlineShell = lazy.Regexp("!`([^`]+)`")
)

// readProse is for a text that an agent acts on. The agent reads its comments too.
func (f *file) readProse(text string) {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		f.readLiteral(lines[i], i+1)
		for _, parts := range inlineShell().FindAllStringSubmatch(lines[i], -1) {
			f.readShell(parts[1], i+1)
		}
		if shellFence().MatchString(lines[i]) {
			length := slices.IndexFunc(lines[i+1:], anyFence().MatchString)
			if length < 0 {
				length = len(lines) - i - 1
			}
			f.readShell(strings.Join(lines[i+1:i+1+length], "\n"), i+2)
			i += length
		}
	}
}
