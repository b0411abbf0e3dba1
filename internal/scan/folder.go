package scan

import (
	"errors"
	"fmt"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source"
	"github.com/toolfence/toolfence/report"
)

func (s *Scanner) readFolder(folder string) (*catalog.Catalog, []*clients.File, []report.Problem) {
	s.Progress(folder, "reading the source")
	c, configurations, err := source.Read(folder, source.Options{Shown: folder, Include: s.Include})
	if err == nil {
		return c, configurations, nil
	}
	problem := report.Problem{Code: "unreadable", Message: fmt.Sprintf("cannot scan %s: %v", folder, textfile.Cause(err)), Remediation: "Give a folder of source files that you may read."}
	_, isForeign := errors.AsType[*source.LanguageError](err)
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	switch {
	case isForeign:
		problem.Code, problem.Remediation = "unsupported-language", "Scan the running server instead: toolfence URL, or toolfence --sandbox --stdio CMD."
	case isLimit, errors.Is(err, source.ErrTooManyFiles):
		problem.Code, problem.Remediation = "limit", "Give the server's own folder."
	case errors.Is(err, source.ErrNothingToRead):
		problem.Code, problem.Remediation = "no-source", "Give the server's own folder. Dependencies and tests are read only if --include names them."
	}
	return c, configurations, []report.Problem{problem}
}
