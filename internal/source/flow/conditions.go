package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

const allHazards = hazard.All

func (f *frame) not(v value) (result value) {
	for _, o := range v {
		for _, answer := range []truth{yes, no} {
			if o.truth != maybe && o.truth != answer {
				continue
			}
			opposite := booleanOf(answer == no)
			if opposite.facts, opposite.isDefault = o.facts, o.isDefault; o.kind == tainted && answer == no {
				opposite.facts = both(o.facts, guarding(o.taint.input, hazard.All))
			}
			result = join(result, value{opposite})
		}
	}
	return result
}

func decided(is bool, by ...*option) value {
	o := booleanOf(is)
	o.isDefault = slices.ContainsFunc(by, func(from *option) bool { return from.isDefault })
	return value{o}
}

// listed returns what holds once a value has proved to be one that the program chose, such as a constant.
func (f *frame) listed(v value, constant string) *facts {
	proved := v.proves(func(t *taint) hazard.Set {
		switch {
		case t.is(addressRange):
			return hazard.Addresses
		case t.is(hostname):
			return hazard.OtherHost
		case t.is(ancestor):
			return hazard.LeavingFolder
		}
		return hazard.All
	})
	if o := v.first(tainted); o != nil && constant != "" && f.entry != nil && o.taint.input == f.entry.nameInput {
		return both(proved, f.serving(constant))
	}
	return proved
}

// unlisted returns what holds for a value that is none of some constants.
func unlisted(v value, constants []string) *facts {
	return v.proves(func(t *taint) (ruledOut hazard.Set) {
		for _, constant := range constants {
			if ruledOut |= hazard.Unequal(constant); t.is(inPieces) || t.is(inWords) {
				ruledOut |= hazard.OfPiece(constant)
			}
			ruledOut |= onlyIf(t.is(addressRange), map[string]hazard.Set{"loopback": hazard.Loopback, "private": hazard.PrivateRange, "linkLocal": hazard.LinkLocal}[constant])
		}
		return ruledOut
	})
}

// A guard's special cases for Windows, for the root folder and for "allow everything" do not count against it.
var unusualSettings = []string{"/", `\`, "*", "win32", "nt", "Windows"}

func (f *frame) equal(left, right value) value {
	if right.has(tainted) && !left.has(tainted) || left.isOneConstant() && !right.isOneConstant() {
		left, right = right, left
	}
	if right.literal() == callMethod && f.isSettingUp {
		f.registerRawDispatcher()
	}
	if left.has(tainted) && !right.has(nothing) && !right.has(boolean) {
		return f.equalInput(left, right)
	}
	return left.each(func(o *option) value {
		switch other := &right.orAnything()[0]; {
		case !right.isOneConstant():
		case o.isConstant():
			return decided(o.kind == other.kind && o.text == other.text, o, other)
		case other.kind == text && slices.Contains(unusualSettings, other.text):
			return decided(false).asDefaults()
		case other.kind == nothing && o.kind == tainted:
			return verdict(guarding(o.taint.input, hazard.All), nil)
		case other.kind == nothing && o.kind != unknown && o.kind != external:
			return decided(false, other)
		}
		return verdict(nil, nil)
	})
}

func (f *frame) equalInput(left, right value) value {
	if !right.has(tainted) {
		return verdict(f.listed(left, right.literal()), unlisted(left, right.literals()))
	}
	// As in basename(x) == x: each is as safe as the other.
	shared := func(from, to value) *facts { return to.rulesOut(from.first(tainted).taint.ruledOut) }
	return verdict(both(shared(left, right), shared(right, left)), nil)
}

// contains tests for an element of a collection, or for a part of a string.
func (f *frame) contains(holder, sought value) value {
	if holder.has(tainted) {
		if sought.has(tainted) {
			return verdict(nil, nil)
		}
		var absent hazard.Set
		for _, part := range sought.literals() {
			absent |= hazard.Refused(func(sample string) bool { return strings.Contains(sample, part) })
		}
		return verdict(holder.proves(func(t *taint) hazard.Set { return onlyIf(t.is(ancestor), hazard.LeavingFolder) }), holder.rulesOut(absent))
	}
	members := f.membersOf(holder)
	if sought.has(tainted) {
		constants := f.textsOf(members)
		for _, characters := range holder.literals() {
			constants = append(constants, strings.Split(characters[:min(len(characters), 128)], "")...)
		}
		var only string
		if members.isOneConstant() {
			only = members.literal()
		}
		return verdict(f.listed(sought, only), unlisted(sought, constants))
	}
	if sought.isOneConstant() && len(holder) == 1 && holder[0].kind == list && holder[0].object.version == 0 && len(members.literals()) == len(members) && len(members) < maxOfKind {
		return decided(slices.Contains(members.literals(), sought[0].text), &sought[0])
	}
	return verdict(nil, nil)
}

func onlyIf(condition bool, hazards hazard.Set) hazard.Set {
	if condition {
		return hazards
	}
	return 0
}

// membersOf returns what "in" looks among.
func (f *frame) membersOf(holder value) value {
	if holder.has(external) {
		return holder
	}
	return f.elements(holder.only(list, record))
}

// textsOf returns constants, also those that a library has wrapped, as in ip_network("10.0.0.0/8").
func (f *frame) textsOf(v value) []string {
	texts := v.literals()
	for _, o := range v {
		if o.kind == external && o.object != nil {
			texts = append(texts, o.object.argument(0).literals()...)
		}
	}
	return texts
}

func (f *frame) startsWith(v, prefixes value) value {
	if prefixes.has(list) {
		prefixes = f.elements(prefixes)
	}
	if !v.has(tainted) || prefixes.has(tainted) {
		return verdict(nil, nil)
	}
	ifSo, ifNot := hazard.AtStart, hazard.Set(0)
	for _, o := range prefixes {
		prefix := o.text
		if o.kind != text {
			prefix = hole
		}
		if !strings.Contains(prefix, "//") && !strings.HasPrefix(prefix, "/") && !strings.HasPrefix(prefix, hole) {
			ifSo &^= hazard.OtherHost
		}
		if ifSo &= hazard.After(prefix); strings.HasPrefix(prefix, "-") {
			ifSo &^= hazard.LeadingDash
		} else if prefix == "/" {
			ifSo &^= hazard.Absolute
		}
		if o.isConstant() {
			ifNot |= hazard.Refused(func(sample string) bool { return strings.HasPrefix(sample, prefix) })
		}
	}
	isClimbing := strings.HasPrefix(append(prefixes.only(text), option{})[0].text, "..")
	contained := hazard.DistantFolder
	if slices.ContainsFunc(prefixes, func(o option) bool { return o.kind == text && strings.HasSuffix(o.text, "/") }) {
		contained |= hazard.LeavingFolder
	}
	return verdict(v.proves(func(t *taint) hazard.Set {
		return ifSo | onlyIf(t.is(resolved) && !t.is(relative) && !isClimbing && prefixes.literal() != "/", contained)
	}), v.proves(func(t *taint) hazard.Set {
		return ifNot | onlyIf(isClimbing && t.is(resolved), hazard.DotDot) | onlyIf(isClimbing && t.is(relative), hazard.LeavingFolder)
	}))
}

func (f *frame) endsWith(v, suffix value) value {
	return verdict(v.proves(func(t *taint) hazard.Set { return onlyIf(t.is(hostname) && !suffix.has(tainted), hazard.OtherHost) }), nil)
}

// compiled returns the expression that a literal or a string stands for, and its flags.
func (e *engine) compiled(o *option) (*hazard.Pattern, string) {
	source, flags := o.text, ""
	if end := strings.LastIndexByte(source, '/'); o.kind == pattern {
		source, flags = source[1:end], source[end+1:]
	} else if !o.isConstant() || o.kind != text {
		return nil, ""
	}
	key := source + "/" + flags
	if _, ok := e.patterns[key]; !ok {
		e.steps -= len(source)
		e.patterns[key] = hazard.Compile(source, strings.Contains(flags, "i"))
	}
	return e.patterns[key], flags
}

// matches tests a value against any of some expressions. A match is made of pieces of the value.
func (f *frame) matches(expressions, v value, fromStart, toEnd bool) value {
	if !v.has(tainted) {
		return anything
	}
	ifSo, ifNot := hazard.All, hazard.Set(0)
	for i := range expressions.orAnything() {
		p, flags := f.compiled(&expressions.orAnything()[i])
		if ifSo, ifNot = ifSo&p.Matched(fromStart, toEnd), ifNot|p.Unmatched(fromStart); strings.Contains(flags, "m") {
			ifSo = 0
		}
	}
	match := f.pieces(v, "match").changed(func(o *option) { o.truth, o.facts = yes, v.rulesOut(ifSo) }).retaint(func(t *taint) { t.ruledOut |= ifSo })
	if p, _ := f.compiled(&expressions.orAnything()[0]); p != nil {
		match = match.retaint(func(t *taint) { t.ruledOut |= p.Matched(true, true) &^ hazard.AtStart })
	}
	return append(match, option{kind: nothing, truth: no, facts: v.rulesOut(ifNot)})
}

// patternMethod takes the subject first among the arguments, or second after a replacement.
func (f *frame) patternMethod(name string, expression value, args *object, at *ir.Node) value {
	switch subject := args.argument(0, "string"); name {
	case "test":
		return f.not(f.not(f.matches(expression, subject, false, false)))
	case "exec", "search", "findall", "finditer":
		return f.matches(expression, subject, false, false)
	case "match":
		return f.matches(expression, subject, true, false)
	case "fullmatch":
		return f.matches(expression, subject, true, true)
	case "sub":
		return f.replace(args.argument(1, "string").orAnything(), expression, args.argument(0, "repl"), true, true, at)
	case "split":
		return subject.only(tainted).marked(inWords).orAnything()
	}
	return nil
}
