package memcheck

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// The names of the logs, before the dot.
const (
	valgrindLog  = "valgrind"
	sanitizerLog = "sanitizer"
)

// Outcome is what an analyzer wrote.
type Outcome struct {
	Errors []catalog.MemoryError
	// Logs are its raw output, by name.
	Logs map[string][]byte
	// Fault says why the analysis is not whole, or is "".
	Fault string
}

// Read collects the reports of every process that has run.
func (a *Analysis) Read() Outcome {
	out := Outcome{Logs: map[string][]byte{}}
	// The program could write there too, so no link of its making is followed.
	root, err := os.OpenRoot(a.Folder)
	if err != nil {
		return Outcome{Fault: err.Error()}
	}
	defer func() { _ = root.Close() }()
	entries, _ := fs.ReadDir(root.FS(), ".") // no entries is judged below
	left := maxLogBytes
	take := func(writer string, log []byte) {
		left -= len(log)
		parse, name := parseSanitizer, "sanitizer-%d.log"
		if writer == valgrindLog {
			parse, name = parseValgrind, "valgrind-%d.xml"
		}
		found, fault := parse(log)
		out.Errors = append(out.Errors, found...)
		out.Fault = cmp.Or(out.Fault, fault)
		out.Logs[fmt.Sprintf(name, len(out.Logs)+1)] = log
	}
	takeAll := func(writer string) {
		for _, entry := range entries {
			if entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), writer+".") {
				take(writer, readUpTo(root, entry.Name(), left+1))
			}
		}
	}
	takeAll(valgrindLog)
	if a.options.Analyzer == valgrind && len(out.Logs) == 0 {
		out.Fault = "Valgrind wrote no report"
	}
	takeAll(sanitizerLog)
	if log := a.stderr.reports(); len(log) > 0 {
		take(sanitizerLog, log)
	}
	if left < 0 {
		out.Fault = "it wrote more than 32 MiB of reports"
	}
	for i, e := range out.Errors {
		out.Errors[i].During = a.during[identity(e)]
	}
	return out
}

func readUpTo(root *os.Root, name string, limit int) []byte {
	file, err := root.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	log, _ := io.ReadAll(io.LimitReader(file, int64(limit))) // a log that breaks off is judged by its parser
	return log
}

// stderrLag is allowed for a report on stderr to arrive after the reply that followed it on stdout.
const stderrLag = 5 * time.Millisecond

// Attribute puts the errors that have appeared since it was last called down to a call, which may be nil.
// Leaks are found only at the end, and belong to none.
func (a *Analysis) Attribute(call *catalog.ToolCall) {
	if a.hasUBSan {
		time.Sleep(stderrLag)
	}
	size := int64(len(a.stderr.reports()))
	entries, _ := os.ReadDir(a.Folder) // Read judges the lack of reports
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	if size == a.bytesSeen || size > maxLogBytes {
		return
	}
	a.bytesSeen = size
	for _, e := range a.Read().Errors {
		isLeak := e.Kind == definiteLeak || e.Kind == possibleLeak
		if _, isKnown := a.during[identity(e)]; !isKnown && !isLeak {
			a.during[identity(e)] = call
		}
	}
}

func identity(e catalog.MemoryError) string { return fmt.Sprint(e.Kind, e.Stack) }
