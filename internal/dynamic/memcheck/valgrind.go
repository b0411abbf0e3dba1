package memcheck

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

var valgrindLeakKinds = map[string]string{leaksPossible: "definite,possible", leaksDefinite: "definite", leaksOff: "none"}

func (a *Analysis) valgrindCommand() []string {
	o := a.options
	// Options from files and the environment could silence it, and %n keeps the reports of several starts apart.
	args := []string{
		valgrind, "--command-line-only=yes", "--quiet", "--vgdb=no",
		"--xml=yes", "--xml-file=" + filepath.Join(strings.ReplaceAll(a.Folder, "%", "%%"), valgrindLog+".%p.%n"),
		"--child-silent-after-fork=yes", "--leak-check=full", "--num-callers=24",
	}
	kinds := valgrindLeakKinds[o.Leaks]
	args = append(args, "--show-leak-kinds="+kinds, "--errors-for-leak-kinds="+kinds)
	if o.TrackOrigins {
		args = append(args, "--track-origins=yes")
	}
	for _, file := range o.Suppressions {
		args = append(args, "--suppressions="+file)
	}
	return append(args, o.Extra...)
}

type valgrindStack struct {
	Frames []struct {
		Object   string `xml:"obj"`
		Function string `xml:"fn"`
		Folder   string `xml:"dir"`
		File     string `xml:"file"`
		Line     int    `xml:"line"`
	} `xml:"frame"`
}

type valgrindError struct {
	Kind     string          `xml:"kind"`
	What     string          `xml:"what"`
	LongWhat string          `xml:"xwhat>text"`
	Signal   string          `xml:"signame"`
	Notes    []string        `xml:"auxwhat"`
	Stacks   []valgrindStack `xml:"stack"`
}

var valgrindKinds = map[string]string{
	"InvalidRead":         invalidRead,
	"InvalidWrite":        invalidWrite,
	"InvalidFree":         invalidFree,
	"MismatchedFree":      invalidFree,
	"UninitValue":         uninitialisedValue,
	"UninitCondition":     uninitialisedValue,
	"Leak_DefinitelyLost": definiteLeak,
	"Leak_IndirectlyLost": definiteLeak,
	"Leak_PossiblyLost":   possibleLeak,
	"Leak_StillReachable": possibleLeak,
}

// parseValgrind reads element by element, so that a report that breaks off still gives what it has.
func parseValgrind(log []byte) (found []catalog.MemoryError, fault string) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(log, nil)))
	decoder.Strict = false
	for {
		token, err := decoder.Token()
		if err != nil {
			return found, "Valgrind's report breaks off, so the program was not followed to its end"
		}
		switch element := token.(type) {
		case xml.EndElement:
			if element.Name.Local == "valgrindoutput" && bytes.Contains(log, []byte("<state>FINISHED</state>")) {
				return found, ""
			}
		case xml.StartElement:
			var e valgrindError
			isError := element.Name.Local == "error" || element.Name.Local == "fatal_signal"
			if isError && decoder.DecodeElement(&e, &element) == nil && e.isNews(found) {
				found = append(found, e.normalised())
			}
		}
	}
}

// isNews is false for a crash that follows the invalid access that caused it, and for a signal from outside.
func (e valgrindError) isNews(earlier []catalog.MemoryError) bool {
	if e.Signal == "" {
		return true
	}
	if len(earlier) > 0 {
		switch earlier[len(earlier)-1].Kind {
		case invalidAccess, invalidRead, invalidWrite, invalidFree:
			return false
		}
	}
	return slices.Contains([]string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGABRT", "SIGFPE"}, e.Signal)
}

func (e valgrindError) normalised() catalog.MemoryError {
	message, _, _ := strings.Cut(cmp.Or(e.What, e.LongWhat, "The program was ended by "+e.Signal), " in loss record")
	out := catalog.MemoryError{Kind: cmp.Or(valgrindKinds[e.Kind], invalidAccess), Message: message}
	if slices.Contains([]string{"SIGABRT", "SIGFPE", "SIGILL"}, e.Signal) {
		out.Kind = crash
	}
	if e.Kind == "SyscallParam" && strings.Contains(message, "uninitialised") {
		out.Kind = uninitialisedValue
	}
	for i, stack := range e.Stacks {
		var frames []catalog.Frame
		for _, f := range stack.Frames {
			file := relativePath(filepath.Join(f.Folder, f.File))
			frames = append(frames, catalog.Frame{
				Place:     catalog.Place{File: file, Line: f.Line},
				Function:  f.Function,
				IsRuntime: isRuntime(f.Object, file),
			})
		}
		if i == 0 {
			out.Stack = frames
		} else if i <= len(e.Notes) {
			out.Related = append(out.Related, catalog.Stack{Title: e.Notes[i-1], Frames: frames})
		}
	}
	return out
}
