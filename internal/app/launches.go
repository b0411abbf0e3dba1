package app

import (
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// judgeLaunches holds the servers of an offline scan to the lock.
func (j *Job) judgeLaunches() (launches []*report.Server) {
	if j.scanner.Lock == nil {
		return nil
	}
	for _, t := range j.Unvisited {
		launches = append(launches, j.scanner.JudgeLaunch(t))
	}
	return launches
}

// unrecordedLaunches points out the commands whose approval dates from a lock of version 1.
func (j *Job) unrecordedLaunches() []string {
	if j.scanner.Lock == nil || j.scanner.Approving != nil {
		return nil
	}
	count := 0
	for _, subject := range target.SubjectsOf(slices.Concat(j.Targets, j.Unvisited)) {
		matches := subject.Matches(j.scanner.Lock.Approvals())
		if subject.Server != nil && !subject.Server.IsRemote() && len(matches) > 0 && matches[0].Launch == nil {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []string{"the lock records no launch for " + words.Count(count, "command") + ", so a new variable would pass; approve again"}
}

// approvalNotices say where the lock and the policy hold less than a reader may think.
func (j *Job) approvalNotices(judgedOffline int) (notices []string) {
	if judgedOffline > 0 {
		const notice = "offline, %s held to %s by launch alone; no catalog was read"
		notices = append(notices, fmt.Sprintf(notice, words.Count(judgedOffline, "server"), j.settings.LockPath()))
	}
	for _, dropped := range j.settings.Config.Dropped {
		notices = append(notices, dropped+" is a target of the policy, but no longer of this configuration")
	}
	return append(notices, j.unrecordedLaunches()...)
}
