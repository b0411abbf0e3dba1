package value

import "iter"

// Fields holds values by name. Most scopes and calls have only a few, for which a list is smaller and quicker than a map.
// Like a map, it may be read while it is nil, and is shared by the copies of its object.
type Fields struct {
	list []field
	// positions is made once the list is too long to search.
	positions map[string]int
	// room spares the usual list an allocation of its own.
	room [3]field
}

type field struct {
	name  string
	value Value
}

// NewFields returns an empty set of fields.
func NewFields() *Fields {
	f := &Fields{}
	f.list = f.room[:0]
	return f
}

// Get returns the value under a name, or nil.
func (f *Fields) Get(name string) Value {
	if found := f.find(name); found != nil {
		return found.value
	}
	return nil
}

// Put stores a value, and reports whether its name is new. Unlike Object.Set, it tells the object of no change.
func (f *Fields) Put(name string, v Value) (isNew bool) {
	const mostSearched = 12
	if found := f.find(name); found != nil {
		found.value = v
		return false
	}
	f.list = append(f.list, field{name: name, value: v})
	if len(f.list) > mostSearched {
		if f.positions == nil {
			f.positions = make(map[string]int, 2*mostSearched)
		}
		for at := len(f.positions); at < len(f.list); at++ {
			f.positions[f.list[at].name] = at
		}
	}
	return true
}

// All yields the fields as they were first stored.
func (f *Fields) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if f == nil {
			return
		}
		for at := range len(f.list) {
			if !yield(f.list[at].name, f.list[at].value) {
				return
			}
		}
	}
}

func (f *Fields) find(name string) *field {
	switch {
	case f == nil:
	case f.positions != nil:
		if at, exists := f.positions[name]; exists {
			return &f.list[at]
		}
	default:
		for at := range f.list {
			if f.list[at].name == name {
				return &f.list[at]
			}
		}
	}
	return nil
}
