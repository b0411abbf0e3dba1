package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// act does what a model's Acts names. It returns nil if that says nothing about the result.
func (f *Frame) act(model *models.Model, c *Call) value.Value {
	subject := f.Selected(model, c).OrAnything()
	groups := []func(models.Act, value.Value, *Call) value.Value{
		f.actOnText, f.actOnLocation, f.actOnCollection, f.actOnFunction, f.actOnProgram, f.actOnRegistry,
	}
	if result := f.actOnAddress(model, subject, c); result != nil {
		return result
	}
	for _, group := range groups {
		if result := group(model.Acts, subject, c); result != nil || f.isDead {
			return result
		}
	}
	return nil
}

func (f *Frame) actOnText(act models.Act, v value.Value, c *Call) value.Value {
	switch act {
	case models.DoesNothing:
		return value.Anything
	case models.Keeps:
		return v
	case models.Reads:
		if f.isSettingUp {
			return f.fileText(v, c.At)
		}
	case models.Parses:
		return f.parsed(v, c.At)
	case models.Guesses:
		f.Learn(ofWhole(v, hazard.Untested))
		return f.pieces(v, "tree").Marked(taint.Guessed | taint.SyntaxTree).OrAnything()
	case models.ParsesSQL:
		return f.pieces(v, "statements").Marked(taint.Guessed | taint.Statements).OrAnything()
	case models.Passes:
		return value.Join(v.Only(value.Tainted, value.Record), value.Anything)
	case models.MakesQuery:
		return v.Marked(taint.InSQL)
	case models.Derives:
		derived := f.pieces(v, models.LastOf(c.Name))
		return value.Join(derived, f.callUnknown(&Call{At: c.At, Receiver: f.pieces(v, "callback"), Args: c.Args}))
	case models.Decodes:
		return f.decode(v)
	case models.Serialises:
		return f.serialise(v, c)
	case models.EscapesURL:
		if kept := c.Args.Argument(1, "safe"); kept.IsOneConstant() && !strings.Contains(kept[0].Text, "/") {
			return v.Taints().Sanitised(hazard.Names["url-syntax"] | hazard.Names["quotes"] | hazard.Slash).OrAnything()
		}
	case models.ReadsNumber:
		return f.converted(v, c)
	case models.MustBeNumber:
		f.Learn(asGiven(v).RulesOut(hazard.ShellSyntax | hazard.SQLSyntax | hazard.CodeSyntax | hazard.Slash))
	case models.Formats:
		return f.percentFormat(c.At, v, c.Args.From(1).Value())
	case models.SplitsWords:
		return f.splitCommandLine(v, c.At)
	case models.Compiles:
		return compilePattern(v, c.Args.Argument(1, "flags"))
	case models.QuotesPattern:
		return quotePattern(v)
	case models.Matches:
		return f.patternMethod(models.LastOf(c.Name), v, c.Args.From(1), c.At)
	}
	return nil
}

func (f *Frame) actOnLocation(act models.Act, v value.Value, c *Call) value.Value {
	switch act {
	case models.JoinsPath:
		parts := c.Args.Items
		if strings.HasSuffix(c.Name, ".joinpath") {
			parts = append([]value.Value{c.Receiver}, parts...)
		}
		return f.joinPath(c.At, parts, false)
	case models.JoinsWithin:
		return f.joinPath(c.At, c.Args.Items, true).Marked(taint.Resolved)
	case models.Resolves:
		return f.resolvePath(v, c)
	case models.FollowsLinks:
		f.Learn(ofWhole(v, hazard.Link))
		return f.resolvePath(v, c).Sanitised(hazard.Link)
	case models.SeesLinks:
		f.Learn(ofWhole(v, hazard.Link))
		return value.Anything
	case models.LiesWithin:
		return value.Verdict(proves(v, contained), unlistedFolder(v, c.Args.Argument(0)))
	case models.MustLieWithin:
		f.Learn(proves(v, contained))
		f.throws++
		return value.Join(f.pieces(v, "relative"), value.Anything)
	case models.SharesStart:
		return f.parentFolder(v).Marked(taint.CommonStart)
	case models.Relates:
		return v.Marked(taint.Resolved | taint.Relative)
	case models.Climbs:
		return f.parentFolder(v)
	case models.ParsesURL:
		return f.parsedURL(v)
	case models.ResolvesURL:
		if base := c.Args.Argument(1); base != nil {
			v = joinURL(base, v)
		}
		return f.parsedURL(v)
	case models.MatchesGlob:
		return matchesGlob(v, c.Args.Argument(1))
	case models.NamesRange:
		return f.pieces(v, "range").Marked(taint.AddressRange).OrAnything()
	case models.JoinsURL:
		return joinURL(v, c.Args.Argument(1))
	}
	return nil
}

func (f *Frame) actOnCollection(act models.Act, v value.Value, c *Call) value.Value {
	switch act {
	case models.MakesList:
		return f.makeList(v, c)
	case models.MakesRecord:
		return f.makeRecord(c.Args)
	case models.MakesCell:
		return f.NewRecord(c.At).Value()
	case models.Assigns:
		if o := v.First(value.Record); o != nil {
			return f.MergeRecords(o.Object, c.Args.From(1).Items...)
		}
		return f.makeRecord(c.Args)
	case models.Keys:
		return f.listKeys(v, c.At)
	case models.Values:
		return f.ListValues(v, c.At)
	case models.Entries:
		return f.listEntries(v, c.At)
	case models.Zips:
		return f.zip(c.Args.Items, c.At)
	case models.Element:
		return value.Join(f.Elements(v), c.Args.Argument(1)).OrAnything()
	case models.Any, models.All:
		return f.testItems(v, c.At, act == models.All)
	case models.Maps:
		return f.callbackMethod(models.LastOf(c.Name), c.Args.Argument(1).OrAnything(), v, c.At)
	case models.HasKey:
		return f.contains(v, c.Args.Argument(1))
	}
	return nil
}

func (f *Frame) actOnFunction(act models.Act, v value.Value, c *Call) value.Value {
	switch act {
	case models.Calls:
		args := argumentsAfter(v, c.Args)
		if packed := c.Args.Fields.Get("args"); packed != nil {
			args = f.AsList(packed, c.At)
		}
		return f.callAndSurvive(v, c.with(args))
	case models.Binds:
		return partial(v, argumentsAfter(v, c.Args))
	case models.Wraps:
		if given := c.Receiver.LibraryArguments(); given != nil {
			for _, o := range v.Only(value.Function) {
				o.Object.Wrapped = given.Argument(0)
			}
		}
		return v
	case models.Listens:
		if event := c.Args.Argument(0).Literal(); event != "" {
			f.listeners[event] = value.Widen(f.listeners[event], c.Args.LastFunction())
		}
		return value.Join(f.callUnknown(c).Only(value.Unknown), c.Receiver.Only(value.External, value.Instance))
	case models.Emits:
		return f.CallBack(f.listeners[v.Literal()], c.At, c.Args.From(1).Items...).OrAnything()
	case models.Promises:
		results := f.NewList(c.At)
		settle := value.Value{{Kind: value.External, Text: "Promise.settle", Object: results}}
		f.CallBack(v.Only(value.Function), c.At, settle, value.Anything)
		return f.Elements(results.Value()).OrAnything()
	case models.Settles:
		if results := c.Receiver.LibraryArguments(); results != nil {
			results.Push(v.Under(f.facts))
		}
		return value.Anything
	}
	return nil
}

// argumentsAfter returns the arguments that follow the very one given, or all if it is not among those with a position.
func argumentsAfter(v value.Value, args *value.Object) *value.Object {
	at := slices.IndexFunc(args.Items, func(arg value.Value) bool { return len(arg) > 0 && &arg[0] == &v[0] })
	return args.From(at + 1)
}

func (f *Frame) actOnProgram(act models.Act, v value.Value, c *Call) value.Value {
	switch act {
	case models.Setting:
		if slices.Contains(homeVariables, v.Literal()) {
			return homeFolder
		}
		if fallback := c.Args.Argument(1, "default"); fallback != nil {
			return fallback.AsDefaults()
		}
		return value.Unset
	case models.Exits:
		return f.throw()
	case models.NamesType:
		return v.Where(func(o *value.Option) bool { return o.IsMarked(taint.SyntaxTree) })
	case models.Asserts:
		f.Assume(v)
		return value.None
	case models.TestsTruth:
		return asBoolean(v)
	case models.TestsType:
		if verdict := f.hasNodeType(v, c.Args.Argument(1)); verdict != nil {
			return verdict
		}
		return f.hasType(v, c.Args.Argument(1))
	case models.Gets:
		if method := f.requestMethod(v, c.Args.Argument(1), c.At); method != nil {
			return method
		}
		found := f.index(v, c.Args.Argument(1).OrAnything(), c.At)
		if fallback := c.Args.Argument(2); fallback != nil && (found.Has(value.Unknown) || found.Has(value.Nothing)) {
			return value.Join(found, fallback)
		}
		return found
	case models.Sets:
		for _, o := range v.Only(value.Record, value.Instance, value.Class, value.Function) {
			f.put(o.Object, c.Args.Argument(1).OrAnything(), c.Args.Argument(2).OrAnything())
		}
		return value.None
	case models.Super:
		return f.super()
	case models.Validates:
		return f.hooks.Schemas.Validate(f, c)
	}
	return nil
}
