package memcheck

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/toolfence/toolfence/catalog"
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
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), "report.") {
			continue
		}
		log := readUpTo(root, entry.Name(), left+1)
		left -= len(log)
		if left < 0 {
			out.Fault = "it wrote more than 32 MiB of reports"
		}
		found, fault := a.parse(log)
		out.Errors = append(out.Errors, found...)
		out.Fault = cmp.Or(out.Fault, fault)
		out.Logs[a.logName(len(out.Logs)+1)] = log
	}
	for i, e := range out.Errors {
		out.Errors[i].During = a.during[identity(e)]
	}
	if a.options.Analyzer == valgrind && len(out.Logs) == 0 {
		out.Fault = "Valgrind wrote no report"
	}
	return out
}

func (a *Analysis) parse(log []byte) (found []catalog.MemoryError, fault string) {
	if a.options.UsesSanitizer() {
		return parseSanitizer(log)
	}
	return parseValgrind(log)
}

func (a *Analysis) logName(number int) string {
	if a.options.UsesSanitizer() {
		return fmt.Sprintf("sanitizer-%d.log", number)
	}
	return fmt.Sprintf("valgrind-%d.xml", number)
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

// Attribute puts the errors that have appeared since it was last called down to a call, which may be nil.
// Leaks are found only at the end, and belong to none.
func (a *Analysis) Attribute(call *catalog.ToolCall) {
	var size int64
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
