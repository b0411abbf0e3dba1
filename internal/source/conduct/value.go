package conduct

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// hole stands in a text for a part that is known only at run time. It is a letter, so that such a text can still be parsed.
const hole = "ǂ"

const (
	maxTexts     = 32
	maxTextBytes = 256 << 10
	maxMarks     = 16
	maxItems     = 2048
)

// origin is the kind of place that data came from.
type origin uint8

const (
	privateData origin = iota // a private file, or what a program such as the keychain's prints
	environment               // all the variables
	keyVariable               // one variable that holds a credential
	localData                 // any other file, and facts about the machine
	download
	peer // what the other end of a socket sends
	decoded
	openShell // the streams of a shell that waits for commands
)

// What a mark stands for, where that has no name of its own.
const (
	allVariables  = "the whole environment"
	machineFacts  = "facts about the machine"
	localFile     = "a local file"
	commandOutput = "a command's output"
	dnsRecord     = "a DNS record"
)

// mark says where some of a value's data came from.
type mark struct {
	origin origin
	// what is a path, a variable's name, an address or an encoding.
	what   string
	secret *secretKind
	// isPart is set once a single setting has been picked from the data.
	isPart bool
	// isFixed is set on decoded data that is written in the code.
	isFixed bool
	// isConcealed is set on a download whose address was encoded, or which came in an archive with a password.
	isConcealed bool
	// isSaved is set once the data has been in a file.
	isSaved bool
	at      catalog.Place
	via     catalog.Step
}

// value is what is known of something that the code computes.
type value struct {
	// texts are those that it may be. There are none if nothing is known.
	texts  []string
	marks  []mark
	items  []*value
	fields map[string]*value
	// name is set on what comes from a library, as in "requests.Session().post".
	name string

	function *ir.Function
	scope    *scope
	// self is the receiver of a method, and class the class of an instance or the base of a class.
	self, class *value
	isClass     bool

	// file is the path or buffer that an open file writes to, and content what has been written to a path.
	file, content *value
	isArchive     bool
	// address is where a connection leads.
	address *value
}

func unknown() *value { return &value{} }

func text(s string) *value { return &value{texts: []string{s}} }

func list(items ...*value) *value { return &value{items: items} }

// carrying returns an unknown value with the data of others.
func carrying(values ...*value) *value { return &value{marks: marksOf(values...)} }

// text returns the best known of its texts.
func (v *value) text() string {
	if at := slices.IndexFunc(v.texts, isKnown); at >= 0 {
		return v.texts[at]
	}
	return v.choices()[0]
}

var onlyHole = []string{hole}

func (v *value) choices() []string {
	if len(v.texts) == 0 {
		return onlyHole
	}
	return v.texts
}

func isKnown(s string) bool { return strings.Trim(s, hole+" \n\t") != "" }

func isWhole(s string) bool { return s != "" && !strings.Contains(s, hole) }

func (v *value) field(names ...string) *value {
	for _, name := range names {
		if field := v.fields[name]; field != nil {
			return field
		}
	}
	return nil
}

func (v *value) set(name string, field *value) {
	if v.fields == nil {
		v.fields = map[string]*value{}
	}
	v.fields[name] = field
}

func (v *value) absorb(marks ...mark) *value {
	for _, m := range marks {
		isSame := func(other mark) bool {
			return other.origin == m.origin && other.what == m.what && other.isPart == m.isPart
		}
		switch {
		case slices.ContainsFunc(v.marks, isSame):
		case len(v.marks) < maxMarks/2, len(v.marks) < maxMarks && m.origin != localData && m.origin != keyVariable:
			v.marks = append(slices.Clip(v.marks), m) // lesser data leaves room, so that it cannot crowd a secret out
		}
	}
	return v
}

// marksOf returns the marks of values and of their parts.
func marksOf(values ...*value) []mark {
	const maxDepth = 5
	var all value
	left := 256
	var visit func(v *value, depth int)
	visit = func(v *value, depth int) {
		if v == nil || left == 0 || depth > maxDepth {
			return
		}
		left--
		all.absorb(v.marks...)
		for _, item := range v.items {
			visit(item, depth+1)
		}
		if v.class == nil && !v.isClass {
			for _, key := range v.keys() {
				visit(v.fields[key], depth+1)
			}
		}
	}
	for _, v := range values {
		visit(v, 0)
	}
	return all.marks
}

func (v *value) keys() []string {
	if len(v.fields) == 0 || len(v.fields) > maxItems/8 {
		return nil
	}
	return slices.Sorted(maps.Keys(v.fields))
}

func find(marks []mark, origins ...origin) (mark, bool) {
	for _, m := range marks {
		if slices.Contains(origins, m.origin) {
			return m, true
		}
	}
	return mark{}, false
}

// either returns a value that may be one or the other.
func either(a, b *value) *value { return eitherAt(a, b, 0) }

func eitherAt(a, b *value, depth int) *value {
	const maxDepth, maxPaired = 2, 8
	switch {
	case a == nil || a == b:
		return b
	case b == nil || b.isBlank():
		return a
	case a.isBlank():
		return b
	}
	if a.name == "" && a.function == nil && a.file == nil && a.address == nil && a.class == nil && len(b.texts) == 0 {
		a, b = b, a
	}
	joined := *a
	joined.absorb(b.marks...)
	joined.texts = slices.Clip(joined.texts)
	for _, s := range b.texts {
		if len(joined.texts) < maxTexts && !slices.Contains(joined.texts, s) {
			joined.texts = append(joined.texts, s)
		}
	}
	if depth == maxDepth {
		return &joined
	}
	if len(a.items) == len(b.items) && len(a.items) <= maxPaired {
		joined.items = nil
		for i := range a.items {
			joined.items = append(joined.items, eitherAt(a.items[i], b.items[i], depth+1))
		}
	} else if len(b.items) > len(a.items) {
		joined.items = b.items
	}
	if len(b.fields) > 0 && len(a.fields) <= maxTexts && len(b.fields) <= maxTexts {
		joined.fields = maps.Clone(a.fields)
		for key, field := range b.fields {
			joined.set(key, eitherAt(a.fields[key], field, depth+1))
		}
	}
	return &joined
}

func (v *value) isBlank() bool {
	return len(v.texts)+len(v.marks)+len(v.items)+len(v.fields) == 0 && v.name == "" &&
		v.function == nil && v.class == nil && v.file == nil && v.content == nil && v.address == nil
}

// element returns what a loop over a value sees.
func (v *value) element() *value {
	element := &value{marks: v.marks, texts: v.texts}
	for _, item := range v.items[:min(len(v.items), maxTexts)] {
		element = either(element, item)
	}
	return element
}

func concat(parts ...*value) *value {
	whole := &value{texts: []string{""}, marks: marksOf(parts...)}
	for _, part := range parts {
		var texts []string
		for _, end := range part.choices() {
			for _, start := range whole.texts {
				switch {
				case len(texts) == maxTexts || len(texts) > 0 && len(start)+len(end) > maxTextBytes/maxTexts:
				case len(start)+len(end) > maxTextBytes || end == hole && strings.HasSuffix(start, hole):
					texts = append(texts, start)
				default:
					texts = append(texts, start+end)
				}
			}
		}
		whole.texts = texts
	}
	return whole
}

func joined(parts []*value, separator string) *value {
	var all []*value
	for i, part := range parts {
		if i > 0 && separator != "" {
			all = append(all, text(separator))
		}
		all = append(all, part)
	}
	return concat(all...)
}

// mapped returns a value with each text changed.
func (v *value) mapped(change func(string) string) *value {
	changed := carrying(v)
	for _, s := range v.texts {
		changed.texts = append(changed.texts, change(s))
	}
	return changed
}

// flat returns the values that lists hold, and other values as they are.
func flat(values []*value) (all []*value) {
	for _, v := range values {
		if v.items != nil && len(v.items)+len(v.marks) == 0 || len(v.items) > 0 {
			all = append(all, v.items...)
		} else {
			all = append(all, v)
		}
	}
	return all[:min(len(all), maxItems)]
}

// asPart marks the data in a value as one setting of a file, or as more than that again.
func asPart(v *value, isPart bool) *value {
	if _, ok := find(v.marks, privateData, environment, localData); !ok {
		return v
	}
	changed := *v
	changed.marks = slices.Clone(v.marks)
	for i := range changed.marks {
		changed.marks[i].isPart = isPart
	}
	return &changed
}
