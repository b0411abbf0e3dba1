package schema

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// A value of one of these types or formats carries no attack.
var (
	harmlessTypes   = []string{"integer", "number", "boolean", "null"}
	harmlessFormats = []string{"uuid", "date", "date-time", "time", "duration"}
)

// ruledOut returns what a value of the shape cannot hold.
func (s *Shape) ruledOut(f *interp.Frame) (hazards hazard.Set) {
	switch {
	case slices.Contains(harmlessTypes, s.Keywords.Get("type").Value()),
		slices.Contains(harmlessFormats, s.Keywords.Get("format").Value()),
		s.Keywords.Get("enum", "const") != nil:
		return hazard.All
	case s.choices != nil:
		hazards = hazard.All
		for _, choice := range s.choices {
			hazards &= choice.ruledOut(f)
		}
	case s.items != nil:
		hazards = s.items.ruledOut(f)
	}
	if expression := s.Keywords.Get("pattern"); expression != nil {
		pattern, _ := f.Compiled(&value.Option{Kind: value.Text, Text: expression.Text})
		hazards |= pattern.Matched(hazard.Anywhere)
	}
	return hazards
}

// Enforce goes on only with input that has the shape.
func (s *Shape) Enforce(f *interp.Frame, v value.Value, at *ir.Node) { f.Learn(s.Proves(f, v, at)) }

// Proves returns what is known where a value has the shape.
func (s *Shape) Proves(f *interp.Frame, v value.Value, at *ir.Node) *taint.Facts {
	f.Spend(1)
	if !v.CarriesTaint() || f.IsExhausted() {
		return nil
	}
	return f.FactsAfter(v.RulesOut(s.ruledOut(f)), func() {
		for _, predicate := range s.predicates {
			f.Assume(f.CallBack(predicate.Value(), at, v))
		}
		for _, validator := range s.validators {
			replaced := f.CallBack(validator.Value(), at, v, value.Anything).Taints()
			if replaced != nil && s.Properties == nil {
				f.Learn(v.RulesOut(ruledOutForAll(replaced) &^ hazard.AtStart))
			}
		}
		for _, p := range s.Properties {
			p.Enforce(f, f.Member(v, p.Name, at), at)
		}
		if s.items != nil {
			s.items.Enforce(f, f.Elements(v), at)
		}
	})
}

func ruledOutForAll(taints value.Value) hazard.Set {
	hazards := hazard.All
	for _, o := range taints {
		hazards &= o.Taint.RuledOut
	}
	return hazards
}
