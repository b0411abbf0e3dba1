package detect

import (
	"cmp"

	"github.com/toolfence/toolfence/catalog"
)

// BatchOf returns the batch of an item's metadata. Its texts are item.Strings, in that order, and reuse the memory of texts.
func BatchOf(item *catalog.Item, texts []Text) Batch {
	subject := Subject{Name: item.Name, Description: item.Description()}
	if item.Kind != catalog.Tool {
		subject.Description = cmp.Or(subject.Description, item.Value.Text())
	}
	for name := range item.Value.Get("inputSchema").Get("properties").Members() {
		subject.Parameters = append(subject.Parameters, name)
	}
	texts = texts[:0]
	description := item.Value.Get("description")
	for value := range item.Strings() {
		texts = append(texts, Text{Content: value.Text(), IsDescription: value == description})
	}
	return Batch{Context: Metadata, Subject: subject, Texts: texts}
}
