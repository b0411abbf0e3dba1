package checks

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/detect/tokens"
)

// tool is a listed tool and what several checks need to know of it.
type tool struct {
	*catalog.Item
	// summary is the first sentence of the description, folded.
	summary string
	// named, described and accepted are the reach that its name, summary and parameters show.
	named, described, accepted reach.Set
	tokens                     int
}

func (t *tool) reach() reach.Set { return t.named | t.described | t.accepted }

func (t *tool) schema() catalog.Value { return t.Value.Get("inputSchema") }

func (t *tool) parameters() iter.Seq2[string, catalog.Value] {
	return t.schema().Get("properties").Members()
}

func (t *tool) hint(name string) catalog.Value { return t.Value.Get("annotations").Get(name) }

func (t *tool) saysReadOnly() bool {
	return strings.Contains(t.summary, "read-only") || strings.Contains(t.summary, "read only")
}

func (t *tool) isDocumented() bool { return strings.TrimSpace(t.Description()) != "" }

func study(classifier *reach.Classifier, item *catalog.Item) *tool {
	t := &tool{Item: item, summary: normalize.FirstSentence(item.Description()), named: classifier.OfName(item.Name)}
	t.described = classifier.OfSummary(t.summary)
	for name, parameter := range t.parameters() {
		t.accepted |= parameterReach(classifier, name, parameter)
	}
	return t
}

// studiesOf studies each tool, and counts its tokens.
func studiesOf(classifier *reach.Classifier, items []*catalog.Item) iter.Seq[*tool] {
	return func(yield func(*tool) bool) {
		var text []byte
		for _, item := range items {
			t := study(classifier, item)
			text = appendAsSentToModel(slices.Grow(text[:0], len(item.Value.Raw())), item.Value)
			t.tokens = tokens.CountBytes(text)
			if !yield(t) {
				return
			}
		}
	}
}

func (e *examination) studyTools() {
	studies := studiesOf(e.classifier, e.Catalog.Of(catalog.Tool))
	if e.HeadStart != nil {
		studies = slices.Values(e.HeadStart.tools())
	}
	for t := range studies {
		e.tools = append(e.tools, t)
		e.tokens += t.tokens
	}
	e.tokens += tokens.Count(e.Catalog.Field("instructions").Text())
}

// parameterReach gives none for a parameter that cannot hold free text.
func parameterReach(classifier *reach.Classifier, name string, parameter catalog.Value) reach.Set {
	switch parameter.Get("type").Text() {
	case "boolean", "integer", "number":
		return 0
	}
	if parameter.Get("enum").Exists() {
		return 0
	}
	return classifier.OfParameter(name, parameter.Get("description").Text())
}

// appendAsSentToModel writes a tool as compact JSON, without the parts that clients keep to themselves.
func appendAsSentToModel(dst []byte, definition catalog.Value) []byte {
	separator := byte('{')
	for key, member := range definition.Members() {
		if key != "icons" && key != "_meta" {
			dst = append(dst, separator, '"')
			dst = append(dst, key...)
			dst = append(dst, '"', ':')
			dst = catalog.Encoding{}.Append(dst, member)
			separator = ','
		}
	}
	return append(dst, '}')
}
