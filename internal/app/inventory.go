package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/inventory/collect"
)

// Inventory lists what is at these paths, or all that installed finds. The owner is this machine and user, as far as it is empty.
func (s Settings) Inventory(paths []string, owner inventory.Owner) (taken *inventory.Inventory, err error) {
	if s.Lock != "" {
		if _, err := s.readLock(); errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if owner.Machine == "" {
		if owner.Machine, err = os.Hostname(); err != nil {
			return nil, fmt.Errorf("this machine has no name (%w); pass --machine LABEL", err)
		}
	}
	if owner.User == "" {
		owner.User = userName()
	}
	s.Config = &policy.Config{} // the guard takes no lock from toolfence.yaml, and neither does this
	return collect.Take(collect.Request{
		Owner:    owner,
		Paths:    paths,
		Lock:     s.Lock,
		FindLock: func(folder string) string { return s.GuardLock(folder).Path },
		ReadLock: func(path string) (*baseline.Lock, error) { return Settings{Lock: path}.readLock() },
		OwnFiles: s.ownFiles(),
	}), nil
}

// userName is a number in a container that has no name for its user.
func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return strconv.Itoa(os.Getuid())
}
