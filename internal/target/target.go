// Package target holds what can be scanned: a remote server, a command, a catalog file, a source folder or a package.
// It also turns arguments and configurations into targets, within what the user has consented to.
//
// A new kind of target is one type that implements Target, and a case in Resolve.
package target

import (
	"context"
	"io/fs"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/report"
)

// Target is one thing to scan. Every kind is observed as a catalog.
type Target interface {
	// Name is the target as it was given. It may hold credentials, so it is hashed into ids and never shown.
	Name() string
	// Shown is the name with its credentials masked.
	Shown() string
	// LockName identifies a file or a folder in a lock, and a server in one of version 1. It holds no credential.
	LockName() string
	// Spec is how a live target was typed, from which its identity follows.
	Spec() launch.Spec
	// BaselineKey identifies a live target among the baselines.
	BaselineKey() baseline.Key
	// Transport is what a report calls this kind of target.
	Transport() string
	// IsLive reports whether observing the target would contact or start a server.
	IsLive() bool
	// Credentials are the secrets given with the target, which must reach no report.
	Credentials() []string
	// Listing says where a file lists the target, if one does.
	Listing() Listing
	// Queue says which targets compete with this one for the same resource.
	Queue() Queue
	// Observe reads as much of the target as it can.
	Observe(ctx context.Context, options Options) Observation
}

// Server is a target that answers a client, and so may answer different clients differently.
type Server interface {
	Target
	// ListAs lists the server under another client's name.
	ListAs(ctx context.Context, client string, options Options) (*catalog.Catalog, []report.Problem)
}

// Listing is a target's place in a file. It is zero for a target from the command line.
type Listing struct {
	Location *report.Location
	// Name is what the file calls the target, if anything.
	Name string
	// Client is set if the file is a client's configuration, and Entry is then an index into its entries.
	Client *clients.File
	Entry  int
}

// Queue groups the targets that compete for one resource, such as an origin or the processor.
type Queue struct {
	Name string
	// Limit is how many of them may be scanned at once. Zero sets no limit.
	Limit int
}

// Options say how to observe.
type Options struct {
	// Timeout is the deadline for each server, folder or package.
	Timeout time.Duration
	// Settle is how long to wait for tools that a server registers late.
	Settle time.Duration
	// Version is toolfence's own, which it tells a server.
	Version string
	// Tokens holds the tokens from toolfence login. It may be nil.
	Tokens *oauth.Store
	// Sandbox, if set, confines every command.
	Sandbox *sandbox.Policy
	// AddressLimit, if set, is the innermost scope of address that may be dialled.
	AddressLimit *netscope.Scope
	// Include names what to read in a source folder although it is usually skipped.
	Include []string
	// OnStep is told of each step as it begins.
	OnStep func(step string)
	// OnTools is shown a live server's catalog so far whenever its tools have been listed.
	OnTools func(soFar *catalog.Catalog)
	// OnToken is told of each OAuth token that a pipe is about to send.
	OnToken func(token string)
}

// Observation is what was seen of a target.
type Observation struct {
	// Catalog is never nil. It is partial if there are problems.
	Catalog  *catalog.Catalog
	Problems []report.Problem
	// Source is the file or folder that the target is, or else the line that lists it.
	Source *report.Location
	// File is set if the catalog was read from a file.
	File string
	// Folder is the path of a target's files on disk, and Archive holds them if they are in memory.
	Folder  string
	Archive fs.FS
	// ExposedCredentials are those in the target's own URL, which are a finding.
	ExposedCredentials []string
	// Package is set if the target is one. Credentials are those of its registry.
	Package     *report.Package
	Credentials []string
	// Deadline, if it is not zero, is when the checks of a folder or a package must end too.
	Deadline time.Time
	// Sandbox is set if the server was confined.
	Sandbox *report.Sandbox
	// ClientFiles are the client configurations that lie in a source folder.
	ClientFiles []*clients.File
}

// common holds what every kind of target has.
type common struct {
	name        string
	credentials []string
	baselineKey baseline.Key
	listing     Listing
	spec        launch.Spec
}

func (c *common) Name() string              { return c.name }
func (c *common) BaselineKey() baseline.Key { return c.baselineKey }
func (c *common) Credentials() []string     { return c.credentials }
func (c *common) Listing() Listing          { return c.listing }
func (c *common) Spec() launch.Spec         { return c.spec }
func (c *common) Shown() string             { return shownName(c.name, c.credentials) }
