package problem

import (
	"errors"
	"testing"
)

func TestExplainIsNotMisledByPunctuation(t *testing.T) {
	cause := errors.New("cannot read a; b.txt")
	for err, want := range map[error]string{
		WithRemedy(cause, "check the path; or the folder"): "Check the path; or the folder.",
		cause: "Correct that, and try again.",
	} {
		if gotCause, got := Explain(err); gotCause != cause.Error() || got != want {
			t.Errorf("%v: got %q and %q", err, gotCause, got)
		}
	}
}
