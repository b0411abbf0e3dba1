package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// decorate applies decorators for what they register. Callers get the function itself, as a wrapper may hide
// the way to it.
func (f *Frame) decorate(n *ir.Node) value.Value {
	defined := f.Eval(n.Args[0])
	subject, result := defined, defined
	method := defined.First(value.Function)
	if method != nil && method.Object.Owner != nil && f.language.DecoratesMethodsAfterClass {
		subject = method.Object.Value() // without its receiver
	}
	for _, written := range slices.Backward(n.Args[1:]) {
		decorator := f.Eval(written)
		f.noteValidator(decorator, defined)
		returned := f.CallBack(decorator, written, subject)
		if f.isSettingUp {
			f.hooks.Observer.Decorated(f, written, decorator, subject)
		}
		if f.isSettingUp && method != nil {
			keepMarks(method.Object, decorator, returned)
		}
		result = value.Join(result, returned.Only(value.Instance))
		// A handler is registered with the project's own wrappers around it, which may guard it.
		if wrapper := returned.Only(value.Function); decorator.Has(value.Function) && isWrapperOf(wrapper, subject) {
			wrapper[0].Object.Wrapped = subject
			subject = wrapper
		}
	}
	if len(result) == 1 && guardsItsSubject(subject, defined) {
		return subject
	}
	return result
}

// keepMarks gives a function the attributes that a decorator has put on its wrapper, since it stands for that.
func keepMarks(function *value.Object, decorator, returned value.Value) {
	if !decorator.Is(value.Function) {
		function.Set(markedByLibrary, value.True)
	}
	for _, wrapper := range returned.Only(value.Function) {
		for name, v := range wrapper.Object.Fields.All() {
			if function.Fields.Get(name) == nil {
				function.Set(name, v)
			}
		}
	}
}

// isWrapperOf reports whether a decorator has returned one function that is newer than its subject.
func isWrapperOf(returned, subject value.Value) bool {
	inner := subject.First(value.Function)
	return len(returned) == 1 && inner != nil && returned[0].Object.ID > inner.Object.ID
}

// noteValidator keeps a method that a library's decorator makes the validator of some fields.
func (f *Frame) noteValidator(decorator, method value.Value) {
	class, o := f.Scope, decorator.First(value.External)
	if o == nil || o.Object == nil || class.Kind != value.Class || !strings.HasSuffix(o.Text, "validator()") {
		return
	}
	if class.Validators == nil {
		class.Validators = map[string]value.Value{}
	}
	bound := method.Only(value.Function).Changed(func(m *value.Option) { m.Self = class })
	for _, field := range f.JoinAll(o.Object.Items).Literals() {
		class.Validators[field] = value.Join(class.Validators[field], bound)
	}
}
