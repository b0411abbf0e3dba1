package memcheck

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
)

type sanitizerPatterns struct {
	header, frame, source *regexp.Regexp
	// noise is what differs from run to run, such as addresses and threads.
	noise *regexp.Regexp
}

var sanitizerLines = sync.OnceValue(func() sanitizerPatterns {
	const place = `\([^()]*\+0x[0-9a-f]+\)|\(<unknown module>\)| /.*:\d+|\S+`
	const address = `(?: (?:on|at))?(?: unknown)?(?: address)?:? \(?(?:pc )?0x.*`
	return sanitizerPatterns{
		header: regexp.MustCompile(`ERROR: \w+Sanitizer: (.*)`),
		frame:  regexp.MustCompile(`^\s+#\d+ 0x[0-9a-f]+ +(?:in )?(.*?) ?(` + place + `)(?: \(BuildId: \w+\))?$`),
		source: regexp.MustCompile(`^(.*?):(\d+)(?::\d+)?$`),
		noise:  regexp.MustCompile(address + `| (?:by|in) thread.*| \[0x.*| allocated from:`),
	}
})

func parseSanitizer(log []byte) (found []catalog.MemoryError, fault string) {
	var current *catalog.MemoryError
	var title string
	// stated holds the place that each of UBSan's reports opens with.
	stated := map[int]catalog.Place{}
	begin := func(kind, message string) {
		found = append(found, catalog.MemoryError{Kind: kind, Message: sanitizerLines().noise.ReplaceAllString(message, "")})
		current = &found[len(found)-1]
		title = ""
	}
	for line := range strings.Lines(string(log)) {
		line = strings.TrimRight(line, "\r\n")
		header := sanitizerLines().header.FindStringSubmatch(line)
		undefined, place, isUndefined := undefinedIn(line)
		switch {
		case isUndefined:
			stated[len(found)] = place
			begin(undefinedBehaviour, undefined)
		case strings.HasPrefix(line, "Direct leak of"):
			begin(definiteLeak, line)
		case strings.HasPrefix(line, "Indirect leak of"):
			// What only a leaked block points to is mended with that block, unless they point to each other.
			current = nil
			if len(found) == len(stated) {
				begin(definiteLeak, line)
			}
		case header != nil && !strings.HasPrefix(header[1], "detected memory leaks"):
			begin(classifyHeader(header[1]))
		case strings.Contains(line, "fatal error"), strings.Contains(line, "CHECK failed"):
			fault = "the sanitizer failed: " + line
		case current == nil:
		case strings.HasPrefix(line, "READ of size"), strings.HasPrefix(line, "WRITE of size"), strings.Contains(line, " memory access."):
			noteAccess(current, line)
		case strings.HasSuffix(line, " here:"):
			title = sanitizerLines().noise.ReplaceAllString(line, "")
			current.Related = append(current.Related, catalog.Stack{Title: "It was " + title})
		case strings.HasPrefix(line, "SUMMARY"), strings.Contains(line, "is located in stack"):
			current = nil
		default:
			addFrame(current, line, title != "")
		}
	}
	for i, place := range stated {
		found[i].Stack = placedAt(found[i].Stack, place)
	}
	if len(found) == 0 && fault == "" {
		fault = startUpFault(log)
	}
	return found, fault
}

// startUpFault returns what a log without any error report says went wrong, or "".
func startUpFault(log []byte) string {
	first, _, _ := strings.Cut(strings.TrimSpace(string(log)), "\n")
	for _, sign := range []string{"ERROR", "failed", "runtime does not", "not supported"} {
		if strings.Contains(first, sign) {
			return "the sanitizer failed: " + first
		}
	}
	return ""
}

func classifyHeader(header string) (kind, message string) {
	signal, _, _ := strings.Cut(header, " ")
	switch {
	case signal == "ABRT", signal == "FPE", signal == "ILL":
		return crash, "The program was ended by SIG" + signal
	case strings.HasPrefix(header, "attempting"), strings.Contains(header, "mismatch"):
		return invalidFree, header
	}
	return invalidAccess, header
}

func noteAccess(e *catalog.MemoryError, line string) {
	if strings.Contains(line, "READ") {
		e.Kind = invalidRead
	} else if strings.Contains(line, "WRITE") {
		e.Kind = invalidWrite
	}
	if access, _, isSized := strings.Cut(line, " at "); isSized {
		e.Message += ": " + strings.ToLower(access)
	}
}

func addFrame(e *catalog.MemoryError, line string, isRelated bool) {
	match := sanitizerLines().frame.FindStringSubmatch(line)
	if match == nil {
		return
	}
	function, place := match[1], match[2]
	isSanitizers := strings.HasPrefix(function, "__interceptor") || strings.HasPrefix(function, "__asan")
	frame := catalog.Frame{Function: function, IsRuntime: isSanitizers || isRuntime(strings.Trim(place, "()"), place)}
	if source := sanitizerLines().source.FindStringSubmatch(place); source != nil {
		frame.File = relativePath(strings.TrimSpace(source[1]))
		frame.Line, _ = strconv.Atoi(source[2]) // an absurd line is none
	}
	if isRelated {
		last := &e.Related[len(e.Related)-1]
		last.Frames = append(last.Frames, frame)
	} else {
		e.Stack = append(e.Stack, frame)
	}
}
