package discovery

import (
	"slices"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/value"
)

// usualName returns the name under default settings, or nil. It is not whole if a part of it is not known.
func usualName(name value.Value) (usual *value.Option, isWhole bool) {
	cost := func(o *value.Option) int { return 2*strings.Count(o.Text, hazard.Hole) + o.Facts.Settings() }
	for _, o := range name.Only(value.Text) {
		if strings.Trim(o.Text, hazard.Hole) != "" && (usual == nil || cost(&o) < cost(usual)) {
			usual = &o
		}
	}
	if usual == nil {
		return nil, false
	}
	// What stands before a name without a separator is a prefix, which is empty unless it is set.
	if rest := strings.TrimLeft(usual.Text, hazard.Hole); unicode.IsLower(rune(rest[0])) {
		usual.Text = rest
	}
	return usual, !strings.Contains(usual.Text, hazard.Hole)
}

// annotationsOf returns the annotations that hold whatever the conditions, and whether there may be others.
func (r *Registry) annotationsOf(f *interp.Frame, given value.Value) (listed *datum.Node, isUnsure bool) {
	holders := given.Where(func(o *value.Option) bool {
		isFromLibrary := o.Kind == value.External && o.Object != nil && o.Object.Order != nil && !r.reader.IsSchema(o)
		return o.Kind == value.Record || o.Kind == value.Instance || isFromLibrary
	})
	if holders == nil {
		return nil, given.Without(value.Nothing) != nil
	}
	mayBeOther := slices.ContainsFunc(given, func(o value.Option) bool { return o.Kind == value.Unknown || o.Kind == value.Nothing })
	listed = schema.PlaceAt(&datum.Node{Kind: datum.Map}, holders[0].Object.Site)
	var keys []string
	for _, o := range holders {
		keys = append(keys, o.Object.Order...)
		isUnsure = isUnsure || o.Object.Rest != nil
	}
	isSeen := map[string]bool{}
	for _, key := range keys {
		if isSeen[key] {
			continue
		}
		isSeen[key] = true
		v := holders.Each(func(o *value.Option) value.Value { return f.Settle(o.Object.Fields.Get(key)).OrAnything() })
		name := hintName(key)
		switch {
		case v.Is(value.Nothing):
		case v.Has(value.Text), !isHint(name) && len(holders) == 1 && !r.reader.IsSchema(&v[0]):
			listed.Set(name, r.reader.Data(f, v))
		case !mayBeOther && !slices.ContainsFunc(v, func(o value.Option) bool { return !o.IsConstant() || o.Text != v[0].Text }):
			listed.Set(name, r.reader.Data(f, v))
		default:
			isUnsure = true
		}
	}
	if listed.Children == nil && isUnsure {
		return nil, true
	}
	return listed, isUnsure
}

// hintName spells read_only_hint as the protocol does.
func hintName(key string) string {
	for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if strings.HasSuffix(key, "_hint") && strings.EqualFold(strings.ReplaceAll(key, "_", ""), hint) {
			return hint
		}
	}
	return key
}
