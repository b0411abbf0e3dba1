package taint

import (
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var identifierName = lazy.Regexp(`(^|[_-])(?i:ids?|name|key|slug|title)$|[a-z](Ids?|ID|Name|Key|Slug|Title)$`)

// IsIdentifier reports whether an argument is named as what stands for a thing, and not as the way to it.
func (in *Input) IsIdentifier() bool {
	name := in.FieldName()
	return identifierName().MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "file")
}

// NamesRecord tells an identifier that is no file's name either.
func (in *Input) NamesRecord() bool {
	return in.IsIdentifier() && !strings.HasSuffix(strings.ToLower(in.FieldName()), "name")
}
