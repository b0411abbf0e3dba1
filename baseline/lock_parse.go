package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

// ErrConflict reports a lock in which git has left its conflict markers.
var ErrConflict = errors.New("the lock is damaged: it holds a merge conflict")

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
	version, fault := checkRoot(root)
	if fault != nil {
		return nil, fault
	}
	lock := &Lock{version: version}
	// Version 1 has one list of servers, and version 2 has them in groups.
	groups := []catalog.Value{root.Get("servers")}
	if version > 1 {
		groups = nil
		for _, group := range root.Get("servers").Members() {
			groups = append(groups, group)
		}
	}
	for _, group := range groups {
		if fault := lock.addGroup(group); fault != nil {
			return nil, fault
		}
	}
	return lock, nil
}

func (l *Lock) addGroup(group catalog.Value) *lockFault {
	if group.Type() != catalog.Array {
		return faultAt(group, "a group of servers is not a list")
	}
	for server := range group.Elements() {
		if l.version > 1 && isTombstone(server.Text()) {
			l.tombstones = append(l.tombstones, server.Text())
			continue
		}
		approval, fault := parseApproval(server, l.version)
		if fault != nil {
			return fault
		}
		approval.checksum = server.Get("checksum").Text()
		isTwin := func(a *Approval) bool { return a.Launch == nil && a.Release == nil && a.Target == approval.Target }
		if isTwin(approval) && slices.ContainsFunc(l.approvals, isTwin) {
			return faultAt(server, secret.MaskSuspects(approval.Target)+" is in it twice")
		}
		l.approvals = append(l.approvals, approval)
	}
	return nil
}

// lineError is an error of catalog.Parse that knows its line.
type lineError interface {
	error
	Line() int
}

func syntaxFault(text string, err error) *lockFault {
	if before, _, found := strings.Cut("\n"+text, "\n<<<<<<< "); found {
		return &lockFault{line: strings.Count(before, "\n") + 1, err: ErrConflict}
	}
	line := 1
	if syntax, ok := errors.AsType[lineError](err); ok {
		line = syntax.Line()
	}
	return &lockFault{line: line, err: fmt.Errorf("the lock is damaged: %w", err)}
}

func checkRoot(root catalog.Value) (version int, fault *lockFault) {
	written := root.Get("formatVersion")
	isWholeNumber := written.Type() == catalog.Number && strings.Trim(written.Raw(), "0123456789") == ""
	version, err := strconv.Atoi(written.Raw())
	servers := catalog.Object
	switch {
	case !written.Exists():
		return 0, faultAt(root, "it has no formatVersion")
	case !isWholeNumber || written.Raw() == "0":
		return 0, faultAt(written, "its formatVersion is not a whole number such as 2")
	case err != nil || version > lockVersion:
		return 0, &lockFault{line: written.Line(), err: fmt.Errorf("%w (format %s)", ErrNewerFormat, written.Raw())}
	case version == 1:
		servers = catalog.Array
	}
	if root.Get("servers").Type() != servers {
		return 0, faultAt(root, "it has no list of servers")
	}
	return version, checkMembers(root, map[string]catalog.Type{"formatVersion": catalog.Number, "servers": servers})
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
