package scan

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/target"
)

// pinner is a reference that has a say in which version of a package is started.
type pinner interface {
	pin(ctx context.Context, s *Scanner, command *target.Command) *target.Command
}

// pin starts what the user's client would: the approved version behind a guard, and else the command as it is written.
func (r *lockReference) pin(_ context.Context, _ *Scanner, command *target.Command) *target.Command {
	if pinned, err := command.Starting(r.approvedRelease()); err == nil && r.subject.Server.IsGuarded {
		return pinned
	}
	return command
}

// approvedRelease returns the release that was approved for the target's very launch, or nil.
func (r *lockReference) approvedRelease() *baseline.Release {
	for _, match := range r.matches {
		if len(match.Differences) == 0 && match.Release != nil {
			return match.Release
		}
	}
	return nil
}

// compareDigest reports a package that the registry now gives with another digest than when a command was approved to start it.
func (r *lockReference) compareDigest(subject *Subject) {
	published := subject.seen.Package
	if published == nil || published.Registry == "" || r.match.Approval != nil || r.isRequired {
		return
	}
	for _, a := range r.lock.Approvals() {
		isSameVersion := a.Target == published.Name && a.Release != nil && a.Release.Version == published.Version
		if isSameVersion && a.Release.Digest != published.Digest {
			// What a package's source would list is not held to what the running server listed.
			subject.Input.Approval = &baseline.Approval{Baseline: baseline.ForLock(subject.Input.Catalog, strings.Clone)}
			difference := launch.Difference{Part: "integrity", Before: a.Release.Digest, After: published.Digest}
			subject.Input.LaunchChanges = approval.Changes([]launch.Difference{difference})
		}
	}
}

// pin resolves the package, so that the catalog which is approved is that of the version which is recorded.
func (r *approvalReference) pin(ctx context.Context, s *Scanner, command *target.Command) *target.Command {
	if !r.subject.Server.HasReleases() {
		return command
	}
	s.Progress(command.Shown(), "asking the registry")
	release, err := command.FindRelease(ctx, s.Registry, s.Options)
	var pinned *target.Command
	if err == nil {
		pinned, err = command.Starting(release)
	}
	if err == nil {
		if earlier := r.approvedRelease(); earlier == nil || *earlier != *release {
			r.notice = "the package's code was not read; to vet it, run toolfence " + r.subject.Server.Identity + "@" + release.Version
		}
		r.release = release
		return pinned
	}
	consequence := "the approval holds its catalog alone, and whichever version is newest will run"
	if r.subject.Server.IsPinned() {
		consequence = "the approval holds its version and catalog alone, without a digest"
	}
	// A registry that is down must not undo a pin.
	if earlier := r.approvedRelease(); earlier != nil {
		if pinned, err := command.Starting(earlier); err == nil {
			r.release, command, consequence = earlier, pinned, "it stays approved at version "+earlier.Version
		}
	}
	r.notice = fmt.Sprintf("%s was not resolved: %v; %s", r.subject.Server.Identity, err, consequence)
	return command
}
