package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/substr"
)

// A tool whose plain job is to take a path, a URL or a statement does no more than it says.

// maxDescriptionBytes is how much of a description is searched.
const maxDescriptionBytes = 4096

// These match a description that says what kind of value an argument is.
var (
	describesPath    = lazy.Regexp(`(?i)\b(\w*paths?|director(y|ies)|folders?|files?|filenames?)\b`)
	describesURL     = lazy.Regexp(`(?i)\b(urls?|uris?|links?|endpoints?|web ?(page|site|address)s?)\b|https?://`)
	describesSQL     = lazy.Regexp(`(?i)\b(sql|statements?|quer(y|ies)|cypher|ddl)\b`)
	describesCode    = lazy.Regexp(`(?i)\b(code|script|javascript|python)\b.{0,30}\bto (run|execute)\b`)
	describesCommand = lazy.Regexp(`(?i)\b(shell command|command line|commands? to (run|execute))`)
	// describesName matches one that asks for a name, whatever that is the name of.
	describesName = lazy.Regexp(`(?i)^\W*(the |an? )?(\w+ )?(name|id|identifier|key|title|slug)\b`)
)

func describes(text string, sink models.Sink) bool {
	switch sink {
	case models.Path:
		return describesPath().MatchString(text) && (!describesName().MatchString(text) || strings.Contains(text, "path"))
	case models.URL:
		return describesURL().MatchString(text) && !describesName().MatchString(text)
	case models.SQL:
		return describesSQL().MatchString(text) && !describesName().MatchString(text)
	case models.Code:
		return describesCode().MatchString(text)
	}
	return describesCommand().MatchString(text)
}

// definitionOf returns how a tool is listed, or nil.
func (a *analysis) definitionOf(tool string) *datum.Node {
	if a.definitions == nil {
		a.definitions = map[string]*datum.Node{}
		for _, item := range slices.Backward(a.server.Items) {
			if item.Kind == catalog.Tool {
				a.definitions[item.Name()] = item.Definition
			}
		}
	}
	return a.definitions[tool]
}

func descriptionOf(n *datum.Node) string { return clipped(n.Get("description").Value()) }

func clipped(text string) string { return text[:min(len(text), maxDescriptionBytes)] }

// fieldNames returns the names that lead to an input, from the outermost.
func fieldNames(in *taint.Input) (names []string) {
	for field := in.Whole(); field.Parent != nil; field = field.Parent {
		names = append(names, field.Name)
	}
	slices.Reverse(names)
	return names
}

// describeArgument returns what a tool says of an argument: in its schema, or else after its name in the tool's description.
func describeArgument(tool *datum.Node, names []string) (text string) {
	if len(names) == 0 {
		return ""
	}
	shape := tool.Get("inputschema")
	for _, name := range names {
		shape = propertyOf(shape, name)
		own := descriptionOf(shape) + " " + descriptionOf(shape.Get("items")) + " " + shape.Get("format").Value()
		if strings.TrimSpace(own) != "" {
			text = own
		}
	}
	if text != "" {
		return text
	}
	for line := range strings.Lines(descriptionOf(tool)) {
		line = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line), ":param"), " -*`")
		if rest, ok := strings.CutPrefix(line, names[0]); ok && strings.IndexAny(rest, " :`*(") == 0 {
			return rest
		}
	}
	if len(tool.Get("inputschema").Get("properties").All()) == 1 {
		text, _, _ = strings.Cut(descriptionOf(tool), "\n")
		return onlyWhatIsGiven(text)
	}
	return ""
}

var givenValue = lazy.Regexp(`(?i)\b(any|arbitrary|given|specified|raw) (\w+ )?\w+` +
	`|\b(at|by|from) (an? |its )(path|url)|\ban? (sql \w+|url)`)

// onlyWhatIsGiven returns the words in which a tool with one argument names that, as in "Fetches the given URL".
func onlyWhatIsGiven(description string) string { return givenValue().FindString(description) }

func propertyOf(shape *datum.Node, name string) *datum.Node {
	for _, holder := range append([]*datum.Node{shape}, shape.Get("anyof").All()...) {
		for _, property := range slices.Concat(holder.Get("properties").All(), holder.Get("items").Get("properties").All()) {
			if property.Key == name {
				return property
			}
		}
	}
	return nil
}

// isFarFetched tells a long chain of fields that its tool does not declare. Such input has mostly been mixed up with one of
// the server's own objects.
func (a *analysis) isFarFetched(in *taint.Input, tool string) bool {
	const longChain = 3
	names := fieldNames(in)
	return len(names) >= longChain && in.Origin.What == "" && propertyOf(a.definitionOf(tool).Get("inputschema"), names[0]) == nil
}

func takesData(sink models.Sink) bool {
	return sink == models.Path || sink == models.URL || sink == models.SQL
}

// isMeantFor reports whether an argument's name or description shows that it is what a sink takes.
func (a *analysis) isMeantFor(t *taint.Taint, sink models.Sink, tool string) bool {
	if isHeader(t.Input) || sink == models.Option {
		return false
	}
	names := fieldNames(t.Input)
	// Nothing describes the parameters of a route, or an argument whose name is not known. What they are is what they do.
	if isUndescribed := len(names) == 0 || t.Input.Origin.What != ""; isUndescribed && takesData(sink) && !t.Input.IsIdentifier() {
		return true
	}
	if isNamedFor(t, sink) || sink == models.Path && slices.Contains(shortPathNames, strings.ToLower(t.Input.FieldName())) {
		return true
	}
	if outer := len(names) - 2; outer >= 0 && !t.Input.IsIdentifier() && substr.HasAny(strings.ToLower(names[outer]), namesFor(sink)) {
		return true
	}
	return describes(describeArgument(a.definitionOf(tool), names), sink)
}

var (
	shortPathNames    = []string{"cwd", "src", "dst", "out", "repo", "glob"}
	describesHost     = lazy.Regexp(`(?i)\b(host(name)?|ip address|server address)\b`)
	describesAbsolute = lazy.Regexp(`(?i)\b(absolute|full) (\w+ )?paths?\b`)
)

// isDocumentedPlace tells the documented folder of a program that the server names, and the documented host of a service.
func (a *analysis) isDocumentedPlace(e exposure, u use) bool {
	switch t := e.taint; u.sink {
	case models.Process:
		return !t.Is(taint.Embedded) && t.Is(taint.BeforeOwnName) && a.isMeantFor(t, models.Path, e.tool)
	case models.URL:
		return t.Is(taint.AsHost) && !u.sendsCredentials && !t.Input.IsPiece && describesHost().MatchString(a.documentationOf(e))
	}
	return false
}

func (a *analysis) documentationOf(e exposure) string {
	return describeArgument(a.definitionOf(e.tool), fieldNames(e.taint.Input))
}

// isWhole reports whether a taint is all of what the sink takes, but for a scheme or for the home folder in place of "~".
// It may have been taken apart and put together again.
func isWhole(t *taint.Taint, u use, beside []exposure) bool {
	if !t.Is(taint.Embedded) {
		return true
	}
	isRespelled := t.Input.IsPiece || u.sink == models.URL && t.Is(taint.AsHost)
	return isRespelled && slices.ContainsFunc(beside, func(e exposure) bool {
		start := e.taint.Input
		return start.Whole() == t.Input.Whole() && !e.taint.Is(taint.Embedded) && (!start.IsPiece || !u.sendsCredentials)
	})
}

// byDesign tells for each exposure of one call whether it is the tool's plain job. Where one argument may be anything,
// another that is added to it, such as a file's name to its folder, gives the caller nothing more.
func (a *analysis) byDesign(exposed []exposure, u use) []bool {
	verdicts := make([]bool, len(exposed))
	var free *taint.Input
	for i, e := range exposed {
		verdicts[i] = isWhole(e.taint, u, exposed) && a.isMeantFor(e.taint, u.sink, e.tool) || a.isDocumentedPlace(e, u)
		if verdicts[i] && e.gap.Passes == "" && e.taint.Input.Origin.Entry == a.current.id && len(fieldNames(e.taint.Input)) > 0 {
			free = e.taint.Input.Whole()
		}
	}
	for i, e := range exposed {
		if in := e.taint.Input.Whole(); free != nil && in != free && in.Origin == free.Origin && takesData(u.sink) && !u.sendsCredentials {
			verdicts[i] = true
		}
	}
	return verdicts
}
