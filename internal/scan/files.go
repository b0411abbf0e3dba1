package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// hasFiles reports whether the target is a folder, or an archive that could be opened.
func (s *Subject) hasFiles() bool { return s.seen.Folder != "" || s.seen.Archive != nil }

// withFiles lets a function read the target's files. If they cannot all be listed, it makes the report incomplete instead.
func (s *Subject) withFiles(own []string, use func(fs.FS, *contents.Contents)) {
	fsys := s.seen.Archive
	if fsys == nil {
		folder, err := tree.OpenFolder(s.seen.Folder)
		if err != nil {
			s.failOnFiles(err)
			return
		}
		defer func() { _ = folder.Close() }()
		fsys = folder
	}
	listed, err := contents.Of(fsys, contents.Options{IsWorkingCopy: s.seen.Archive == nil, Own: own})
	if err != nil {
		s.failOnFiles(err)
		return
	}
	use(fsys, listed)
}

func (s *Subject) failOnFiles(err error) {
	p := report.Problem{
		Code:        problem.Unreadable,
		Message:     fmt.Sprintf("cannot take the digests of %s: %v", s.Report.Target, err),
		Remediation: "Make every file in it readable, or give a folder within it.",
	}
	if errors.Is(err, contents.ErrTooLarge) {
		p.Code, p.Remediation = problem.Limit, "Give the server's or the skill's own folder."
	}
	// A folder that cannot be opened has been reported already.
	if len(s.Report.Errors) == 0 {
		s.Report.Errors = append(s.Report.Errors, p)
	}
}

// readFiles gives the checks the digests of the target's files, if it has any.
func (r *lockReference) readFiles(subject *Subject) {
	if subject.hasFiles() {
		subject.withFiles(r.ownFiles, func(_ fs.FS, listed *contents.Contents) {
			subject.Input.Files, r.listed = &baseline.Files{Digests: listed.Digests}, *listed
		})
	}
}

// withoutOwn leaves out of an approval's files an earlier report that this run will write over.
func (r *lockReference) withoutOwn(approved *baseline.Files) *baseline.Files {
	digests := maps.Clone(approved.Digests)
	for _, name := range r.listed.Own {
		delete(digests, name)
	}
	return &baseline.Files{Digests: digests}
}

// locateFiles points each finding about a file at that file.
func (r *lockReference) locateFiles(server *report.Server) {
	for i, f := range server.Findings {
		if f.Item != nil && f.Item.Kind == vocab.ItemFile {
			server.Findings[i].Location = &report.Location{File: path.Join(r.subject.Typed[0], f.Item.Name)}
		}
	}
}

// heldFilesNotice says how much of a folder or package an approval holds.
func heldFilesNotice(shown string, files *baseline.Files, unheld []string) string {
	const mostShown = 6
	notice := fmt.Sprintf("an approval holds %s to the digests of %s", shown, words.Count(len(files.Digests), "file"))
	if len(unheld) > 0 {
		notice += ", but not what is installed in or linked from " + words.Some(unheld, mostShown, strings.Clone)
	}
	return notice
}
