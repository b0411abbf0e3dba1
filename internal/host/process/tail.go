package process

import (
	"bytes"
	"sync"
)

const tailBytes = 16 << 10

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	if len(t.kept) > 2*tailBytes {
		end := t.kept[len(t.kept)-tailBytes:]
		// Half a word could be half a credential, which no mask would recognise.
		t.kept = append(t.kept[:0], end[bytes.IndexAny(end, " \n")+1:]...)
	}
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
