package guard

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/wire"
	"github.com/toolfence/toolfence/report"
)

// The rules that the log names. Those of approval mean the same as in a scan.
const (
	ruleUnapproved    = "approval/unapproved"
	ruleLaunchChanged = vocab.RuleLaunchChanged
	ruleExpired       = "approval/expired"
	ruleChanged       = "approval/changed"
	ruleAdded         = "approval/added"
	ruleUnlisted      = "approval/removed"

	ruleDenied      = "guard/denied"
	ruleNoLock      = "guard/no-lock"
	ruleDamagedLock = "guard/damaged-lock"
	ruleUnverified  = "guard/unverified"
	ruleNotJSON     = "guard/not-json"
	ruleAmbiguous   = "guard/ambiguous"
	ruleUnasked     = "guard/unasked-reply"
	ruleTooLarge    = "guard/too-large"
	ruleUnjudged    = "guard/unjudged"
)

const (
	codeParseError = -32700
	// codeRefused is the first of the codes that JSON-RPC leaves to servers and MCP does not use.
	codeRefused = -32003
)

// VerdictOf returns how a guard ends that started no server because of a rule.
func VerdictOf(rule string) report.Verdict {
	if rule == ruleDamagedLock {
		return report.Incomplete
	}
	return report.Fail
}

// explain words a refusal for the agent to pass on to its user. It holds none of the server's text but an approved item's name.
func (g *Gate) explain(rule string, u use) string {
	a := g.current()
	what, review := g.describe(u), " To review it, the user can run: "+g.approveCommand(a)
	if g.IsManaged {
		review = " This machine's lock is managed. Its administrator can review the server with: " + g.approveCommand(a)
	}
	var reason string
	switch rule {
	case ruleNoLock:
		reason = "there is no lock at " + plainPath(g.Path) + ", so nothing is approved." + review
	case ruleUnapproved:
		reason = "it is not approved in " + plainPath(g.Path) + "." + review
	case ruleLaunchChanged:
		reason = "the server is started otherwise than it was approved (" + a.cause + ")." + review
	case ruleExpired:
		reason = "the server's approval expired on " + a.cause + "." + strings.Replace(review, " approve", " approve --expires 90d", 1)
	case ruleDamagedLock:
		reason = "the lock " + plainPath(g.Path) + " cannot be used; " + a.cause + ". The user can restore it, or run toolfence approve."
	case ruleChanged:
		reason = "it has changed since it was approved." + review
	case ruleAdded:
		reason = "it is not among those that were approved." + review
	case ruleUnlisted:
		reason = "the server no longer lists it." + review
	case ruleDenied:
		reason = "the approval denies it. The user can see the rules with: toolfence lock list. To change them: " + g.approveCommand(a)
	case ruleUnverified:
		reason = "the server would not list it, so it could not be compared with its approval. Try again." + review
	default:
		reason = "a message was too large, was not JSON-RPC, or could be read in two ways. The user can see it in: toolfence guard status"
		what = "this request"
	}
	return "toolfence guard blocked " + what + ": " + reason
}

func (g *Gate) describe(u use) string {
	noun := strings.Replace(string(u.kind), string(catalog.Template), "template", 1)
	switch {
	case u.kind == "":
		return "this server"
	case u.kind != catalog.Resource && g.current().names[u] && isPlain(u.name):
		return "the " + noun + " " + u.name
	}
	return "this " + noun
}

func (g *Gate) explainResult(rule string, u use) string {
	what := "a result"
	if u.kind != "" {
		what = "the result of " + g.describe(u)
	}
	const message = "toolfence guard withheld %s, because it holds text that reads as orders to an agent (%s). The request itself " +
		"did reach the server, so do not repeat it. The user can see this in toolfence guard status, and exempt a tool with a waiver."
	return fmt.Sprintf(message, what, rule)
}

func (g *Gate) explainHidden(count int, isMonitor bool) string {
	verb := "hid "
	if isMonitor {
		verb = "would hide "
	}
	return verb + words.Count(count, "changed or new item") + "; to review: " + g.approveCommand(g.current())
}

// approveCommand leaves out a launch that could carry a sentence, since it may come from a stranger's configuration,
// one that holds a secret, and one of which only the configuration has the variables.
func (g *Gate) approveCommand(a *approved) string {
	const mostWords = 12
	command := []string{"toolfence approve --lock " + plainPath(g.Path)}
	isOdd := func(word string) bool { return !isPlain(word) || strings.Contains(g.Mask(word), secret.Stars) }
	if len(g.Target) > mostWords || slices.ContainsFunc(g.Target, isOdd) || approval.NeedsItsEntry(a.nearest) {
		return command[0] + " --run-stdio FILE, where FILE is the client's configuration"
	}
	// Without its variables, the launch would be approved as another one.
	for _, name := range g.Start.VariablesToGrant(a.nearest) {
		if isPlain(name) {
			command = append(command, "--env "+name)
		}
	}
	for _, word := range g.Target {
		if strings.ContainsAny(word, "?&*") {
			word = "'" + word + "'"
		}
		command = append(command, word)
	}
	return strings.Join(command, " ")
}

// isPlain is true of a word that is short, and means nothing to a shell within single quotes.
func isPlain(word string) bool {
	const longest = 160
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`@%+=:,./\_-?&*~`, r)
	}
	return word != "" && len(word) <= longest && !strings.ContainsFunc(word, isOdd)
}

func plainPath(path string) string {
	if isPlain(path) {
		return path
	}
	if isPlain(strings.ReplaceAll(path, " ", "")) && strings.Count(path, " ") < 3 {
		return `"` + path + `"`
	}
	return "LOCK"
}

// RefuseAll stands in for a server that was not started. It answers every request with the message, until the agent leaves.
func RefuseAll(message string, agentIn io.Reader, agentOut io.Writer) {
	lines, parser := wire.NewReader(agentIn), &wire.Parser{}
	for line, err := lines.Next(); err == nil; line, err = lines.Next() {
		messages, isBatch, _ := parser.Parse(line) // what is no request needs no answer
		var refusals [][]byte
		for _, m := range messages {
			if m.AwaitsReply() {
				refusals = append(refusals, wire.ErrorReply(m.ID, codeRefused, message))
			}
		}
		if _, err := agentOut.Write(lineOf(refusals, isBatch)); err != nil {
			return
		}
	}
}
