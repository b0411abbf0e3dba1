package memcheck

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

func (a *Analysis) sanitizerEnvironment() ([]string, error) {
	o := a.options
	// LeakSanitizer and AddressSanitizer each take one file, and each refuses the other's entries.
	var ofLeaks, ofAccesses string
	for _, file := range o.Suppressions {
		text, err := textfile.Read(file, maxLogBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot read the suppressions in %s: %w", file, textfile.Cause(err))
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line) + "\n"; strings.HasPrefix(line, "leak:") {
				ofLeaks += line
			} else {
				ofAccesses += line
			}
		}
	}
	// Where the reports go and how they look come last, so that no option can lose them.
	fixed := fmt.Sprintf("log_path=%q:color=never:symbolize=1:stack_trace_format=DEFAULT", filepath.Join(a.Folder, "report"))
	var env []string
	for variable, suppressed := range map[string]string{"LSAN_OPTIONS": ofLeaks, "ASAN_OPTIONS": ofAccesses} {
		file := filepath.Join(a.Folder, variable)
		if err := os.WriteFile(file, []byte(suppressed), 0o600); err != nil {
			return nil, err
		}
		defaults := fmt.Sprintf("suppressions=%q:print_suppressions=0:detect_leaks=%t:handle_abort=1:handle_sigill=1", file, o.Leaks != "off")
		env = append(env, variable+"="+strings.Join(append(append([]string{defaults}, o.Extra...), fixed), ":"))
	}
	return env, nil
}

var sanitizerLines = sync.OnceValue(func() (p struct{ header, frame, source, noise *regexp.Regexp }) {
	p.header = regexp.MustCompile(`ERROR: \w+Sanitizer: (.*)`)
	p.frame = regexp.MustCompile(`^\s+#\d+ 0x[0-9a-f]+ +(?:in )?(.*?) ?(\([^()]*\+0x[0-9a-f]+\)|\(<unknown module>\)| /.*:\d+|\S+)(?: \(BuildId: \w+\))?$`)
	p.source = regexp.MustCompile(`^(.*?):(\d+)(?::\d+)?$`)
	p.noise = regexp.MustCompile(`(?: (?:on|at))?(?: unknown)?(?: address)?:? \(?(?:pc )?0x.*| (?:by|in) thread.*| \[0x.*| allocated from:`)
	return p
})

func parseSanitizer(log []byte) (found []catalog.MemoryError, fault string) {
	var current *catalog.MemoryError
	var title string
	begin := func(kind, message string) {
		found = append(found, catalog.MemoryError{Kind: kind, Message: sanitizerLines().noise.ReplaceAllString(message, "")})
		current, title = &found[len(found)-1], ""
	}
	for line := range strings.Lines(string(log)) {
		line = strings.TrimRight(line, "\r\n")
		header := sanitizerLines().header.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "Direct leak of"):
			begin("definite-leak", line)
		case strings.HasPrefix(line, "Indirect leak of"):
			// What only a leaked block points to is mended with that block, unless they point to each other.
			if current = nil; len(found) == 0 {
				begin("definite-leak", line)
			}
		case header != nil && !strings.HasPrefix(header[1], "detected memory leaks"):
			if signal, _, _ := strings.Cut(header[1], " "); signal == "ABRT" || signal == "FPE" || signal == "ILL" {
				begin("crash", "The program was ended by SIG"+signal)
			} else {
				begin(kindOfHeader(header[1]), header[1])
			}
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
	if first, _, _ := strings.Cut(strings.TrimSpace(string(log)), "\n"); len(found) == 0 && fault == "" && (strings.Contains(first, "ERROR") || strings.Contains(first, "failed") || strings.Contains(first, "runtime does not")) {
		fault = "the sanitizer failed: " + first
	}
	return found, fault
}

func kindOfHeader(header string) string {
	if strings.HasPrefix(header, "attempting") || strings.Contains(header, "mismatch") {
		return "invalid-free"
	}
	return "invalid-access"
}

func noteAccess(e *catalog.MemoryError, line string) {
	if strings.Contains(line, "READ") {
		e.Kind = "invalid-read"
	} else if strings.Contains(line, "WRITE") {
		e.Kind = "invalid-write"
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
	frame := catalog.Frame{Function: match[1], IsRuntime: isRuntime(strings.Trim(match[2], "()"), match[2]) || strings.HasPrefix(match[1], "__interceptor") || strings.HasPrefix(match[1], "__asan")}
	if source := sanitizerLines().source.FindStringSubmatch(match[2]); source != nil {
		frame.File = nearby(strings.TrimSpace(source[1]))
		frame.Line, _ = strconv.Atoi(source[2]) // an absurd line is none
	}
	if isRelated {
		last := &e.Related[len(e.Related)-1]
		last.Frames = append(last.Frames, frame)
	} else {
		e.Stack = append(e.Stack, frame)
	}
}
