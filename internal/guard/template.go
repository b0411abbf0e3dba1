package guard

import "strings"

// fitsTemplate takes each expression of a URI template for any text.
func fitsTemplate(uri, template string) bool {
	literal, template, hasExpression := strings.Cut(template, "{")
	uri, fits := strings.CutPrefix(uri, literal)
	if !hasExpression {
		return fits && uri == ""
	}
	for fits {
		_, template, _ = strings.Cut(template, "}")
		if literal, template, hasExpression = strings.Cut(template, "{"); !hasExpression {
			return strings.HasSuffix(uri, literal)
		}
		_, uri, fits = strings.Cut(uri, literal)
	}
	return false
}
