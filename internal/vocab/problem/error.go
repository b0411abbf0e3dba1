package problem

import (
	"errors"
	"strings"
)

// Error is a failure together with what to do about it. A report shows the two apart.
type Error struct {
	Cause error
	// Remedy is a clause in lower case without a full stop, such as "check the path".
	Remedy string
}

// WithRemedy returns an error that reads "cause; remedy".
func WithRemedy(cause error, remedy string) error { return &Error{Cause: cause, Remedy: remedy} }

func (e *Error) Error() string { return e.Cause.Error() + "; " + e.Remedy }

func (e *Error) Unwrap() error { return e.Cause }

// Explain returns an error's cause, and its remedy as a sentence. An error without a remedy gets a general one.
func Explain(err error) (cause, remediation string) {
	withRemedy, ok := errors.AsType[*Error](err)
	if !ok {
		return err.Error(), "Correct that, and try again."
	}
	remedy := withRemedy.Remedy
	return withRemedy.Cause.Error(), strings.ToUpper(remedy[:1]) + remedy[1:] + "."
}
