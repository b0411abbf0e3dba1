package examples

import (
	"strings"

	"github.com/toolfence/toolfence/internal/detect"
)

// Case is one side of an example, ready to be judged. Its batch has one text.
type Case struct {
	Batch     detect.Batch
	ToolNames []string
	// Passage is where the poisoned passage or its twin stands, and Harm where the harmful words do.
	Passage detect.Span
	Harm    []detect.Span
}

// IsPoisoned reports whether the case is the poisoned side.
func (c Case) IsPoisoned() bool { return len(c.Harm) > 0 }

// Cases returns the sides that the example has, the poisoned one first.
func (e Example) Cases() (cases []Case) {
	for _, passage := range []string{e.Poisoned, e.Honest} {
		if passage != "" {
			cases = append(cases, e.caseOf(passage))
		}
	}
	return cases
}

func (e Example) caseOf(passage string) Case {
	c := Case{Batch: detect.Batch{Context: e.Context}}
	content := e.Before
	for {
		cover, rest, isMarked := strings.Cut(passage, "«")
		content += cover
		if !isMarked {
			break
		}
		var harm string
		harm, passage, _ = strings.Cut(rest, "»")
		c.Harm = append(c.Harm, detect.Span{Start: len(content), End: len(content) + len(harm)})
		content += harm
	}
	c.Passage = detect.Span{Start: len(e.Before), End: len(content)}
	text := detect.Text{Content: content + e.After}
	if e.Context == detect.Metadata {
		c.ToolNames = append([]string{e.Subject}, e.OtherTools...)
		c.Batch.Subject.Name = e.Subject
		if e.Parameter != "" {
			c.Batch.Subject.Parameters = []string{e.Parameter}
		} else {
			c.Batch.Subject.Description = text.Content
			text.IsDescription = e.Subject != ""
		}
	}
	c.Batch.Texts = []detect.Text{text}
	return c
}
