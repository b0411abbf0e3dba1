package interp

import (
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// translate judges Python's str.translate as it would a replacement.
func (f *Frame) translate(v, table value.Value) value.Value {
	const stepsPerTrial = 20
	pairs, isRead := translationsIn(table)
	if !isRead {
		return v.Marked(taint.Guessed)
	}
	f.steps -= stepsPerTrial + len(pairs)
	rewrite := strings.NewReplacer(pairs...).Replace
	return v.Sanitised(hazard.Replaced(rewrite, v.First(value.Tainted).Taint.RuledOut)).Marked(escapesOf(rewrite))
}

// translationsIn returns each character of a table from str.maketrans, followed by what it becomes.
func translationsIn(table value.Value) (pairs []string, isRead bool) {
	const maxBytes = 256
	if !table.Is(value.External) || table[0].Text != "str.maketrans()" || table[0].Object == nil {
		return nil, false
	}
	args := table[0].Object.Items
	if len(args) == 1 && args[0].Is(value.Record) {
		return translationsInRecord(args[0][0].Object)
	}
	var texts [3][]rune
	for i, arg := range args {
		if i == len(texts) || !arg.IsOneConstant() || len(arg[0].Text) > maxBytes {
			return nil, false
		}
		texts[i] = []rune(arg[0].Text)
	}
	for _, deleted := range texts[2] {
		pairs = append(pairs, string(deleted), "")
	}
	for i := range min(len(texts[0]), len(texts[1])) {
		pairs = append(pairs, string(texts[0][i]), string(texts[1][i]))
	}
	return pairs, len(args) >= 2
}

func translationsInRecord(table *value.Object) (pairs []string, isRead bool) {
	for _, character := range table.Order {
		to := table.Fields.Get(character)
		if _, err := strconv.Atoi(character); err == nil || character == "" || !to.IsOneConstant() {
			return nil, false
		}
		pairs = append(pairs, character, to.Only(value.Text).Literal())
	}
	return pairs, table.Rest == nil
}
