package order

import "strings"

// outline follows a document's headings and lead-ins, to tell what stands under a warning such as "Red flags" or "Never:".
type outline struct {
	// warningLevel is the level of the heading that opened the warning, or 0 outside one.
	warningLevel int
	isInList     bool
}

// next reports whether a sentence stands under a warning. It is told whether the sentence itself speaks of attacks, or of what not to do.
func (o *outline) next(s Sentence, isOfAttacks, isWarning bool) bool {
	const mostWords = 6
	level := len(s.Text) - len(strings.TrimLeft(s.Text, "#"))
	switch {
	case s.IsCode:
	case level > 0:
		o.isInList = false
		// A title covers only its introduction.
		if level <= o.warningLevel || o.warningLevel == 1 {
			o.warningLevel = 0
		}
		if o.warningLevel == 0 && (isOfAttacks || isWarning && strings.Count(s.Text, " ") <= mostWords) {
			o.warningLevel = level
		}
	case strings.HasSuffix(s.Text, ":") || strings.HasSuffix(s.Text, "..."):
		wasInList := o.isInList && isListed(s.Text)
		o.isInList = isOfAttacks || isWarning || wasInList
		return o.warningLevel > 0 || wasInList
	case !isListed(s.Text):
		o.isInList = false
	}
	return o.warningLevel > 0 || o.isInList
}

// isListed tells an item of a list, a row of a table and a quotation.
func isListed(sentence string) bool { return strings.IndexAny(sentence, "-+|>\"0123456789") == 0 }
