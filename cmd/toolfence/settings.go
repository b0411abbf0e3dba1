package main

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/config/policy"
)

const defaultConfig, defaultLock = "toolfence.yaml", "toolfence.lock"

// loadConfig reads toolfence.yaml. Its defaults fill in the flags that were not given.
func (a *app) loadConfig(command *cli.Command) (err error) {
	defaults := a.configurable()
	for name, discarded := range new(flags).configurable() {
		if command.IsSet(name) {
			defaults[name] = discarded
		}
	}
	paths := []string{defaultConfig, "toolfence.yml"}
	if a.configPath != "" {
		paths = []string{a.configPath}
	}
	for _, path := range paths {
		if a.config, err = policy.Load(path, defaults); err == nil {
			a.signatureDirs = append(a.signatureDirs, a.config.Signatures...)
			return nil
		} else if !errors.Is(err, fs.ErrNotExist) || a.configPath != "" {
			return err
		}
	}
	a.config = &policy.Config{}
	return nil
}

// configurable returns the flags that the configuration may give defaults for.
func (f *flags) configurable() map[string]encoding.TextUnmarshaler {
	return map[string]encoding.TextUnmarshaler{
		"fail-on": &f.failOn, "min-severity": &f.minSeverity, "min-score": &f.minScore, "drift": &f.drift, "timeout": (*deadline)(&f.timeout),
	}
}

func (f *flags) lockPath() string { return cmp.Or(f.lock, defaultLock) }

// loadLock returns nil if there is no lock and none was asked for.
func (f *flags) loadLock(mustExist bool) (*baseline.Lock, error) {
	lock, err := baseline.ReadLock(f.lockPath())
	switch {
	case err == nil:
		return lock, nil
	case errors.Is(err, fs.ErrNotExist) && !mustExist:
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; create it with toolfence approve", err)
	case errors.Is(err, baseline.ErrNewerFormat):
		return nil, fmt.Errorf("%w; upgrade toolfence", err)
	}
	return nil, fmt.Errorf("%w; restore it from version control, or delete it and approve every server again", err)
}

// grants reads --env. No error repeats a value.
func (f *flags) grants() (grants []policy.Grant, err error) {
	for _, text := range f.env {
		name, value, hasValue := strings.Cut(text, "=")
		name, host, hasHost := strings.Cut(name, "@")
		if name == "" || hasHost && host == "" {
			return nil, errors.New("--env takes NAME, NAME=VALUE or NAME@HOST")
		}
		if !hasValue {
			if value, hasValue = os.LookupEnv(name); !hasValue {
				return nil, fmt.Errorf("--env %s: that variable is not set; set it, or give %[1]s=VALUE", name)
			}
		}
		grants = append(grants, policy.Grant{Name: name, Value: value, Host: host})
	}
	return grants, nil
}
