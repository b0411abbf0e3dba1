package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/report"
)

func readFile(path string) (*catalog.Catalog, []report.Problem) {
	c := &catalog.Catalog{}
	text, err := readText(path)
	if err == nil {
		if c, err = catalog.Read(text); err == nil {
			return c, nil
		}
	}
	return c, []report.Problem{fileProblem(path, err)}
}

func readText(path string) ([]byte, error) {
	if path == "-" {
		return textfile.ReadFrom(os.Stdin, catalog.MaxServerBytes)
	}
	return textfile.Read(path, catalog.MaxServerBytes)
}

func fileProblem(path string, err error) report.Problem {
	problem := report.Problem{
		Code:        "not-catalog",
		Remediation: "Give a tools/list result, its JSON-RPC envelope, an array of tools or a file from --save-catalog, as plain JSON without comments.",
	}
	if errors.Is(err, textfile.ErrTooLarge) {
		err = catalog.ErrServerTooLarge
	}
	failure, isUnreadable := errors.AsType[*fs.PathError](err)
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	switch {
	case isUnreadable:
		err, problem.Code, problem.Remediation = failure.Err, "unreadable", "Give the path of a catalog file that you may read, or a URL that begins with https://."
	case isLimit:
		problem.Code, problem.Remediation = "limit", "No agent can use a catalog this large. Check that this is the right file."
	case errors.Is(err, catalog.ErrMorePages):
		problem.Code, problem.Remediation = "partial-catalog", "Scan the server itself, or save all its pages with --save-catalog."
	}
	if slices.Contains([]string{".py", ".ts", ".js", ".mjs", ".cjs"}, strings.ToLower(filepath.Ext(path))) && !isUnreadable {
		err, problem.Remediation = errors.New("it is source code"), "Give its folder, to read it with the files that it imports."
	}
	if path == "-" {
		path = "standard input"
	}
	problem.Message = fmt.Sprintf("cannot scan %s: %v", path, err)
	return problem
}
