package app

import (
	"cmp"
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

const defaultLock = "toolfence.lock"

// stateFolder returns where one kind of thing is kept under ~/.toolfence.
func stateFolder(name string) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".toolfence", name), err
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

// LockPath returns where the lock is, or would be.
func (s Settings) LockPath() string { return cmp.Or(s.Lock, defaultLock) }

// readLock adds the remedy to what goes wrong. If there is no lock the error is fs.ErrNotExist.
func (s Settings) readLock() (*baseline.Lock, error) {
	lock, err := baseline.ReadLock(s.LockPath())
	switch {
	case err == nil:
		return lock, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; create it with toolfence approve", err)
	case errors.Is(err, baseline.ErrNewerFormat):
		return nil, fmt.Errorf("%w; upgrade toolfence", err)
	}
	return nil, fmt.Errorf("%w; restore it from version control, or delete it and approve every server again", err)
}

// trackDrift gives a scanner the lock, or else the baselines. A lock that the user named must exist.
func (s Settings) trackDrift(scanner *scan.Scanner, hasLiveTargets bool) error {
	lock, err := s.readLock()
	if err == nil {
		scanner.Lock = lock
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) || s.Lock != "" {
		return err
	}
	if s.NoBaseline || !hasLiveTargets {
		return nil
	}
	scanner.Baselines, err = s.baselineStore()
	return err
}
