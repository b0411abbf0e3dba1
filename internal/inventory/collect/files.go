package collect

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// shown spells a path as the user named it, or else in full, since an inventory is read on another machine.
func (c *collector) shown(path string) string {
	if !slices.Contains(c.Paths, path) {
		path = clients.Absolute(path)
	}
	return filepath.ToSlash(path)
}

func (c *collector) noteRead(path string) {
	if !c.done[step{failing, clients.Absolute(path)}] {
		c.files[clients.Absolute(path)] = c.shown(path)
	}
}

const (
	failing      = "failing"
	makeReadable = "Make it a text file of at most 64 MiB that you may read."
	nameAnother  = "Name a client's configuration, or the folder of a project, a skill or a plugin."
	correctFile  = "Correct the file."
)

func (c *collector) cannotRead(path string, cause error, remediation string) {
	c.fail(path, fmt.Sprintf("cannot read %s: %.200s", c.shown(path), maskLine(textfile.Cause(cause).Error())), remediation)
}

// fail reports a file once, however many steps come upon it.
func (c *collector) fail(path, message, remediation string) {
	delete(c.files, clients.Absolute(path))
	if c.isFirst(failing, path) {
		c.unread = append(c.unread, path)
		c.problems = append(c.problems, report.Problem{Code: problem.Unreadable, Message: message, Remediation: remediation})
	}
}

var errIrregular = errors.New("it is no regular file")

// read returns "" for a file that could not be read. It opens no pipe or device, to which a project's link may lead.
func (c *collector) read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		c.cannotRead(path, cmp.Or(err, errIrregular), makeReadable)
		return ""
	}
	content, err := textfile.Read(path, catalog.MaxServerBytes)
	if err != nil {
		c.cannotRead(path, err, makeReadable)
		return ""
	}
	c.noteRead(path)
	return string(content)
}

// parse returns nil for a text that is empty or faulty.
func (c *collector) parse(path, text string) *datum.Node {
	root, err := setup.Parse(path, text)
	if err != nil {
		c.cannotRead(path, err, correctFile)
		return nil
	}
	return root
}

func (c *collector) readData(path string) *datum.Node {
	return c.parse(path, c.read(path))
}

// stdin is the path that stands for standard input.
const stdin = "-"

// readNamed opens whatever the user named, even a pipe.
func readNamed(path string) ([]byte, error) {
	if path == stdin {
		return textfile.ReadFrom(os.Stdin, catalog.MaxServerBytes)
	}
	return textfile.Read(path, catalog.MaxServerBytes)
}
