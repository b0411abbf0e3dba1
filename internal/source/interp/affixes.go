package interp

import (
	"slices"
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
		return value.Verdict(v.RulesOutIfMarked(taint.Resolved, hazard.Untested), nil)
	}
	ifSo, ifNot := hazard.AtStart|hazard.ListedHost|hazard.OtherCommand, hazard.Set(0)
	ifResolved, ifUnresolved := hazard.DistantFolder|hazard.ForeignPath, hazard.ForeignPath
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
			ifResolved |= hazard.LeavingFolder
		}
		if !mayBeFolder(prefix) {
			ifUnresolved = 0
		}
	}
	first := prefixes.First(value.Text)
	isClimbing := first != nil && strings.HasPrefix(first.Text, "..")
	isFolder := !isClimbing && prefixes.Literal() != "/"

	ifTrue := proves(v, func(t *taint.Taint) hazard.Set {
		if isFolder && t.Is(taint.Resolved) && !t.Is(taint.Relative) {
			return ifSo | ifResolved
		}
		return ifSo | ifUnresolved
	})
	ifFalse := proves(v, func(t *taint.Taint) hazard.Set {
		ruledOut := ifNot
		if isClimbing && t.Is(taint.Resolved) {
			ruledOut |= hazard.DotDot
		}
		if isClimbing && t.Is(taint.Relative) {
			ruledOut |= hazard.Contained
		}
		return ruledOut
	})
	return value.Verdict(ifTrue, ifFalse)
}

// mayBeFolder tells a prefix that confines a path from one that asks what kind of path it is, as "/" and "~/" do.
func mayBeFolder(prefix string) bool {
	namesFolder := strings.Contains(prefix, "/") && strings.Trim(prefix, "./~") != "" && !strings.Contains(prefix, "://")
	return namesFolder || strings.Contains(prefix, hazard.Hole)
}

// endsWith knows that the end of a host's name fixes its domain, if that end starts with a dot.
func (f *Frame) endsWith(v, suffixes value.Value) value.Value {
	if suffixes.Has(value.List) {
		suffixes = f.Elements(suffixes)
	}
	if !v.IsTainted() || suffixes.IsTainted() {
		return value.Verdict(nil, nil)
	}
	ofHost, ofURL := hazard.ListedHost, hazard.Set(0)
	for _, o := range suffixes.Only(value.Text) {
		ofHost &= hazard.HostEndingWith(o.Text)
		ofURL |= hazard.Containing(o.Text)
	}
	return value.Verdict(proves(v, func(t *taint.Taint) hazard.Set {
		if t.Is(taint.Hostname) {
			return ofHost
		}
		return ofURL
	}), nil)
}

// matchesGlob judges wildcard patterns for a host by what follows their last wildcard.
func matchesGlob(v, patterns value.Value) value.Value {
	if patterns.IsTainted() {
		return value.Verdict(nil, nil)
	}
	ofHost := hazard.ListedHost
	for _, pattern := range patterns.Literals() {
		switch last := strings.LastIndexAny(pattern, "*?]"); {
		case last == len(pattern)-1:
			ofHost &= hazard.StartingWith(strings.TrimRight(pattern, "*")) &^ hazard.OtherHost
		case last >= 0:
			ofHost &= hazard.HostEndingWith(pattern[last+1:])
		}
	}
	hosts := v.Where(func(o *value.Option) bool { return o.IsMarked(taint.Hostname) })
	return value.Verdict(rulesOut(hosts, ofHost), nil)
}

// sliceEquals returns what holds where a slice of a resolved path equals a folder, which is a test of how the path starts.
func (f *Frame) sliceEquals(slice, folder value.Value) *taint.Facts {
	paths := slice.Where(func(o *value.Option) bool {
		return o.IsMarked(taint.Resolved) && o.Taint.Input.IsPiece && o.Taint.Input.Name == "slice"
	})
	if paths == nil || slices.ContainsFunc(folder.Literals(), func(text string) bool { return !mayBeFolder(text) }) {
		return nil
	}
	paths = paths.Retaint(func(t *taint.Taint) { t.Input = t.Input.Parent })
	return f.sideOf(f.startsWith(paths, folder), value.Yes).facts.OnlyGuards()
}
