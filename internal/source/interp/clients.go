package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// optionsOwner is a library's object, or else a whole library.
type optionsOwner struct {
	object  *value.Object
	library string
}

func libraryOf(o *value.Option) string {
	library, _, _ := strings.Cut(o.Text, ".")
	return library
}

// assignOption remembers what a library or one of its objects is told after it was made, as in session.max_redirects = 0.
func (f *Frame) assignOption(o *value.Option, name string, v value.Value) {
	owner := optionsOwner{object: o.Object}
	if o.Object == nil {
		owner.library = libraryOf(o)
	}
	if f.assigned[owner] == nil {
		f.assigned[owner] = f.NewRecord(nil)
	}
	f.assigned[owner].Set(name, v)
}

// AssignedOptions returns what was assigned to the object that a method belongs to, and to its library. Either may be nil.
func (e *Engine) AssignedOptions(method *value.Option) (ofObject, ofLibrary *value.Object) {
	return e.assigned[optionsOwner{object: method.Object}], e.assigned[optionsOwner{library: libraryOf(method)}]
}

// redirectTarget returns the Location header of the answer to a request whose address was tested, and nil for any other
// header. Whoever chose that address also chooses where it redirects to.
func (f *Frame) redirectTarget(headers *value.Option, name string) value.Value {
	if headers.Object == nil || !strings.EqualFold(name, "location") || !strings.Contains(headers.Text, "().headers") {
		return nil
	}
	for _, url := range value.Join(headers.Object.Argument(0, "url"), headers.Object.Argument(1)).Taints() {
		t := url.Taint.Under(f.facts)
		if !t.RuledOut.Has(hazard.Loopback) || t.RuledOut.Has(hazard.OtherHost) {
			continue
		}
		entry := t.Input.Origin.Entry
		if f.redirects[entry] == nil {
			f.redirects[entry] = f.Inputs.New(&taint.Origin{Entry: entry, What: "a redirect's Location header", At: headers.Object.Site})
		}
		return value.OfInput(f.redirects[entry])
	}
	return nil
}

func (e *Engine) holdsRedirect(v value.Value) bool {
	return slices.ContainsFunc(v, func(o value.Option) bool {
		return o.Taint != nil && o.Taint.Input.Whole() == e.redirects[o.Taint.Input.Origin.Entry]
	})
}
