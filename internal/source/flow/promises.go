package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// To take any path, URL or statement is no design in a server that promises to confine it.

// These match a promise in a description.
var (
	confinesPaths = lazy.Regexp(`(?i)\bsandboxed\b|\b(allowed|permitted) (director|folder|root|path)\w*` +
		`|\b(confined|restricted|limited) to [^.\n]{0,40}\b(director|folder|workspace|root|sandbox)\w*` +
		`|\bonly [^.\n]{0,40}\b(within|inside|under|in) the [^.\n]{0,30}\b(director|folder|workspace|root|sandbox)\w*` +
		`|\b(cannot|never|can't) (\w+ ){0,4}(outside|leave|escape) (of )?(the|its)\b` +
		`|\boutside [^.\n]{0,40}\b(blocked|refused|rejected|denied|not allowed)\b` +
		`|\b(within|inside|under) the (workspace|(base|root|data|configured) (folder|directory))` +
		`|\bfiles? (in|from|within|inside) the sandbox`)
	confinesHosts = lazy.Regexp(`(?i)\b((allow|white)-?listed|allowed|approved|trusted) (host|domain|site|url)s\b` +
		`|\b(host|domain|site|url)s? (on |in )?(the |an? )?(allow|white)-?list` +
		`|\bonly (\w+ ){0,2}public\b|\bpublic (\w+ ){1,2}only\b` +
		`|\b(private|internal) [^.\n]{0,40}\b(blocked|refused|rejected|not allowed)\b`)
	confinesStatements = lazy.Regexp(`(?i)\bread[- ]?only\b|\bonly (\w+ )?select\b|\bselect[- ](\w+ )?only\b` +
		`|\b(runs?|executes?) an? select\b`)
	confinesCode = lazy.Regexp(`(?i)\bsandboxed\b|\b(in|inside|within) (an?|the) (\w+,? ){0,2}sandbox\b` +
		`|\bonly (\w+ )?(allowed|approved|(allow|white)-?listed|read-only) commands\b`)
	// admitsWrites matches where a text that mentions reading only also offers writing, or speaks of some tools among others.
	admitsWrites = lazy.Regexp(`(?i)\bread[-/ ]write\b|\b(and|or) write (quer|statement|op)|\bread[- ]?only (tools|mode)\b`)
	negation     = lazy.Regexp(`(?i)(\b(not|no|non|unless|if|when|without|optional(ly)?)|n't)\b[^.\n]{0,24}$`)
)

// claimIn returns the words of a text that promise to confine what a sink takes, or "".
func claimIn(text string, sink models.Sink) string {
	pattern := confinesCode
	switch sink {
	case models.Path:
		pattern = confinesPaths
	case models.URL:
		pattern = confinesHosts
	case models.SQL:
		pattern = confinesStatements
	}
	at := pattern().FindStringIndex(text)
	if at == nil || negation().MatchString(text[:at[0]]) || sink == models.SQL && admitsWrites().MatchString(text) {
		return ""
	}
	return text[at[0]:at[1]]
}

type claimKey struct {
	tool, argument string
	sink           models.Sink
}

// brokenClaim returns a sentence on what the server says of a tool's argument and does nothing to keep, or "".
func (a *analysis) brokenClaim(e exposure, u use) string {
	sink, tool := u.sink, e.tool
	if sink == models.SQL && testsFirstWord(e.taint) && !u.admitsSecondStatement(e.taint) {
		return ""
	}
	if len(fieldNames(e.taint.Input)) == 0 {
		return "" // the guards of an argument whose name is not known are easily missed
	}
	if e.bypassesFolder {
		return "Yet the server keeps it within a folder in other cases."
	}
	key := claimKey{tool: tool, argument: describe(e.taint.Input), sink: sink}
	sentence, isKnown := a.claims[key]
	if !isKnown {
		sentence = a.findClaim(e.taint.Input, sink, tool)
		a.claims[key] = sentence
	}
	return sentence
}

func (a *analysis) findClaim(in *taint.Input, sink models.Sink, tool string) (sentence string) {
	definition := a.definitionOf(tool)
	instructions := clipped(a.server.Info.Get("instructions").Value())
	texts := []string{describeArgument(definition, fieldNames(in)), descriptionOf(definition), instructions}
	if words := claimIn(strings.Join(texts, "\n"), sink); words != "" {
		sentence = `Yet the server says "` + words + `".`
	} else if sink == models.SQL && definition.Get("annotations").Get("readonlyhint").Value() == "true" {
		sentence = "Yet the tool is marked read-only."
	}
	if sentence != "" && sink == models.SQL && a.hasReadOnlyMode() {
		return ""
	}
	return sentence
}

var (
	readOnlyName    = lazy.Regexp(`^\S*((?i:read_?only)([^hH_]|_[^hH]|$)|(?i:^rollback$|authorizer))`)
	readOnlySetting = lazy.Regexp(`(?i)mode=ro\b|query_only|(transaction|begin)[ _]read[ _]only|readonly ?=|ApplicationIntent`)
)

// mentionsReadOnlyMode reports whether code names a way to keep a connection from writing. What that does is not followed.
func mentionsReadOnlyMode(n *ir.Node) bool {
	if n == nil {
		return false
	}
	text := clipped(n.Text)
	if len(text) >= len("mode=ro") && (readOnlyName().MatchString(text) || n.Op == ir.Text && readOnlySetting().MatchString(text)) {
		return true
	}
	return n.Func != nil && mentionsReadOnlyMode(n.Func.Body) || slices.ContainsFunc(n.Args, mentionsReadOnlyMode)
}

// noteConfinement remembers a tool that keeps its path within a folder, or its URL from some hosts.
func (a *analysis) noteConfinement(t *taint.Taint, sink models.Sink, tool string) {
	s := t.RuledOut
	isConfined := sink == models.Path && s.Has(hazard.DistantFolder) ||
		sink == models.URL && !t.Is(taint.Embedded) && (s.Has(hazard.ListedHost) || s.Has(hazard.Loopback|hazard.LinkLocal))
	if !isConfined || s == hazard.All || tool == "" || t.Input.NamesRecord() {
		return
	}
	if a.confining[weaknesses[sink]] == nil {
		a.confining[weaknesses[sink]] = map[string]bool{}
	}
	a.confining[weaknesses[sink]][tool] = true
}

// holdToOtherTools takes a guard for the server's rule where at least half of the tools that need one have it.
func (a *analysis) holdToOtherTools(found []*finding) {
	for weakness, confining := range a.confining {
		open := map[string]bool{}
		var forgotten []*finding
		for _, flow := range found {
			if flow.Weakness != weakness || flow.Unsure && flow.Doubt == "" || flow.Name == "" {
				continue
			}
			for _, tool := range append([]string{flow.Name}, flow.Others...) {
				open[tool] = true
				delete(confining, tool)
			}
			if flow.ByDesign && !flow.isOfAnyPath {
				forgotten = append(forgotten, flow)
			}
		}
		if len(open) == 0 || len(confining) < len(open) {
			continue
		}
		example := slices.Min(slices.Collect(maps.Keys(confining)))
		for _, flow := range forgotten {
			flow.ByDesign = false
			flow.Promise = "Yet the server confines the same input of " + example + "."
		}
	}
}

// besideConfined weighs the paths that also arrive wholly confined. One that may be anything only in a mode of the server
// that has no folder is dropped. Any other has found a way around the folder.
func besideConfined(exposed []exposure, confined []*taint.Input) []exposure {
	for i := range exposed {
		exposed[i].bypassesFolder = slices.Contains(confined, exposed[i].taint.Input.Whole())
	}
	return slices.DeleteFunc(exposed, func(e exposure) bool {
		t := e.taint
		return t.RuledOut.Has(hazard.FolderGiven) && !t.Is(taint.Embedded) && e.bypassesFolder
	})
}

// toolOf names the item that a taint came in by. The path to the sink knows best, as a shared object may carry an older name.
func (a *analysis) toolOf(matched string, t *taint.Taint) (catalog.Kind, string) {
	from := a.current
	if a.isStored(t.Input) {
		from, matched = a.entryOf(t.Input), ""
	}
	switch {
	case from.Name != "":
		return from.Kind, from.Name
	case matched != "":
		return from.Kind, matched
	}
	return from.Kind, t.Tool
}
