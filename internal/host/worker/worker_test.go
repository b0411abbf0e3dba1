package worker

import (
	"errors"
	"runtime"
	"strconv"
	"testing"
)

func depth(n int) int {
	if n < 0 {
		return 0
	}
	return depth(n+1) + 1
}

var job = New("test", func(file string, text []byte) string {
	for file == "spin" {
		runtime.Gosched()
	}
	if file == "recurse" {
		return strconv.Itoa(depth(0))
	}
	return file + string(text)
})

func init() { job.ServeIfAsked() }

func TestAJobGoesOnAfterATextThatPassesALimit(t *testing.T) {
	for file, want := range map[string]error{"spin": ErrTooSlow, "recurse": ErrTooDeep} {
		if _, err := job.Run(file, nil); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", file, err, want)
		}
		for range 2 {
			if got, err := job.Run("a", []byte("b")); got != "ab" || err != nil {
				t.Errorf("after %s: got %q, %v", file, got, err)
			}
		}
	}
}
