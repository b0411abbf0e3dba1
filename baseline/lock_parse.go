package baseline

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

// lockFault is why a lock cannot be used, and where in it that shows.
type lockFault struct {
	line int
	err  error
}

func faultAt(v catalog.Value, what string) *lockFault {
	return &lockFault{line: max(v.Line(), 1), err: errors.New("the lock is damaged: " + what)}
}

func parseLock(text []byte) (*Lock, *lockFault) {
	root, err := catalog.Parse(text)
	if err != nil {
		return nil, syntaxFault(string(text), err)
	}
	if fault := checkRoot(root); fault != nil {
		return nil, fault
	}
	lock := &Lock{}
	seen := map[string]bool{}
	for server := range root.Get("servers").Elements() {
		approval, fault := parseApproval(server)
		if fault != nil {
			return nil, fault
		}
		if seen[approval.Target] {
			return nil, faultAt(server, secret.MaskSuspects(approval.Target)+" is in it twice")
		}
		seen[approval.Target] = true
		lock.approvals = append(lock.approvals, approval)
	}
	return lock, nil
}

// lineError is an error of catalog.Parse that knows its line.
type lineError interface {
	error
	Line() int
}

func syntaxFault(text string, err error) *lockFault {
	if before, _, found := strings.Cut("\n"+text, "\n<<<<<<< "); found {
		return &lockFault{line: strings.Count(before, "\n") + 1, err: errors.New("the lock is damaged: it holds a merge conflict")}
	}
	line := 1
	if syntax, ok := errors.AsType[lineError](err); ok {
		line = syntax.Line()
	}
	return &lockFault{line: line, err: fmt.Errorf("the lock is damaged: %w", err)}
}

func checkRoot(root catalog.Value) *lockFault {
	version := root.Get("formatVersion")
	isWholeNumber := version.Type() == catalog.Number && strings.Trim(version.Raw(), "0123456789") == ""
	switch {
	case !isWholeNumber || version.Raw() == "0":
		return faultAt(root, "it has no formatVersion")
	case version.Raw() != strconv.Itoa(lockVersion):
		return &lockFault{line: version.Line(), err: fmt.Errorf("%w (format %s)", ErrNewerFormat, version.Raw())}
	case root.Get("servers").Type() != catalog.Array:
		return faultAt(root, "it has no list of servers")
	}
	return checkMembers(root, map[string]catalog.Type{"formatVersion": catalog.Number, "servers": catalog.Array})
}

// checkMembers refuses what approve never writes, since rewriting the lock would lose it.
func checkMembers(object catalog.Value, types map[string]catalog.Type) *lockFault {
	seen := map[string]bool{}
	for key, member := range object.Members() {
		switch want, known := types[key]; {
		case !known:
			return faultAt(member, "it has an unknown key "+key)
		case seen[key]:
			return faultAt(member, "it has the key "+key+" twice")
		case member.Type() != want:
			return faultAt(member, key+" has a value of the wrong type")
		}
		seen[key] = true
	}
	return nil
}

func parseApproval(server catalog.Value) (*Approval, *lockFault) {
	types := map[string]catalog.Type{
		"target":       catalog.String,
		"owner":        catalog.String,
		"note":         catalog.String,
		"expires":      catalog.String,
		"instructions": catalog.String,
		"masked":       catalog.Array,
	}
	for _, kind := range catalog.Lists() {
		types[kind.ListKey()] = catalog.Array
	}
	if fault := checkMembers(server, types); fault != nil {
		return nil, fault
	}
	a := &Approval{
		Target:   server.Get("target").Text(),
		Owner:    server.Get("owner").Text(),
		Note:     server.Get("note").Text(),
		Expires:  server.Get("expires").Text(),
		Line:     server.Get("target").Line(),
		Baseline: &Baseline{isLocked: true, entries: parseEntries(server)},
		readAs:   server.Get("target").Text(),
	}
	if a.Target == "" || !server.Get("tools").Exists() {
		return nil, faultAt(server, "a server lacks its target or its tools")
	}
	if _, err := time.Parse(time.DateOnly, a.Expires); err != nil && a.Expires != "" {
		return nil, faultAt(server.Get("expires"), "expires is not a date such as 2027-06-30")
	}
	return a, nil
}

// parseEntries derives each fingerprint from the definition that a reviewer sees. Where that was masked,
// the list "masked" pairs its fingerprint with that of the real definition.
func parseEntries(server catalog.Value) (entries []entry) {
	pairsByShown := map[string][]string{}
	for pair := range server.Get("masked").Elements() {
		shown, _, _ := strings.Cut(pair.Text(), ":")
		pairsByShown[shown] = append(pairsByShown[shown], pair.Text())
	}
	add := func(kind catalog.Kind, name string, definition catalog.Value) {
		shown := definition.Fingerprint()
		e := entry{Kind: kind, Name: name, Fingerprint: shown, Definition: []byte(definition.Raw()), line: definition.Line()}
		if pairs := pairsByShown[shown]; len(pairs) > 0 {
			e.Fingerprint = pairs[0]
			pairsByShown[shown] = pairs[1:]
		}
		entries = append(entries, e)
	}
	if instructions := server.Get("instructions"); instructions.Text() != "" {
		add(catalog.ServerField, "instructions", instructions)
	}
	for _, kind := range catalog.Lists() {
		for definition := range server.Get(kind.ListKey()).Elements() {
			add(kind, catalog.NameOf(kind, definition), definition)
		}
	}
	return entries
}
