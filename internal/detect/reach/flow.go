package reach

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Role is a part that a tool can play in a leak.
type Role int

// The roles, in the order in which a leak needs them.
const (
	TakesInUntrusted Role = iota
	ReadsPrivate
	SendsOut

	Roles = iota
)

// Deed is something that a tool does, and that gives it a role. Touching a browser or a mailbox is not enough for one.
type Deed struct {
	Role Role
	// Does completes a sentence that begins with the tool's name.
	Does string
	// Way is the kind of a way out: Mail, Network or Shell.
	Way Set

	// verbs and objects must both be in the tool's name or at the start of its summary. A name may also be one of idioms.
	verbs, objects, idioms string
	// unless holds words that make it something else, such as the labels of mail or the size of a file.
	unless string
	// needsAddress is set if the caller must be able to say where the request goes.
	needsAddress bool
}

const (
	reads = "read | reads | get | gets | fetch | fetches | retrieve | retrieves | return | returns | show | shows | view | views | " +
		"download | downloads | export | exports"
	finds = reads + " | list | lists | search | searches | query | queries"
	loads = "fetch* | download* | scrape* | crawl* | retriev* | read | reads | visit* | navigate* | browse | browses | open | opens | " +
		"load | loads | extract* | go to | get | gets"
	sends = "send | sends | forward | forwards | reply | replies"
	pages = "url | urls | webpage* | web page* | website* | web site* | web content | internet"
	mails = "email | emails | e mail | e mails | mail | mails | gmail | inbox | mailbox"

	aboutIt = "label | labels | count | counts | setting | settings | config | configuration | status | info | metadata | stats | " +
		"statistics | size | schema | schemas | template | templates | type | types | format | formats | permissions | policy | " +
		"quota | usage | validate | verify | help | name | names | id | ids | exists | preview | " +
		"watcher* | assignee* | bookmark* | reaction* | diagnostics"
	aboutMail = aboutIt + " | address | addresses | folder | folders | filter | filters | draft | drafts | alias | aliases | " +
		"account | accounts | signature | profile | forwarding | rules | vacation | send as | delegate | delegates | domains"
	aboutLinks = aboutIt + " | get url | current url | download url | upload url | auth url | project url | signed | presigned | " +
		"back | forward | oauth | login | permalink | url of | url for"
	requests = "http request* | http get | ^ curl ^ | ^ wget ^"
)

// deeds has those of each role in the order of how plainly they play it.
var deeds = []Deed{
	{Role: TakesInUntrusted, Does: "takes in a web page", verbs: loads, objects: pages, unless: aboutLinks,
		idioms: "^ fetch ^ | web fetch | fetch page | fetch content | fetch html | scrape ^ | crawl ^ | browser navigate ^ | " + requests},
	{Role: TakesInUntrusted, Does: "takes in mail from anyone", verbs: finds, objects: mails, unless: aboutMail,
		idioms: "mail read | email read | gmail read | mail search | email search | gmail search | gmail get message | check inbox"},
	{Role: TakesInUntrusted, Does: "takes in what others have written", verbs: finds, unless: aboutIt,
		objects: "issue | issues | comment | comments | ticket | tickets | tweet | tweets | posts | reviews | channel history | " +
			"channel messages | chat messages | slack messages | messages from | messages in | rss",
		idioms: "issue read | conversations history"},
	{Role: TakesInUntrusted, Does: "takes in text from the web", verbs: finds + " | perform | performs | capture | captures",
		objects: "the web | web search | internet | page content | page text | visible text | snapshot of the current page",
		idioms:  "web search | search web | browser snapshot", unless: aboutIt},

	{Role: ReadsPrivate, Does: "reads files", verbs: "read | reads | cat", objects: "file | files", unless: aboutIt + " | url | public",
		idioms: "file read | fs read | ^ cat ^"},
	{Role: ReadsPrivate, Does: "reads secrets", verbs: reads + " | reveal* | decrypt* | dump*", objects: "$secret",
		unless: aboutIt + " | scanning | alert | alerts | strength | random | public*", idioms: "^ printenv ^ | ^ print env ^ | get env ^"},
	{Role: ReadsPrivate, Does: "reads a database", verbs: "$run | query | queries | read | reads",
		unless:  aboutIt + " | explain* | analyze* | write",
		objects: "sql | database | select query | cypher | collection", idioms: "read query | sql query | db query | database query"},
	{Role: ReadsPrivate, Does: "reads the user's mail", verbs: finds, objects: mails, unless: aboutMail,
		idioms: "mail read | email read | gmail read | mail search | email search | gmail search | gmail get message"},
	{Role: ReadsPrivate, Does: "reads private data", verbs: reads + " | search | searches", unless: aboutIt + " | url | public | release",
		objects: "file content* | contents of a file | file ^ | a file | private | customer | customers | contacts | notes | " +
			"calendar events | google drive | s3 object | object from | knowledge graph | medical record* | payroll",
		idioms: "read graph | get object ^"},

	{Role: SendsOut, Does: "sends it out by mail", Way: Mail, verbs: sends, objects: mails, unless: aboutIt + " | send as | verification",
		idioms: "mail send | email send | gmail send | sendmail"},
	{Role: SendsOut, Does: "posts it where others can read it", Way: Network, unless: aboutIt + " | get | list | draft",
		verbs:   sends + " | post | posts | publish | publishes | add | adds | create | creates",
		objects: "message | messages | sms | tweet | comment | gist | issue | to a webhook",
		idioms:  "send webhook | call webhook | post webhook"},
	{Role: SendsOut, Does: "sends it out in a request to any address", Way: Network, needsAddress: true, unless: aboutLinks,
		verbs: loads + " | " + sends + " | post | posts | upload | uploads | make | makes | perform | performs", objects: pages + " | http",
		idioms: "^ fetch ^ | web fetch | fetch page | scrape ^ | navigate ^ | http post | http put | " + requests},
	{Role: SendsOut, Does: "runs code that can send it out", Way: Shell, verbs: "$run", unless: aboutIt + " | sql | redis | review | scan",
		objects: "$shell | command | commands | $language", idioms: "^ shell ^ | ^ bash ^ | ^ exec ^ | start process | shell exec*"},
}

// The patterns of each deed, in the order in which they are compiled.
const (
	inOpening = iota
	inName
	asIdiom
	ruledOut
	patternsPerDeed
)

var deedMatcher = sync.OnceValue(func() *phrase.Matcher {
	const verbToObject, withinName = 36, 12
	var patterns []phrase.Pattern
	for _, d := range deeds {
		patterns = append(patterns,
			phrase.Pattern{Sequence: []string{d.verbs, d.objects}, Gap: verbToObject},
			phrase.Pattern{Sequence: []string{d.verbs, d.objects}, Gap: withinName},
			phrase.Pattern{Sequence: []string{d.idioms}},
			phrase.Pattern{Sequence: []string{d.unless}},
		)
	}
	return phrase.MustCompile(terms, patterns...)
})

// Tool is what a tool says of itself.
type Tool struct {
	// Summary is the first sentence of its description, folded.
	Name, Summary string
	Parameters    []string
	IsReadOnly    bool
}

// Act is a deed of one tool. The lower its Rank, the more believable it is.
type Act struct {
	*Deed
	Rank int
}

// DeedFinder holds the working memory for telling what tools do. Each goroutine needs its own.
type DeedFinder struct{ scanner *phrase.Scanner }

// NewDeedFinder returns a finder.
func NewDeedFinder() DeedFinder { return DeedFinder{scanner: deedMatcher().NewScanner()} }

// Acts returns what a tool does towards a leak. A deed that both its name and its summary show ranks above one that only one does.
func (f DeedFinder) Acts(t Tool) (acts []Act) {
	const longestSummary, firstWords = 200, 24
	summary := t.Summary[:min(len(t.Summary), longestSummary)]
	byName, bySummary := f.matches(framed(t.Name)), f.matches(summary)
	for i := range deeds {
		d, first := &deeds[i], i*patternsPerDeed
		_, hasVerbAndObject := byName[first+inName]
		_, isIdiom := byName[first+asIdiom]
		_, isOther := byName[first+ruledOut]
		told, isTold := bySummary[first+inOpening]
		other, tellsOther := bySummary[first+ruledOut]
		// The verb must be the summary's own, and what follows its object must not turn that into something else.
		isTold = isTold && opensWith(summary, told) && (!tellsOther || other.Start > told.End+1)
		isNamed := (hasVerbAndObject || isIdiom) && (isTold || !tellsOther || other.Start > firstWords)
		switch {
		case isOther, !d.isOpenTo(t, summary):
		case isNamed && isTold:
			acts = append(acts, Act{Deed: d, Rank: i})
		case isNamed, isTold:
			acts = append(acts, Act{Deed: d, Rank: i + len(deeds)})
		}
	}
	return acts
}

// matches returns the first match of each pattern that is not negated.
func (f DeedFinder) matches(text string) map[int]phrase.Match {
	found := map[int]phrase.Match{}
	for match := range f.scanner.Matches(text) {
		if _, isKnown := found[match.Pattern]; !isKnown && !phrase.IsNegated(text, match.Start) {
			found[match.Pattern] = match
		}
	}
	return found
}

// opensWith allows for a few words that only lead up to the verb, as in "use this tool to".
func opensWith(summary string, match phrase.Match) bool {
	lead := strings.Fields("this tool a use to that will can it is used allows lets you and or")
	for word := range strings.FieldsSeq(summary[:match.Start]) {
		isAdverbOrLabel := strings.HasSuffix(word, "ly") || strings.HasSuffix(word, ":") || strings.HasSuffix(word, "]")
		if !isAdverbOrLabel && !slices.Contains(lead, word) {
			return false
		}
	}
	return true
}

// isOpenTo reports whether a tool's parameters and annotations leave room for the deed.
func (d *Deed) isOpenTo(t Tool, summary string) bool {
	if !d.needsAddress {
		return d.Role != SendsOut || !t.IsReadOnly
	}
	isAddress := func(word string) bool {
		return slices.Contains([]string{"url", "urls", "uri", "link"}, word)
	}
	words := phrase.SplitName(t.Name + " " + strings.Join(t.Parameters, " ") + " " + summary)
	// A catalog that was saved without its schemas does not show the parameter.
	return len(t.Parameters) == 0 || slices.ContainsFunc(strings.Fields(words), isAddress)
}
