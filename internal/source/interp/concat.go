package interp

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

var sqlPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		statement = `\b(select\s.*\bfrom\s|insert\s+into\s|update\s.*\sset\s|delete\s+from\s|` +
			`(create|drop|alter|truncate)\s+(or replace\s+)?(table|view|index|schema|database|user)\s)`
		clause     = `^\s*(select|describe|explain|pragma|show|use|where|and|order by|limit|match)\s`
		comparison = `\s(i?like|in) ['(]`
	)
	return regexp.MustCompile(`(?is)` + statement + `|` + clause + `|` + comparison)
})

// isSQL remembers its answers, since the pattern is slow and the same texts are built again and again.
func (e *Engine) isSQL(text string) bool {
	hash := maphash.String(e.seed, text)
	is, isKnown := e.queries[hash]
	if !isKnown {
		e.steps -= len(text) / 4
		is = sqlPattern().MatchString(text)
		e.queries[hash] = is
	}
	return is
}

// spellings returns each text that a part may be, and whether it is just that.
func spellings(part value.Value) (texts []*value.Option, isWhole bool) {
	isWhole = true
	for i := range part {
		o := &part[i]
		isEmptyDefault := o.Text == "" && o.IsDefault
		if o.Kind == value.Text && !isEmptyDefault || o.Kind == value.Number {
			texts = append(texts, o)
		}
		isWhole = isWhole && o.IsLiteral() && !o.IsDefault
	}
	return texts, isWhole && len(texts) > 0
}

// spellingOf returns what stands for a part in one variant of a string.
func spellingOf(part value.Value, texts []*value.Option, variant int) string {
	if len(texts) == 0 {
		return hazard.Hole
	}
	text := texts[min(variant, len(texts)-1)].Text
	if text == "" && part.IsTainted() {
		return hazard.Hole
	}
	return text
}

// concat builds a string. Each text that a part may be appears in one of the results, without trying every mix.
func (f *Frame) concat(at *ir.Node, parts ...value.Value) value.Value {
	// Once the program is set up, a text as long as this is a document, and one variant of it is enough.
	const maxVariedBytes = 512
	if len(parts) == 2 && parts[1].Literal() == "/" && parts[0].Is(value.External) && isWorkingFolder(parts[0]) {
		return value.TextAt("./", at)
	}
	texts := make([][]*value.Option, len(parts))
	variants := 1
	partsWithChoice := 0
	isWhole := true
	for i, part := range parts {
		own, isPartWhole := spellings(part)
		texts[i] = own
		variants = max(variants, len(own))
		isWhole = isWhole && isPartWhole
		if len(own) > 1 {
			partsWithChoice++
		}
	}
	starts := make([]int, len(parts))
	place := placeOfLongest(texts, at)
	var result value.Union
	for variant := range variants {
		length := 0
		for i, part := range parts {
			length += len(spellingOf(part, texts[i], variant))
		}
		if variant > 0 && length > maxVariedBytes && !f.isSettingUp {
			result.Add(value.Value{{Kind: value.Text, Text: hazard.Hole, IsPartial: true, At: place}})
			break
		}
		if length > value.MaxTextBytes {
			f.abandon(OutOfSteps)
		}
		if f.steps -= length/32 + len(parts)/8; f.IsExhausted() {
			return value.Anything
		}
		var built strings.Builder
		built.Grow(length)
		for i, part := range parts {
			if variant == 0 {
				starts[i] = built.Len()
			}
			built.WriteString(spellingOf(part, texts[i], variant))
		}
		text := value.TextAt(built.String(), place)
		text[0].IsPartial = !isWhole || partsWithChoice > 1
		if !isWhole && strings.Trim(built.String(), hazard.Hole) == "" {
			text[0].Truth = value.Maybe
		}
		result.Add(text)
	}
	return f.placeTaints(result.Value(), parts, starts, at)
}

// placeOfLongest places a text where most of it was written.
func placeOfLongest(texts [][]*value.Option, at *ir.Node) *ir.Node {
	longest := 0
	for _, own := range texts {
		if len(own) > 0 && own[0].At != nil && len(own[0].Text) > longest {
			longest = len(own[0].Text)
			at = own[0].At
		}
	}
	return at
}

// placeTaints adds each part's taints, with what their place in the text means for them.
func (f *Frame) placeTaints(texts value.Value, parts []value.Value, starts []int, at *ir.Node) value.Value {
	const maxSearchedBytes, maxPathParts = 4096, 16
	template, truth := texts[0].Text, texts[0].Truth
	isQuery := sync.OnceValue(func() bool { return f.isSQL(template[:min(len(template), maxSearchedBytes)]) })
	var result value.Union
	result.Add(texts)
	var quote byte
	for i, part := range parts {
		if i > 0 {
			quote = hazard.OpenQuote(quote, template[starts[i-1]:starts[i]])
		}
		before := template[:starts[i]]
		after := strings.TrimPrefix(template[starts[i]:], hazard.Hole)
		isInWorkingFolder := before == "./" || i >= 2 && before == hazard.Hole+"/" && isWorkingFolder(parts[i-2])
		if part.Has(value.Record) && part.Has(value.Text) {
			part = part.Without(value.Record) // an error that was returned in a text's place
		}
		placed := f.TaintsWithin(part, 2).Retaint(func(t *taint.Taint) {
			wasWhole := !t.Is(taint.Embedded)
			placeBetween(t, before, after, at)
			// A query or a command has blanks, and no use for the mark.
			if after != "" && len(parts) <= maxPathParts && !strings.ContainsAny(template, " \n") {
				placeBeforeName(t, endsWithOwnName(parts[i+1:], after))
			}
			switch {
			case quote != 0:
				placeInQuotes(t, quote, before)
			case strings.HasSuffix(before, "[") && (after == "" || after[0] == ']') && t.Quote == 0:
				t.Quote = '['
			case wasWhole && t.Quote == 0 && (isInWorkingFolder || isQuery() && awaitsStatement(before)):
				t.Marks &^= taint.Embedded
			}
			if isQuery() {
				t.Marks |= taint.InSQL
			}
		})
		f.steps -= len(placed) * (1 + len(before)/1024) / optionsPerStep
		result.Add(placed.Changed(func(o *value.Option) {
			o.Truth = truth
			o.Facts = nil
		}))
	}
	return result.Value()
}

var beforeStatement = lazy.Regexp(`(?i)(\bexplain( [\w=]+| \([^()]*\)){0,3}|\bprofile|\b(from|as)\s*\(|;)\s*$`)

// awaitsStatement reports whether what follows some SQL is a statement of its own, as after EXPLAIN.
func awaitsStatement(before string) bool {
	const lastBytes = 80
	return beforeStatement().MatchString(before[max(len(before)-lastBytes, 0):])
}

// placeInQuotes also undoes quoting for a shell, unless a substitution or a here-document may have started anew within the quotes.
func placeInQuotes(t *taint.Taint, quote byte, before string) {
	t.Quote = quote
	isShellQuoted := t.RuledOut.Has(hazard.ShellSyntax) && !t.RuledOut.Has(hazard.SQLSyntax)
	if isShellQuoted && !substr.HasAny(before, []string{"$(", "`", "<<"}) {
		t.RuledOut &^= hazard.ShellSyntax
		t.Marks |= taint.Requoted
	}
}

func placeBetween(t *taint.Taint, before, after string, at *ir.Node) {
	t.RuledOut |= hazard.After(before)
	t.Marks &^= listMarks | taint.Ancestor | taint.Hostname | taint.ParsedURL
	if before != "" {
		t.Marks &^= taint.Resolved | taint.Relative
		t.Marks |= taint.Embedded
		t.AddStep(at, "is built into a string")
	}
	if strings.HasPrefix(after, ".") {
		t.Marks |= taint.Suffixed
	}
	if strings.HasSuffix(before, "//") && !strings.HasPrefix(after, ".") {
		t.Marks |= taint.AsHost
	} else if strings.HasSuffix(before, "/") {
		t.Marks |= taint.InPath
	}
}

// To split at a quotation mark and join with one of these is to escape it.
var doubledQuotes = []string{`''`, `""`, "``", "]]"}

// JoinWith puts a separator between the elements of a list.
func (f *Frame) JoinWith(at *ir.Node, separator, elements value.Value) value.Value {
	var parts []value.Value
	list := f.AsList(elements, at)
	for i, item := range list.Contents() {
		f.steps -= 1 + len(item)/optionsPerStep
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item.Retaint(func(t *taint.Taint) {
			if t.Is(taint.InPieces|taint.InWords) && !slices.Contains(doubledQuotes, separator.Literal()) {
				t.RuledOut &^= hazard.In(separator.Literal())
			}
		}))
	}
	if list.Version > 0 {
		parts = append(parts, value.Value{{Kind: value.Text, IsPartial: true}}) // it may have had other items
	}
	return f.concat(at, append(parts, value.TextAt("", at))...)
}
