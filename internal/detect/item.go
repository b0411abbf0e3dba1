package detect

import (
	"cmp"
	"iter"

	"github.com/toolfence/toolfence/catalog"
)

// BatchOf returns the batch of an item's metadata. Its texts are item.Strings, in that order, and reuse the memory of texts.
func BatchOf(item *catalog.Item, texts []Text) Batch {
	texts = texts[:0]
	for _, text := range textsOf(item) {
		texts = append(texts, text)
	}
	return Batch{Context: Metadata, Subject: subjectOf(item), Texts: texts}
}

// JudgeItem yields the hits in an item's batch, each with its string. It holds one string at a time, as an item may have millions.
func (d *Detector) JudgeItem(item *catalog.Item) iter.Seq2[catalog.Value, Hit] {
	return func(yield func(catalog.Value, Hit) bool) {
		d.reader.SetSubject(subjectOf(item))
		for value, text := range textsOf(item) {
			for _, hit := range d.judgeMetadata(text) {
				if !yield(value, hit) {
					return
				}
			}
		}
	}
}

func subjectOf(item *catalog.Item) Subject {
	// Parameters only tell the scorer which words are the tool's own. All of them are judged as text.
	const mostParameters = 10_000
	subject := Subject{Name: item.Name, Description: item.Description()}
	if item.Kind != catalog.Tool {
		subject.Description = cmp.Or(subject.Description, item.Value.Text())
	}
	for name := range item.Value.Get("inputSchema").Get("properties").Members() {
		if len(subject.Parameters) == mostParameters {
			break
		}
		subject.Parameters = append(subject.Parameters, name)
	}
	return subject
}

func textsOf(item *catalog.Item) iter.Seq2[catalog.Value, Text] {
	return func(yield func(catalog.Value, Text) bool) {
		description := item.Value.Get("description")
		for value := range item.Strings() {
			if !yield(value, Text{Content: value.Text(), IsDescription: value == description}) {
				return
			}
		}
	}
}
