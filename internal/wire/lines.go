package wire

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

// MaxMessageBytes is the most that one line may hold.
const MaxMessageBytes = 128 << 20

// ErrTooLong reports a line past that limit.
var ErrTooLong = errors.New("a message is past the limit of 128 MiB")

// Reader reads lines. It keeps no memory from a long one.
type Reader struct{ source *bufio.Reader }

// NewReader returns a reader of r's lines.
func NewReader(r io.Reader) Reader { return Reader{source: bufio.NewReaderSize(r, 64<<10)} }

// Next returns a line with its ending, which it adds to a last line that has none. The line is valid until the next call.
func (r Reader) Next() ([]byte, error) {
	var long []byte
	for {
		line, err := r.source.ReadSlice('\n')
		if err == nil && long == nil {
			return line, nil
		}
		long = append(long, line...)
		switch {
		case len(long) > MaxMessageBytes:
			return nil, ErrTooLong
		case err == nil:
			return long, nil
		case errors.Is(err, io.EOF) && len(long) > 0:
			return append(long, '\n'), nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

// Writer writes whole lines for several goroutines.
type Writer struct {
	mu sync.Mutex
	to io.Writer
}

// NewWriter returns a writer to w.
func NewWriter(w io.Writer) *Writer { return &Writer{to: w} }

// Write writes a line that has its ending.
func (w *Writer) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(line)
}
