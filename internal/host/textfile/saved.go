package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Saved is a file's text, and how it was saved.
type Saved struct {
	Raw, Text []byte
	encoding  encoding.Encoding
}

var markedEncodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// ReadSaved is Read for a file that is to be written again.
func ReadSaved(path string, limit int) (*Saved, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	saved := &Saved{encoding: encoding.Nop}
	var raw bytes.Buffer
	if saved.Text, err = ReadFrom(io.TeeReader(file, &raw), limit); err != nil {
		return nil, err
	}
	saved.Raw = raw.Bytes()
	for mark, marked := range markedEncodings {
		if bytes.HasPrefix(saved.Raw, []byte(mark)) {
			saved.encoding = marked
		}
	}
	return saved, nil
}

// Encode returns another text as this file would hold it. It fails if the file's own bytes would not survive that.
func (s *Saved) Encode(text []byte) ([]byte, error) {
	if same, err := s.encoding.NewEncoder().Bytes(s.Text); err != nil || !bytes.Equal(same, s.Raw) {
		return nil, errors.New("it has bytes that are not valid in its encoding")
	}
	return s.encoding.NewEncoder().Bytes(text)
}
