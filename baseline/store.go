package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/atomicfile"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

const (
	formatVersion = 1
	// Each item is stored with its name and hash, and a mask can be longer than what it hides.
	maxFileBytes = 8 * catalog.MaxServerBytes
)

// ErrNewerFormat reports a baseline that a later release wrote.
var ErrNewerFormat = errors.New("it was written by a newer toolfence")

// Definitions keep what the server sent, repeated keys included.
var asSent = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Store is a folder of baselines.
type Store struct{ Dir string }

type storedFile struct {
	FormatVersion int     `json:"formatVersion"`
	Target        string  `json:"target"`
	CreatedAt     string  `json:"createdAt"`
	Items         []entry `json:"items"`
}

// Load returns the baseline of a server, or nil if it has none. An error names the file.
func (s Store) Load(key Key) (*Baseline, error) {
	ownTargets := []string{key.target}
	if key.formerTarget != "" {
		ownTargets = append(ownTargets, key.formerTarget)
	}
	targets := slices.Concat(ownTargets, key.nodeTargets)
	if key.familyTarget != "" {
		targets = append(targets, key.familyTarget)
	}
	for i, target := range targets {
		path := filepath.Join(s.Dir, fileName(target))
		b, err := read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("the baseline %s cannot be used: %w", path, err)
		}
		if target == key.familyTarget {
			b.inheritedFrom = b.storedAs.shownTarget
		}
		// A file of our own under one of Node's names belongs to another server.
		if i < len(ownTargets) || target == key.familyTarget || b.nodeHashes != nil {
			return b, nil
		}
	}
	return s.lastRelative(key), nil
}

func read(path string) (*Baseline, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, textfile.Cause(err)
	}
	var file struct {
		FormatVersion    int               `json:"formatVersion"`
		Target           string            `json:"target"`
		Items            []entry           `json:"items"`
		ToolFingerprints map[string]string `json:"toolFingerprints"`
	}
	err = json.Unmarshal(text, &file, asSent)
	switch {
	case file.FormatVersion > formatVersion:
		return nil, fmt.Errorf("%w (format %d)", ErrNewerFormat, file.FormatVersion)
	case err != nil && !jsontext.Value(text).IsValid(asSent):
		return nil, errors.New("it is damaged (not valid JSON)")
	case err == nil && file.FormatVersion == 0 && file.ToolFingerprints != nil:
		return &Baseline{nodeHashes: file.ToolFingerprints}, nil
	case err != nil || file.FormatVersion != formatVersion || file.Items == nil || slices.ContainsFunc(file.Items, entry.isDamaged):
		return nil, errors.New("it is damaged (parts of a baseline are missing)")
	}
	return &Baseline{entries: file.Items, storedAs: place{path: path, shownTarget: file.Target}}, nil
}

func (e entry) isDamaged() bool {
	isKnownKind := e.Kind == catalog.ServerField || slices.Contains(catalog.Lists(), e.Kind)
	return e.Fingerprint == "" || len(e.Definition) == 0 || !isKnownKind
}

// CheckWritable tells before a report is out whether Save is bound to fail after it.
func (s Store) CheckWritable() error {
	if err := atomicfile.CheckPrivateFolder(s.Dir); err != nil {
		return fmt.Errorf("no baseline can be written in %s: %w", s.Dir, err)
	}
	return nil
}

// Save replaces the baseline of a server. shownTarget is only for people who open the file, and must be masked.
// Given the baseline that Load returned, it only sets the file's time, which spares a wait for the disk.
func (s Store) Save(key Key, shownTarget string, b *Baseline, now time.Time) error {
	paths := []string{filepath.Join(s.Dir, fileName(key.target))}
	if key.familyTarget != "" {
		paths = append(paths, filepath.Join(s.Dir, fileName(key.familyTarget)))
	}
	isUnchanged := b.storedAs == place{path: paths[0], shownTarget: shownTarget}
	for _, path := range paths {
		if isUnchanged && touchIfPrivate(path, now) {
			continue
		}
		if err := b.write(path, shownTarget, now); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes the baseline of a server, if it has one.
func (s Store) Remove(key Key) error {
	if err := os.Remove(filepath.Join(s.Dir, fileName(key.target))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b *Baseline) write(path, shownTarget string, now time.Time) error {
	file := storedFile{FormatVersion: formatVersion, Target: shownTarget, CreatedAt: now.UTC().Format(time.RFC3339), Items: b.entries}
	data, err := json.Marshal(file, asSent)
	if err == nil {
		err = atomicfile.WritePrivate(path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("the baseline %s cannot be written: %w", path, err)
	}
	return nil
}

// touchIfPrivate sets the time of a regular file that only its owner can read, and reports whether it did.
func touchIfPrivate(path string, now time.Time) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode() != 0o600 {
		return false
	}
	return os.Chtimes(path, now, now) == nil
}
