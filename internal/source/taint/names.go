package taint

import (
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var identifierName = lazy.Regexp(`(^|[_-])(?i:ids?|name|key|slug|title)$|[a-z](Ids?|ID|Name|Key|Slug|Title)$`)

// IsIdentifier reports whether an argument is named as what stands for a thing, and not as the way to it.
func (in *Input) IsIdentifier() bool {
	name := in.FieldName()
	is, isKnown := in.all.identifiers[name]
	if !isKnown {
		is = identifierName().MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "file")
		if in.all.identifiers == nil {
			in.all.identifiers = map[string]bool{}
		}
		in.all.identifiers[name] = is
	}
	return is
}

// NamesRecord tells an identifier that is no file's name either.
func (in *Input) NamesRecord() bool {
	return in.IsIdentifier() && !strings.HasSuffix(strings.ToLower(in.FieldName()), "name")
}
