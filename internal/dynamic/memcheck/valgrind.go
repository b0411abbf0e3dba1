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

func (a *Analysis) valgrindCommand() []string {
	o := a.options
	// Options from files and the environment could silence it, and %n keeps the reports of several starts apart.
	args := []string{
		"valgrind", "--command-line-only=yes", "--quiet", "--vgdb=no", "--xml=yes", "--xml-file=" + filepath.Join(a.Folder, "report.%p.%n"),
		"--child-silent-after-fork=yes", "--leak-check=full", "--num-callers=24",
	}
	kinds := map[string]string{"possible": "definite,possible", "definite": "definite", "off": "none"}[o.Leaks]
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
	"InvalidRead": "invalid-read", "InvalidWrite": "invalid-write", "InvalidFree": "invalid-free", "MismatchedFree": "invalid-free",
	"UninitValue": "uninitialised-value", "UninitCondition": "uninitialised-value", "Leak_DefinitelyLost": "definite-leak", "Leak_IndirectlyLost": "definite-leak",
	"Leak_PossiblyLost": "possible-leak", "Leak_StillReachable": "possible-leak",
}

// parseValgrind reads element by element, so that a report that breaks off still gives what it has.
func parseValgrind(log []byte) (found []catalog.MemoryError, fault string) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(log, nil)))
	decoder.Strict = false
	for {
		token, err := decoder.Token()
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "valgrindoutput" && bytes.Contains(log, []byte("<state>FINISHED</state>")) {
			return found, ""
		} else if err != nil {
			return found, "Valgrind's report breaks off, so the program was not followed to its end"
		}
		start, _ := token.(xml.StartElement)
		var e valgrindError
		if name := start.Name.Local; name != "error" && name != "fatal_signal" || decoder.DecodeElement(&e, &start) != nil {
			continue
		}
		// A crash mostly follows the invalid access that caused it, and other signals come from outside.
		followsAccess := len(found) > 0 && strings.HasPrefix(found[len(found)-1].Kind, "invalid")
		if e.Signal == "" || !followsAccess && slices.Contains([]string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGABRT", "SIGFPE"}, e.Signal) {
			found = append(found, e.normalised())
		}
	}
}

func (e valgrindError) normalised() catalog.MemoryError {
	message, _, _ := strings.Cut(cmp.Or(e.What, e.LongWhat, "The program was ended by "+e.Signal), " in loss record")
	out := catalog.MemoryError{Kind: cmp.Or(valgrindKinds[e.Kind], "invalid-access"), Message: message}
	if slices.Contains([]string{"SIGABRT", "SIGFPE", "SIGILL"}, e.Signal) {
		out.Kind = "crash"
	}
	if e.Kind == "SyscallParam" && strings.Contains(message, "uninitialised") {
		out.Kind = "uninitialised-value"
	}
	for i, stack := range e.Stacks {
		var frames []catalog.Frame
		for _, f := range stack.Frames {
			file := nearby(filepath.Join(f.Folder, f.File))
			frames = append(frames, catalog.Frame{Place: catalog.Place{File: file, Line: f.Line}, Function: f.Function, IsRuntime: isRuntime(f.Object, file)})
		}
		if i == 0 {
			out.Stack = frames
		} else if i <= len(e.Notes) {
			out.Related = append(out.Related, catalog.Stack{Title: e.Notes[i-1], Frames: frames})
		}
	}
	return out
}
