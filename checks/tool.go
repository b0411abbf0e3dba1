package checks

import (
	"iter"
	"strings"

	"github.com/toolfence/toolfence/catalog"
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

func (t *tool) isDocumented() bool { return strings.TrimSpace(t.Description()) != "" }

func (p *pass) study(item *catalog.Item) *tool {
	t := &tool{Item: item, summary: firstSentence(item.Description()), named: p.classifier.OfName(item.Name)}
	t.described = p.classifier.OfSummary(t.summary)
	for name, parameter := range t.parameters() {
		t.accepted |= parameterReach(p.classifier, name, parameter)
	}
	return t
}

func (p *pass) studyTools() {
	var text []byte
	for _, item := range p.Catalog.Of(catalog.Tool) {
		t := p.study(item)
		text = appendAsSentToModel(text[:0], item.Value)
		t.tokens = tokens.Count(string(text))
		p.tools, p.tokens = append(p.tools, t), p.tokens+t.tokens
	}
	p.tokens += tokens.Count(p.Catalog.Field("instructions").Text())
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
			dst = append(append(append(dst, separator, '"'), key...), '"', ':')
			dst, separator = catalog.Encoding{}.Append(dst, member), ','
		}
	}
	return append(dst, '}')
}
