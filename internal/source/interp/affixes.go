package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) startsWith(v, prefixes value.Value) value.Value {
	if prefixes.Has(value.List) {
		prefixes = f.Elements(prefixes)
	}
	if !v.IsTainted() || prefixes.IsTainted() {
		return value.Verdict(nil, nil)
	}
	ifSo, ifNot := hazard.AtStart, hazard.Set(0)
	contained := hazard.DistantFolder
	for _, o := range prefixes {
		prefix := hazard.Hole
		if o.Kind == value.Text {
			prefix = o.Text
		}
		ifSo &= hazard.StartingWith(prefix)
		if o.IsConstant() {
			ifNot |= hazard.Refused(func(sample string) bool { return strings.HasPrefix(sample, prefix) })
		}
		if strings.HasSuffix(prefix, "/") {
			contained |= hazard.LeavingFolder
		}
	}
	first := prefixes.First(value.Text)
	isClimbing := first != nil && strings.HasPrefix(first.Text, "..")
	isFolder := !isClimbing && prefixes.Literal() != "/"

	ifTrue := v.Proves(func(t *taint.Taint) hazard.Set {
		if isFolder && t.Is(taint.Resolved) && !t.Is(taint.Relative) {
			return ifSo | contained
		}
		return ifSo
	})
	ifFalse := v.Proves(func(t *taint.Taint) hazard.Set {
		ruledOut := ifNot
		if isClimbing && t.Is(taint.Resolved) {
			ruledOut |= hazard.DotDot
		}
		if isClimbing && t.Is(taint.Relative) {
			ruledOut |= hazard.LeavingFolder
		}
		return ruledOut
	})
	return value.Verdict(ifTrue, ifFalse)
}

// endsWith knows that the end of a host's name fixes its domain.
func endsWith(v, suffix value.Value) value.Value {
	if suffix.IsTainted() {
		return value.Verdict(nil, nil)
	}
	return value.Verdict(v.RulesOutIfMarked(taint.Hostname, hazard.OtherHost), nil)
}
