package target

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

func maskName(name string, credentials []string) string {
	credentials = slices.Clone(credentials) // other goroutines read the target's own
	return secret.NewMasker(credentials...).MaskTarget(name, credentials)
}

// shownName masks the credentials in a name, and whatever else in it may be one.
func shownName(name string, credentials []string) string {
	return secret.MaskSuspects(maskName(name, slices.Concat(credentials, certainValues(name))))
}

// certainValues returns the suspects in a URL or command line that are sure to be credentials.
func certainValues(name string) []string {
	return valuesOf(slices.DeleteFunc(secret.Suspects(name), func(s secret.Suspect) bool { return !s.IsCertain }))
}

func valuesOf(suspects []secret.Suspect) (values []string) {
	for _, s := range suspects {
		values = append(values, s.Value)
	}
	return values
}

// Credentials implements Target.
func (c *Command) Credentials() []string {
	return slices.Concat(c.credentials, valuesOf(secret.Suspects(commandLine(c.launch.Args))))
}

// formerLockName is the lock name with its suspects left in, as older locks have it. It must not be shown or stored.
func formerLockName(t Target) string {
	switch t := t.(type) {
	case *Refused:
		return formerLockName(t.Target)
	case *Remote:
		return maskName(t.name, slices.Concat(t.credentials, t.exposed))
	case *Command:
		return maskName(t.name, t.credentials)
	}
	return t.LockName()
}

// PortablePath spells a path with slashes, and from the current folder if it lies within that folder.
func PortablePath(path string) string {
	if !filepath.IsLocal(path) {
		// The file's own name is not resolved, or replacing it with a link would take it out of the lock.
		relative, err := filepath.Rel(realFolder("."), realFolder(filepath.Dir(path)))
		if err == nil && filepath.IsLocal(relative) {
			path = filepath.Join(relative, filepath.Base(path))
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// realFolder resolves a folder as far as it can be resolved.
func realFolder(folder string) string {
	absolute, _ := filepath.Abs(folder)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, absolute)
}

// commandLine quotes without escaping, so that a credential keeps the spelling by which it is masked.
func commandLine(args []string) string {
	words := slices.Clone(args)
	for i, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \t\n") {
			words[i] = "'" + arg + "'"
		}
	}
	return strings.Join(words, " ")
}

// InShard reports whether a target belongs to a shard. That depends on its name alone, so a server stays
// with its shard's baselines as the list grows.
func InShard(t Target, shard report.Shard) bool {
	sum := sha256.Sum256([]byte(formerLockName(t)))
	return binary.BigEndian.Uint64(sum[:])%uint64(shard.Count) == uint64(shard.Index-1)
}
