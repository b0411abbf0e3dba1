// Package wrap puts toolfence guard around the entries of a client's configuration, and takes it off again.
//
// It splices bytes and never writes a file anew, so all that it does not mean to change stays as it was. It parses
// every result, and leaves alone an entry that did not come out as intended.
package wrap

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/launch"
)

// Options say how the guard is started.
type Options struct {
	// Program is toolfence's path or name.
	Program string
	Flags   []string
}

// Action is what became of an entry.
type Action uint8

// The actions. An entry is Unchanged if it was already wrapped as intended.
const (
	LeftAlone Action = iota
	Wrapped
	Updated
	Unchanged
	Unwrapped
)

// Outcome is what became of one entry.
type Outcome struct {
	// Entry is as it was before.
	Entry  clients.Entry
	Action Action
	// Reason says why it was left alone.
	Reason error
	// Server is what the entry runs afterwards.
	Server launch.Server
}

// Install returns a configuration's text with its entries wrapped. Those that are no servers have no outcome.
func Install(place clients.Place, text []byte, options Options) ([]byte, []Outcome, error) {
	s, err := newSession(place, text)
	if err != nil {
		return nil, nil, err
	}
	var guarded, bare []int
	for i, entry := range s.source.Entries {
		switch {
		case entry.Fault != "":
			s.record(i, LeftAlone, errors.New(entry.Fault))
		case entry.URL != "" && entry.Command != nil:
			s.record(i, LeftAlone, errors.New("it has both a command and a URL"))
		case s.source.Server(entry).IsGuarded:
			guarded = append(guarded, i)
		case entry.URL != "" || entry.Command != nil:
			bare = append(bare, i)
		}
	}
	s.run(guarded, step{action: Updated, plan: func(e *editor, entry clients.Entry) error { return e.update(entry, options) }})
	s.run(bare, step{action: Wrapped, plan: func(e *editor, entry clients.Entry) error {
		if entry.URL != "" {
			return e.wrapRemote(entry, options)
		}
		return e.wrapCommand(entry, options)
	}})
	return s.source.Text, s.sortedOutcomes(), nil
}

// Uninstall returns a configuration's text with its entries unwrapped. Those that had no guard have no outcome.
func Uninstall(place clients.Place, text []byte) ([]byte, []Outcome, error) {
	s, err := newSession(place, text)
	if err != nil {
		return nil, nil, err
	}
	var guarded []int
	for i, entry := range s.source.Entries {
		if s.source.Server(entry).IsGuarded {
			guarded = append(guarded, i)
		}
	}
	s.run(guarded, step{action: Unwrapped, plan: (*editor).unwrap})
	return s.source.Text, s.sortedOutcomes(), nil
}

// session holds a configuration between the steps that edit it. An entry is known by its index, which no step changes.
type session struct {
	source   *clients.Source
	original []clients.Entry
	outcomes map[int]Outcome
}

func newSession(place clients.Place, text []byte) (*session, error) {
	const mostEntries = 1000 // each one that fails has the file parsed again
	source, err := clients.ParseSource(place, text)
	if err != nil {
		return nil, err
	}
	if len(source.Entries) > mostEntries {
		return nil, errors.New("it lists more than 1,000 servers")
	}
	return &session{source: source, original: source.Entries, outcomes: map[int]Outcome{}}, nil
}

func (s *session) record(index int, action Action, reason error) {
	s.outcomes[index] = Outcome{Entry: s.original[index], Action: action, Reason: reason, Server: s.source.Server(s.source.Entries[index])}
}

func (s *session) sortedOutcomes() (outcomes []Outcome) {
	for _, index := range slices.Sorted(maps.Keys(s.outcomes)) {
		outcomes = append(outcomes, s.outcomes[index])
	}
	return outcomes
}

// step is one kind of edit.
type step struct {
	action Action
	plan   func(*editor, clients.Entry) error
}

func (st step) splices(source *clients.Source, index int) ([]splice, error) {
	e := &editor{Source: source}
	err := st.plan(e, source.Entries[index])
	if err == nil && e.isLost {
		err = errLayout
	}
	return e.splices, err
}

func (st step) edit(source *clients.Source, indexes []int) ([]byte, error) {
	var all []splice
	for _, index := range indexes {
		splices, err := st.splices(source, index)
		if err != nil {
			return nil, err
		}
		all = append(all, splices...)
	}
	return apply(source.Text, all), nil
}

// run edits each of the entries that can be edited.
func (s *session) run(indexes []int, st step) {
	var planned []int
	for _, index := range indexes {
		switch splices, err := st.splices(s.source, index); {
		case err != nil:
			s.record(index, LeftAlone, err)
		case len(splices) == 0:
			s.record(index, Unchanged, nil)
		default:
			planned = append(planned, index)
		}
	}
	s.commit(planned, st)
}

// commit edits the entries all at once, or else by halves until those that fail stand alone.
func (s *session) commit(indexes []int, st step) {
	if len(indexes) == 0 {
		return
	}
	switch edited, err := st.verified(s.source, indexes); {
	case err == nil:
		s.source = edited
		for _, index := range indexes {
			s.record(index, st.action, nil)
		}
	case len(indexes) == 1:
		s.record(indexes[0], LeftAlone, err)
	default:
		s.commit(indexes[:len(indexes)/2], st)
		s.commit(indexes[len(indexes)/2:], st)
	}
}

// verified returns the edited source, if it reads as intended.
func (st step) verified(before *clients.Source, indexes []int) (*clients.Source, error) {
	text, err := st.edit(before, indexes)
	if err != nil {
		return nil, err
	}
	after, err := clients.ParseSource(before.Place, text)
	if err != nil || len(after.Entries) != len(before.Entries) {
		return nil, errLayout
	}
	for i := range before.Entries {
		was, is := meaningOf(before, i), meaningOf(after, i)
		switch {
		case !slices.Contains(indexes, i):
		case st.action == Unwrapped:
			was.hasGuard, is = false, meaningAsWritten(after, after.Entries[i])
		default:
			was.hasGuard = true
		}
		if !reflect.DeepEqual(was, is) {
			return nil, errLayout
		}
	}
	if st.action != Wrapped {
		return after, nil
	}
	for _, i := range indexes {
		if !isSameLaunch(before.Server(before.Entries[i]), after.Server(after.Entries[i])) {
			return nil, errors.New("behind the guard it would not be the same launch")
		}
	}
	if restored, err := (step{plan: (*editor).unwrap}).edit(after, indexes); err != nil || !bytes.Equal(restored, before.Text) {
		return nil, errLayout
	}
	return after, nil
}

func isSameLaunch(bare, wrapped launch.Server) bool {
	return wrapped.IsGuarded && bare.Identity == wrapped.Identity && reflect.DeepEqual(bare.Launch, wrapped.Launch)
}

// meaning is all that an entry tells its client about a server, apart from the guard's own words.
type meaning struct {
	name, project, skipped, fault, url, folder string
	command, headers, env                      []string
	approvesAll, hasGuard                      bool
}

func meaningOf(source *clients.Source, index int) meaning {
	entry := source.Entries[index]
	guard, isGuard := launch.ParseGuard(source.Words(entry))
	if !isGuard || !source.Server(entry).IsGuarded {
		return meaningAsWritten(source, entry)
	}
	behind := meaningAsWritten(source, entry.Behind(guard))
	behind.hasGuard = true
	return behind
}

func meaningAsWritten(source *clients.Source, e clients.Entry) meaning {
	return meaning{
		name: e.Name, project: e.Project, skipped: e.Skipped, fault: e.Fault, url: e.URL, folder: e.Folder, approvesAll: e.ApprovesAll,
		command: source.Words(e), headers: slices.Sorted(slices.Values(e.Headers)), env: slices.Sorted(slices.Values(e.Env)),
	}
}
