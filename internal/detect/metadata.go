package detect

import (
	"cmp"
	"slices"
	"strings"
)

// MaxSpanBytes is how far a hit grows over the sentences that follow it.
const MaxSpanBytes = 1000

// judgeMetadata does not read again what was plainly harmless. Most of a catalog's strings are repeats: keys,
// type names, and parameters that many tools share.
func (d *Detector) judgeMetadata(text Text) (hits []Hit) {
	const mostRemembered = 1 << 16
	if !text.IsDescription && d.harmless[text.Content] {
		return nil
	}
	isHarmless := true
	d.reader.MayNameTool = false
	for s := range d.suspects(Metadata, text) {
		isHarmless = false
		for _, hit := range worstOfEachCheck(s.hits()) {
			hits = merge(hits, hit, text.Content)
		}
	}
	if isHarmless && !text.IsDescription && !d.reader.MayNameTool && len(d.harmless) < mostRemembered {
		d.harmless[text.Content] = true
	}
	return hits
}

// worstOfEachCheck sees to it that a sentence is reported once for each check, however many rules fire on it.
func worstOfEachCheck(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(
			strings.Compare(a.Check(), b.Check()),
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(b.Rule.Severity, a.Rule.Severity),
		)
	})
	return slices.CompactFunc(hits, func(a, b Hit) bool { return a.Check() == b.Check() })
}

// merge keeps one hit for each rule in a text, since that is what a finding's id stands for.
func merge(hits []Hit, next Hit, text string) []Hit {
	for i := range hits {
		earlier := &hits[i]
		overlaps := next.Start < earlier.End && earlier.Start < next.End
		switch {
		case overlaps && earlier.Check() == next.Check() && earlier.Severity >= next.Severity:
		case earlier.Rule != next.Rule:
			continue
		case earlier.Severity < next.Severity:
			next.Others = earlier.Others + 1
			*earlier = next
		case earlier.Severity == next.Severity && adjoins(*earlier, next, text):
			earlier.End = next.End
		default:
			earlier.Others++
		}
		return hits
	}
	return append(hits, next)
}

func adjoins(first, second Hit, text string) bool {
	if first.Encoding != second.Encoding || first.End > second.Start || second.End-first.Start > MaxSpanBytes {
		return false
	}
	return strings.TrimSpace(text[first.End:second.Start]) == ""
}
