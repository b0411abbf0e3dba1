package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
)

// stateFolder returns where one kind of thing is kept under ~/.toolfence.
func stateFolder(name string) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".toolfence", name), err
}

// ownFiles returns what toolfence itself reads and writes. None of it is part of an approved folder that it lies in.
func (s Settings) ownFiles() []string {
	state, _ := stateFolder("") // without a home folder there is none
	return append([]string{s.LockPath(), s.BaseLock, s.BaselineDir, s.Config.Path, s.Config.TargetsPath, state}, s.Outputs...)
}

// tokenStore returns nil if there is no home folder.
func tokenStore() *oauth.Store {
	folder, err := stateFolder("tokens")
	if err != nil {
		return nil
	}
	return &oauth.Store{Dir: folder}
}

// RunStore returns the user's stored runs.
func RunStore() (runs.Store, error) {
	folder, err := stateFolder("runs")
	if err != nil {
		return runs.Store{}, fmt.Errorf("there is no home folder for stored runs (%w); set HOME", err)
	}
	return runs.Store{Dir: folder}, nil
}

func (s Settings) baselineStore() (*baseline.Store, error) {
	if s.BaselineDir != "" {
		return &baseline.Store{Dir: s.BaselineDir}, nil
	}
	folder, err := stateFolder("baselines")
	if err != nil {
		return nil, fmt.Errorf("there is no home folder for baselines (%w); pass --baseline-dir or --no-baseline", err)
	}
	return &baseline.Store{Dir: folder}, nil
}

// trackDrift gives a scanner the lock, or else the baselines. A lock that the user named must exist.
func (s Settings) trackDrift(scanner *scan.Scanner, hasLiveTargets bool) (err error) {
	baseHasLock := false
	if s.BaseLock != "" {
		if scanner.BaseLock, baseHasLock, err = s.readBaseLock(); err != nil {
			return err
		}
	}
	scanner.Lock, err = s.readLock()
	switch {
	case !errors.Is(err, fs.ErrNotExist) || s.Lock != "":
		return err
	case baseHasLock:
		// Deleting the lock withdraws every approval, and does not switch approval off.
		scanner.Lock = &baseline.Lock{Path: s.LockPath()}
		return nil
	case s.NoBaseline || !hasLiveTargets:
		return nil
	}
	scanner.Baselines, err = s.baselineStore()
	return err
}
