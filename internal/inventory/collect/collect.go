// Package collect takes the inventory of this machine. It reads files, and starts and contacts nothing.
package collect

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/report"
)

// Request says what to list, and against which locks.
type Request struct {
	inventory.Owner
	// Paths are configurations, settings, skills, plugins and projects. Without any, all that is installed is listed.
	Paths []string
	// Lock, unless it is "", is the only lock. Otherwise FindLock returns the one of a guard that starts in a folder.
	Lock     string
	FindLock func(folder string) string
	ReadLock func(path string) (*baseline.Lock, error)
	// OwnFiles are toolfence's, and no part of an approved folder.
	OwnFiles []string
}

type collector struct {
	Request
	now      time.Time
	items    []inventory.Item
	problems []report.Problem
	unread   []string
	// files holds each one that was read, under its absolute path. Each is as the user named it, if they did.
	files map[string]string
	// done holds each step that was taken on a file or folder, so that nothing is listed or reported twice.
	done map[step]bool
	// plugins holds the identity of each under its folder.
	plugins  map[string]string
	locks    map[string]*baseline.Lock
	contents map[string]*contents.Contents
}

type step struct{ name, path string }

// Take returns the inventory. What cannot be read is among its errors, and does not keep the rest from being listed.
func Take(request Request) *inventory.Inventory {
	c := &collector{
		Request:  request,
		now:      time.Now().UTC().Truncate(time.Millisecond),
		files:    map[string]string{},
		done:     map[step]bool{},
		plugins:  map[string]string{},
		locks:    map[string]*baseline.Lock{},
		contents: map[string]*contents.Contents{},
	}
	if len(c.Paths) == 0 {
		machine := clients.ThisMachine()
		installed := machine.Installed()
		c.add(installed, machine.Setups(installed))
	}
	for _, path := range c.Paths {
		c.addNamed(path)
	}
	if len(c.Paths) > 0 && len(c.files) == 0 && c.problems == nil {
		c.cannotRead(c.Paths[0], errors.New("it holds no client's file, and is no skill or plugin"), nameAnother)
	}
	slices.SortStableFunc(c.items, func(a, b inventory.Item) int {
		return cmp.Or(a.Kind.Rank()-b.Kind.Rank(), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	source := inventory.Source{Machine: c.Machine, User: c.User, ScannedAt: c.now, Complete: c.problems == nil, Errors: c.problems}
	for _, shown := range c.files {
		source.Files = append(source.Files, shown)
	}
	slices.Sort(source.Files)
	return &inventory.Inventory{SchemaVersion: inventory.SchemaVersion, Source: source, Items: c.items, Unread: c.unread}
}

func (c *collector) add(files []*clients.File, setups []clients.Setup) {
	for _, file := range files {
		c.addServers(file)
	}
	for _, found := range setups {
		c.addSetup(found)
	}
	// A plugin that has nothing but servers is no set-up.
	for _, file := range files {
		if file.Plugin != "" && !file.IsOrphaned {
			c.addPlugin(clients.Setup{Folder: file.Plugin, Client: file.Client, Project: file.Project})
		}
	}
}

func (c *collector) addNamed(path string) {
	info, err := os.Stat(path)
	switch {
	case path == stdin:
		c.addNamedFile(path)
	case err != nil:
		c.cannotRead(path, err, nameAnother)
	case info.IsDir():
		c.add(clients.InFolder(path))
	case strings.EqualFold(filepath.Base(path), tree.SkillFile):
		c.addSkill(clients.Setup{Folder: filepath.Dir(path), Client: clients.ClientAt(path)})
	default:
		c.addNamedFile(path)
	}
}

func (c *collector) addNamedFile(path string) {
	text, err := readNamed(path)
	if err != nil {
		c.cannotRead(path, err, makeReadable)
		return
	}
	machine := clients.ThisMachine()
	files, place := machine.Named(path, text), machine.Locate(path)
	format := setup.FormatOf(filepath.ToSlash(clients.Absolute(path)), "")
	isKnownPlace := place.Client != "" || place.Plugin != "" || format != setup.NotSetup
	hasSettings := setup.HasSettings(path, string(text))
	if !isKnownPlace && !hasSettings && len(files) == 0 {
		c.cannotRead(path, clients.ErrNotConfiguration, "Name a file that lists servers or hooks. toolfence report merges inventories.")
		return
	}
	c.noteRead(path)
	for _, file := range files {
		c.addServers(file)
	}
	found := clients.Setup{Folder: place.Plugin, Client: cmp.Or(place.Client, clients.ClientAt(path)), Project: place.Project}
	if place.Plugin != "" && slices.Contains(clients.Manifests(place.Plugin), clients.Absolute(path)) {
		c.addPlugin(found)
	} else if len(files) == 0 || hasSettings {
		c.addHooksIn(path, c.parse(path, string(text)), found)
	}
}

// isFirst reports whether a step has yet to be taken on a file or folder.
func (c *collector) isFirst(name, path string) bool {
	s := step{name, clients.Absolute(path)}
	wasDone := c.done[s]
	c.done[s] = true
	return !wasDone
}

// list adds an item that was found in a file.
func (c *collector) list(item inventory.Item, path string) {
	item.File, item.Project, item.Lock = c.shown(path), filepath.ToSlash(item.Project), filepath.ToSlash(item.Lock)
	item.Name, item.Version = secret.MaskSuspects(secret.Masker{}.Mask(item.Name)), secret.Masker{}.Mask(item.Version)
	c.items = append(c.items, item)
}
