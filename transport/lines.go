package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"unicode"

	"github.com/toolfence/toolfence/catalog"
)

const maxNoiseBytes = 1 << 20

var errTooMuchNoise = &catalog.LimitError{Limit: "1 MiB of other output on stdout"}

func withoutByteOrderMark(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// lineReader reads lines no longer than a reply may be.
type lineReader struct {
	source *bufio.Reader
	limit  int
}

func newLineReader(r io.Reader, limit int) lineReader {
	return lineReader{source: bufio.NewReader(r), limit: limit}
}

// next returns a line without its ending. The line is valid until the next call.
func (l lineReader) next() ([]byte, error) {
	var long []byte
	for {
		line, err := l.source.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || long != nil {
			long = append(long, line...)
			line = long
		}
		switch {
		case len(line) > l.limit:
			return nil, catalog.ErrReplyTooLarge
		case err == nil || errors.Is(err, io.EOF) && len(line) > 0:
			return bytes.TrimRight(withoutByteOrderMark(line), "\r\n"), nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

// stdoutFilter picks the messages out of a child's stdout.
type stdoutFilter struct {
	lines      lineReader
	monitor    *monitor
	noiseBytes int
	firstNoise atomic.Pointer[string]
}

func (f *stdoutFilter) next() ([]string, error) {
	line, err := f.lines.next()
	if err != nil {
		return nil, err
	}
	if !mayBeJSON(line) {
		return nil, f.skip(line)
	}
	messages, err := f.monitor.screen(line)
	isLogLine := err != nil && !isLimit(err) && !beginsAsReply(line)
	if isLogLine || errors.Is(err, errNotJSONRPC) {
		return nil, f.skip(line)
	}
	if err != nil {
		return nil, badReply(err)
	}
	for i := range messages {
		messages[i] += "\n"
	}
	return messages, nil
}

// mayBeJSON is true of any line of a message that is spread over several, but for a bare number or literal.
func mayBeJSON(line []byte) bool {
	line = bytes.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line = bytes.TrimLeft(line, "[ \t") // what follows tells a batch from a log's [INFO]
	return len(line) > 0 && bytes.ContainsAny(line[:1], `{}]",:`)
}

// beginsAsReply tells a broken reply, which ends the scan, from a log line that quotes a message.
func beginsAsReply(line []byte) bool {
	firstKey, _, _ := bytes.Cut(bytes.TrimLeft(line, `[{ "`), []byte(`"`))
	beginning := line[:min(len(line), 80)]
	isRequest := bytes.Contains(beginning, []byte(`"method"`))
	isEnvelope := bytes.HasPrefix(bytes.TrimLeft(line, "[ "), []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`))
	return isEnvelope && !isRequest && slices.Contains([]string{"jsonrpc", "id", "result", "error"}, string(firstKey))
}

func (f *stdoutFilter) skip(noise []byte) error {
	if text := string(bytes.TrimSpace(noise)); text != "" {
		f.firstNoise.CompareAndSwap(nil, &text)
	}
	f.noiseBytes += len(noise) + 1
	if f.noiseBytes > maxNoiseBytes {
		return errTooMuchNoise
	}
	return nil
}
