package target

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// serverJSON returns the entry of an MCP registry that a file holds, or nil.
func serverJSON(file string, text []byte) *datum.Node {
	const maxBytes = 1 << 20
	if len(text) > maxBytes || !bytes.Contains(text, []byte(`"packages"`)) && !bytes.Contains(text, []byte(`"remotes"`)) {
		return nil
	}
	root, _ := datum.JSON(text) // what is wrong with it is said when it is read as a catalog
	server := cmp.Or(root.Get("server"), root)
	isNamedSo := strings.EqualFold(filepath.Base(file), "server.json")
	isPackage := func(n *datum.Node) bool { return isNamedSo || n.Get("registrytype", "registryname") != nil }
	if slices.ContainsFunc(server.Get("packages").All(), isPackage) || len(server.Get("remotes").All()) > 0 && server.Get("name") != nil {
		return server
	}
	return nil
}

// addServerJSON adds the packages of a registry's entry.
func (r *resolver) addServerJSON(file string, server *datum.Node, allowed consent) {
	file = PortablePath(file)
	var added []string
	for _, listed := range server.Get("packages").All() {
		listing := Listing{Location: &report.Location{File: file, Line: listed.Line}}
		kind := strings.ToLower(listed.Get("registrytype", "registryname").Value())
		identifier := listed.Get("identifier", "name").Value()
		written := kind + ":" + identifier
		if version := listed.Get("version").Value(); version != "" {
			written += "@" + version
		}
		digest := listed.Get("filesha256").Value()
		if slices.Contains(added, written+digest) {
			continue // a package is listed once for each transport
		}
		added = append(added, written+digest)
		switch kind {
		case registry.NPM, registry.PyPI:
			r.addPackage(written, listing, allowed)
			r.noteOwnRegistry(file, written, listed.Get("registrybaseurl").Value())
		case "mcpb":
			r.addBundle(identifier, digest, listing, allowed)
		default:
			r.refuse(&Package{common: common{name: written, listing: listing}}, report.Problem{
				Code:        problem.NotFetched,
				Message:     fmt.Sprintf("%s lists a package of the type %q, which was not read: only npm, pypi and mcpb are", file, kind),
				Remediation: "Scan the running server: toolfence --stdio CMD. If you use another of its packages, scan that one alone.",
			})
		}
	}
	for _, remote := range server.Get("remotes").All() {
		r.addUncontacted(NewRemote(remote.Get("url").Value(), nil, nil), file, len(added) > 0)
	}
}

// noteOwnRegistry says that an entry cannot choose where its package is fetched.
func (r *resolver) noteOwnRegistry(file, written, address string) {
	origin := netscope.OriginOf(address)
	if origin != "" && origin != netscope.OriginOf(registry.PublicNPM) && origin != netscope.OriginOf(registry.PublicPyPI) {
		r.Notices = append(r.Notices, fmt.Sprintf("%s places %s at %s, but your own settings choose the registry", file, written, origin))
	}
}

// isCatalog reports whether a text lists anything as a server would.
func isCatalog(text []byte) bool {
	listed, _ := catalog.Read(withoutComments(text)) // what was read before a fault counts
	return listed != nil && len(listed.Items) > 0
}

func (r *resolver) addBundle(address, sha256 string, listing Listing, allowed consent) {
	place, _, _ := strings.Cut(address, "?")
	p := &Package{common: common{name: address, credentials: NewRemote(address, nil, nil).Credentials(), listing: listing}}
	p.root = path.Base(place)
	p.resolve = func(ctx context.Context) (registry.Release, error) {
		return allowed.registryClient().Bundle(ctx, address, sha256)
	}
	r.addFetched(p)
}

// addUncontacted names a remote server of a registry's entry. If the entry has nothing else, nothing was scanned.
func (r *resolver) addUncontacted(remote *Remote, file string, hasPackages bool) {
	message := fmt.Sprintf("%s lists the remote server %s, which was not contacted", file, remote.Shown())
	if hasPackages {
		r.Notices = append(r.Notices, message+"; to scan it, give its URL")
		return
	}
	r.refuse(remote, report.Problem{Code: problem.NotFetched, Message: message, Remediation: "To scan it, give its URL."})
}
