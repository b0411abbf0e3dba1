package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// What a database or a service holds is not known. An identifier that it has found is most likely one that it gave out.

var (
	lookupName      = lazy.Regexp(`^_*(get|find|fetch|look_?[uU]p|describe|retrieve|select|query|Get|Describe)($|[_A-Z])`)
	selectStatement = lazy.Regexp(`(?i)^\s*select\s`)
	// requestName matches a method of a service's client, which throws if there is no such record.
	requestName = lazy.Regexp(`^((get|fetch|describe|Get|Describe)[_A-Z]|retrieve)`)
)

// callWithLookup makes a call. If that looks a record up by the caller's identifier, a result that is there proves it known.
func (f *Frame) callWithLookup(name string, receiver value.Value, c *Call, call func() value.Value) value.Value {
	if !c.Args.IsTainted || receiver.IsTainted() || receiver.Is(value.Record) {
		return call()
	}
	keys := f.TaintsWithin(c.Args.Value(), 2).Where(func(o *value.Option) bool {
		in := o.Taint.Input
		return !o.Taint.Is(taint.Embedded|taint.IsPath) && !in.IsPiece && !o.Taint.RuledOut.Has(hazard.Unrecorded) && in.IsIdentifier()
	})
	// A client may name the method for the record, as in item(item_key).
	named := keys.Where(func(o *value.Option) bool {
		return o.Taint.Input.NamesRecord() && strings.HasPrefix(o.Taint.Input.FieldName(), name+"_")
	})
	isSelect := keys != nil && selectStatement().MatchString(c.Args.Argument(0).Literal())
	if keys == nil || named == nil && !isSelect && !lookupName().MatchString(name) {
		return call()
	}
	sinksReached := f.sinksReached
	result := call()
	isMadeOfInput := slices.ContainsFunc(result, func(o value.Option) bool { return o.Taint != nil && !o.Taint.Is(taint.Guessed) })
	if f.isDead || f.sinksReached > sinksReached || isMadeOfInput {
		return result
	}
	if isClient := receiver != nil && !receiver.Has(value.Instance) && !receiver.Has(value.Module); isClient {
		// The rows of a statement are often fetched later, from its cursor.
		if isSelect || requestName().MatchString(name) {
			named = keys.Where(func(o *value.Option) bool { return o.Taint.Input.NamesRecord() })
		}
		f.Learn(named.RulesOut(hazard.Unrecorded))
	}
	return ifFound(result, keys.RulesOut(hazard.Unrecorded))
}

// ifFound returns a lookup's result, with facts that hold unless it is missing.
func ifFound(result value.Value, facts *taint.Facts) value.Value {
	mayBeMissing := result.Has(value.Unknown) || result.Has(value.External) || result.Has(value.Nothing)
	if !mayBeMissing {
		return result
	}
	isFound := func(o *value.Option) bool { return o.Truth != value.No }
	missing := result.Where(func(o *value.Option) bool { return !isFound(o) })
	return value.Join(value.Join(result.Where(isFound).Under(facts), missing), value.None)
}

// underListedKey returns a value as it is stored under the caller's key. If a table has allowed that key, it is only a guess
// that a field which is read later is among those allowed.
func (f *Frame) underListedKey(key, v value.Value) value.Value {
	if o := key.First(value.Tainted); o != nil && v.IsTainted() && o.Taint.Under(f.facts).RuledOut == hazard.All {
		return v.Marked(taint.Guessed)
	}
	return v
}
