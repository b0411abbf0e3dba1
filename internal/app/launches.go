package app

import (
	"fmt"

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

// unrecordedLaunches counts the servers whose approval dates from a lock of version 1: the commands that it knows by their
// words, and the targets that it knows by their name alone.
func (j *Job) unrecordedLaunches(targets []target.Target) (commands, names int) {
	if j.scanner.Lock == nil || j.scanner.Approving != nil {
		return 0, 0
	}
	for _, subject := range target.SubjectsOf(targets) {
		matches := subject.Matches(j.scanner.Lock.Approvals())
		switch {
		case subject.Server == nil || len(matches) == 0 || matches[0].Launch != nil:
		case subject.IsHeldByName(matches[0]):
			names++
		case !subject.Server.IsRemote():
			commands++
		}
	}
	return commands, names
}

// approvalNotices say where the lock and the policy hold less than a reader may think.
func (j *Job) approvalNotices(judgedOffline int) (notices []string) {
	commands, names := j.unrecordedLaunches(j.Unvisited)
	if judgedOffline > names {
		const notice = "offline, %s held to %s by launch alone; no catalog was read"
		notices = append(notices, fmt.Sprintf(notice, words.Count(judgedOffline-names, "server"), j.settings.LockPath()))
	}
	for _, dropped := range j.settings.Config.Dropped {
		notices = append(notices, dropped+" is a target of the policy, but no longer of this configuration")
	}
	scannedCommands, scannedNames := j.unrecordedLaunches(j.Targets)
	commands, names = commands+scannedCommands, names+scannedNames
	if commands > 0 {
		const notice = "the lock records no launch for %s, so a new variable would pass; approve again"
		notices = append(notices, fmt.Sprintf(notice, words.Count(commands, "command")))
	}
	if names > 0 {
		const notice = "the lock records only the name of %s, so another command or URL under that name would pass; approve again"
		notices = append(notices, fmt.Sprintf(notice, words.Count(names, "target")))
	}
	return notices
}
