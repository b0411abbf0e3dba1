package value

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// Object is anything on the heap: a record, a list, an instance, a class, a closure, a scope, or the arguments of a call.
type Object struct {
	// ID is greater for an object that was made later.
	ID        int
	Kind      Kind
	IsTainted bool
	// lastSearch is the last search that came by, and searchedDepth how deep it looked. They stand here to fill a gap.
	searchedDepth uint8
	lastSearch    int32
	// Site is where it was made.
	Site *ir.Node

	Fields *Fields
	// Order lists the fields as they were first set. Scopes, closures and classes have none.
	Order []string
	Items []Value
	// Rest is what it holds under keys that are not known, and Keys what those may be.
	Rest, Keys Value
	// Version counts its changes, so that a summary made before one is not used after it.
	Version int

	// Bases are a class's bases, an instance's class, or the modules whose names a module takes over.
	Bases Value
	// Outer is the scope around a scope, closure or class.
	Outer *Object
	// Code is the function of a closure or scope, or the body of a class.
	Code *ir.Function
	// Owner is the class that a method was defined in.
	Owner *Object
	// Wrapped is the function that a closure stands in for.
	Wrapped Value
	// Receiver is what a library's method was called on.
	Receiver *Option
	// Specimen is a class's instance for when the real one is not known.
	Specimen Value
	// Validators are the methods that check the fields of a class, by field.
	Validators map[string]Value

	joined *joinedContents
}

// Visit reports whether a numbered search has yet to look this deep into the object, and notes that it now does.
func (o *Object) Visit(search int32, depth int) bool {
	if o.lastSearch == search && int(o.searchedDepth) >= depth {
		return false
	}
	o.lastSearch, o.searchedDepth = search, uint8(depth)
	return true
}

// MaxItems is how many items a list keeps in their places. Any more go into its Rest.
const MaxItems = 4096

// Heap makes the objects of one analysis.
type Heap struct{ lastID int }

// LastID returns the ID of the newest object.
func (h *Heap) LastID() int { return h.lastID }

// NewObject returns an empty object.
func (h *Heap) NewObject(kind Kind, site *ir.Node) *Object {
	h.lastID++
	return &Object{ID: h.lastID, Kind: kind, Site: site}
}

// NewRecord returns an empty record.
func (h *Heap) NewRecord(site *ir.Node) *Object { return h.NewObject(Record, site) }

// NewList returns a list, which may also serve as the arguments of a call.
func (h *Heap) NewList(site *ir.Node, items ...Value) *Object {
	list := h.NewObject(List, site)
	list.Items = slices.Grow(list.Items, min(len(items), MaxItems))
	for _, item := range items {
		list.Push(item)
	}
	list.Version = 0
	return list
}

// Option returns the option that refers to the object.
func (o *Object) Option() Option {
	if o.Kind == List || o.Kind == Record {
		return Option{Kind: o.Kind, Object: o} // an empty one may count as false
	}
	return Option{Kind: o.Kind, Object: o, Truth: Yes}
}

// Value returns the value that is the object and nothing else.
func (o *Object) Value() Value { return Value{o.Option()} }

// CarriesTaint reports whether the object, or a function's scope around it, holds a taint. The object may be nil.
func (o *Object) CarriesTaint() bool {
	for ; o != nil && o.Kind != Module; o = o.Outer {
		if o.IsTainted {
			return true
		}
	}
	return false
}

func (o *Object) noteChange(added Value) {
	o.Version++
	o.IsTainted = o.IsTainted || added.CarriesTaint()
}

// Set replaces a field.
func (o *Object) Set(name string, v Value) {
	if o.Fields == nil {
		o.Fields = NewFields()
	}
	if isNew := o.Fields.Put(name, v); isNew && o.Code == nil {
		o.Order = append(o.Order, name)
	}
	o.noteChange(v)
}

// Add widens a field, since other paths through the program may have left it as it was.
func (o *Object) Add(name string, v Value) {
	if joined := Widen(o.Fields.Get(name), v); len(joined) > len(o.Fields.Get(name)) {
		o.Set(name, joined)
	}
}

// AddRest stores a value under a key that is not known.
func (o *Object) AddRest(key, v Value) {
	o.Keys = Widen(o.Keys, key)
	if joined := Widen(o.Rest, v); len(joined) > len(o.Rest) {
		o.Rest = joined
		o.noteChange(Join(v, key))
	}
}

// Push appends an item.
func (o *Object) Push(v Value) {
	if len(o.Items) == MaxItems {
		o.AddRest(nil, v)
		return
	}
	o.Items = append(o.Items, v)
	o.noteChange(v)
}

// Contents returns each item or field, and then the rest. The caller must not change them.
func (o *Object) Contents() []Value {
	if len(o.Order) == 0 && o.Rest == nil {
		return slices.Clip(o.Items)
	}
	all := append(make([]Value, 0, len(o.Items)+len(o.Order)+1), o.Items...)
	for _, name := range o.Order {
		all = append(all, o.Fields.Get(name))
	}
	if o.Rest != nil {
		all = append(all, o.Rest)
	}
	return all
}

// joinedContents is the join of a list's contents, with what tells whether the list has changed since.
type joinedContents struct {
	value          Value
	version, items int
}

// Joined returns the join of the contents, and how many options it had to go through. A long list remembers it.
func (o *Object) Joined() (joined Value, work int) {
	const minRemembered = 4
	if known := o.joined; known != nil && known.version == o.Version && known.items == len(o.Items) {
		return known.value, 0
	}
	var all Union
	for _, held := range o.Contents() {
		all.Add(held)
		work += 1 + len(held)
	}
	if len(o.Items) >= minRemembered {
		o.joined = &joinedContents{value: all.Value(), version: o.Version, items: len(o.Items)}
	}
	return all.Value(), work
}

// HasSpread reports whether any item stands for many elements of an input.
func (o *Object) HasSpread() bool {
	return slices.ContainsFunc(o.Items, func(item Value) bool { return item[0].IsMarked(taint.Spread) })
}

// Argument returns the argument at a position, or else the one under the first of the keywords that is given.
func (o *Object) Argument(at int, keywords ...string) Value {
	if at >= 0 && at < len(o.Items) {
		return o.Items[at]
	}
	return o.Keyword(keywords...)
}

// Keyword returns the argument under the first of the keywords that is given, or nil.
func (o *Object) Keyword(keywords ...string) Value {
	for _, keyword := range keywords {
		if v := o.Fields.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

// From returns the same arguments without the first few.
func (o *Object) From(at int) *Object {
	rest := *o
	rest.Items = o.Items[min(at, len(o.Items)):]
	return &rest
}

// WithLast returns the same arguments and one more.
func (o *Object) WithLast(last Value) *Object {
	all := *o
	all.Items = append(slices.Clip(o.Items), last)
	return &all
}

// AsRecord returns the same arguments as a record of their keywords.
func (o *Object) AsRecord() *Object {
	keywords := *o
	keywords.Kind = Record
	return &keywords
}

// LastFunction returns the last argument that may be a function, or nil.
func (o *Object) LastFunction() Value {
	for _, arg := range slices.Backward(o.Contents()) {
		if functions := arg.Only(Function); functions != nil {
			return functions
		}
	}
	return nil
}

// Unwrapped returns the function whose name and signature a wrapper has taken on.
func (o *Option) Unwrapped() *Option {
	const maxWrappers = 12
	for range maxWrappers {
		inner := o.Object.Wrapped.First(Function)
		if inner == nil {
			break
		}
		o = inner
	}
	return o
}
