package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/guard"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// GuardStatus says what is guarded on this machine, and what was blocked.
type GuardStatus struct {
	// Lock is that of a guard in the current folder.
	Lock      string          `json:"lock"`
	IsManaged bool            `json:"managed"`
	HasLock   bool            `json:"lockExists"`
	Servers   []GuardedEntry  `json:"servers"`
	Blocked   []guard.Blocked `json:"blocked"`
}

// GuardedEntry is one server in a client's configuration.
type GuardedEntry struct {
	File      string `json:"file"`
	Name      string `json:"name"`
	Identity  string `json:"identity"`
	IsGuarded bool   `json:"guarded"`
	// OnlyMonitors is set if its guard blocks nothing.
	OnlyMonitors bool `json:"monitor,omitzero"`
}

// GuardStatus reads these configurations or all that installed finds, and this log or all the default ones.
// An error about a configuration comes with the status of the rest.
func (s Settings) GuardStatus(paths []string, log string) (*GuardStatus, error) {
	folder, _ := os.Getwd() // without one there is no project
	lock := s.GuardLock(folder)
	status := &GuardStatus{Lock: lock.Path, IsManaged: lock.IsManaged, HasLock: mayExist(lock.Path), Servers: []GuardedEntry{}}
	logs := []string{log}
	if log == "" {
		logFolder, _ := stateFolder("guard") // without a home folder there are no logs
		entries, _ := os.ReadDir(logFolder)
		logs = nil
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				logs = append(logs, filepath.Join(logFolder, entry.Name()))
			}
		}
	}
	var err error
	if status.Blocked, err = guard.ReadBlocked(logs); err != nil {
		return nil, fmt.Errorf("cannot read the guard's log: %w", err)
	}
	for _, file := range clients.ThisMachine().Files(paths) {
		if file.Fault != nil {
			err = errors.Join(err, fmt.Errorf("cannot read %s: %.200s", file.Path, secret.Masker{}.Mask(file.Fault.Error())))
		}
		for _, entry := range file.Entries {
			server := file.Server(entry)
			wrapper, _ := launch.ParseGuard(entry.Command) // any other command has no flags of the guard
			status.Servers = append(status.Servers, GuardedEntry{
				File: file.Path, Name: secret.Masker{}.Mask(entry.Name), Identity: server.Identity,
				IsGuarded: server.IsGuardTrusted, OnlyMonitors: wrapper.Values("monitor") != nil,
			})
		}
	}
	return status, err
}
