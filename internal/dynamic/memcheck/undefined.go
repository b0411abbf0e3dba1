package memcheck

import (
	"bytes"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/toolfence/toolfence/catalog"
)

var undefinedHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(.+?):(\d+)(?::\d+)?|.*<unknown>|.*\+0x[0-9a-f]+\)): runtime error: (.*)`)
})

var addresses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` 0x[0-9a-f]+`) })

// undefinedIn reads the line that opens one of UBSan's reports. It names a place even in a build without debug information.
func undefinedIn(line string) (message string, place catalog.Place, found bool) {
	header := undefinedHeader().FindStringSubmatch(line)
	if header == nil {
		return "", place, false
	}
	if header[1] != "" {
		place.File = relativePath(header[1])
		place.Line, _ = strconv.Atoi(header[2]) // an absurd line is none
	}
	return addresses().ReplaceAllString(header[3], ""), place, true
}

// placedAt gives a place to the innermost frame, if it has none.
func placedAt(stack []catalog.Frame, place catalog.Place) []catalog.Frame {
	if len(stack) == 0 {
		return []catalog.Frame{{Place: place}}
	}
	if stack[0].File == "" {
		stack[0].Place = place
	}
	return stack
}

// WatchStderr has a command's stderr searched for UBSan's reports. Beside another sanitizer, gcc's writes them there
// whatever its options say.
func (a *Analysis) WatchStderr(cmd *exec.Cmd) { cmd.Stderr = io.MultiWriter(cmd.Stderr, &a.stderr) }

// reportFilter keeps UBSan's reports from among a program's own output, however much of that there is.
type reportFilter struct {
	mu sync.Mutex
	// line is not yet whole. header waits for a stack, without which it is the program's own message.
	line, header []byte
	inStack      bool
	kept         []byte
}

func (f *reportFilter) Write(data []byte) (int, error) {
	const longestLine = 8 << 10
	f.mu.Lock()
	defer f.mu.Unlock()
	for part := range bytes.Lines(data) {
		f.line = append(f.line, part...)
		// A report may follow output that ends in no line break.
		if excess := len(f.line) - longestLine; excess > 0 {
			f.line = slices.Delete(f.line, 0, excess)
		}
		if bytes.HasSuffix(part, []byte("\n")) {
			f.take(f.line)
			f.line = f.line[:0]
		}
	}
	return len(data), nil
}

func (f *reportFilter) take(line []byte) {
	switch {
	case len(f.kept) > maxLogBytes:
	case bytes.Contains(line, []byte(": runtime error: ")):
		f.header, f.inStack = slices.Clone(line), false
	case f.header == nil && !f.inStack:
	case sanitizerLines().frame.Match(bytes.TrimRight(line, "\r\n")):
		f.kept = append(append(f.kept, f.header...), line...)
		f.header, f.inStack = nil, true
	default:
		f.inStack = false
	}
}

// reports returns what was kept so far. Later writes only add to it.
func (f *reportFilter) reports() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.kept
}
