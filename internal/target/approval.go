package target

import (
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/launch"
)

// SubjectOf returns a target as a lock knows it.
func SubjectOf(t Target) approval.Subject {
	listing := t.Listing()
	subject := approval.Subject{
		Typed:         []string{t.LockName(), formerLockName(t)},
		Name:          listing.Name,
		IsNamedByTeam: listing.Name != "" && listing.Client == nil,
	}
	if t.IsLive() {
		subject.Server = new(launch.Of(t.Spec()))
	}
	return subject
}

// SubjectsOf is SubjectOf for several.
func SubjectsOf(targets []Target) []approval.Subject {
	subjects := make([]approval.Subject, len(targets))
	for i, t := range targets {
		subjects[i] = SubjectOf(t)
	}
	return subjects
}
