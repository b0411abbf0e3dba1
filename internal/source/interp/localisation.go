package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

var translators = []string{
	"t", "_", "__", "$t", "tr", "translate", "gettext", "ugettext", "gettext_lazy", "lazy_gettext", "pgettext", "localize", "formatMessage",
}

// translated gives a translation call its default text, where its result is not known.
func (f *Frame) translated(call *ir.Node, result value.Value) value.Value {
	name, _, _ := strings.Cut(call.Args[0].Text, ir.UniqueSuffix)
	if !f.isSettingUp || len(call.Args) < 2 || f.isDead || !slices.Contains(translators, strings.TrimRight(name, "0123456789")) {
		return result
	}
	isCall := func(n *ir.Node) bool { return n.Op == ir.Call || n.Op == ir.New }
	if result.Has(value.Text) || result.Has(value.Function) || result.Has(value.Record) {
		return result
	}
	args := f.Collect(call, slices.DeleteFunc(slices.Clone(call.Args[1:]), isCall))
	keys := []string{"default", "defaultValue", "defaultMessage", "fallback"}
	given := value.Join(args.Keyword(keys...), args.Argument(1).Only(value.Text))
	for _, options := range f.JoinAll(args.Items).Only(value.Record) {
		given = value.Join(given, options.Object.Keyword(keys...))
	}
	if first := args.Argument(0); given == nil && strings.Contains(first.Literal(), " ") {
		given = first // as with gettext, the key is the text
	}
	return given.AsDefaults().OrAnything()
}
