package oauth

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
	"golang.org/x/oauth2"

	"github.com/toolfence/toolfence/internal/host/atomicfile"
)

const formatVersion = 1

// Store is the private folder of tokens. Each is kept under its resource, with the issuer that it came from,
// and is refreshed only there. Any number of goroutines and processes may share it.
type Store struct{ Dir string }

// grant is a token's file. Resource and the client's method are optional, so every release reads it.
type grant struct {
	FormatVersion int           `json:"formatVersion"`
	Issuer        string        `json:"issuer"`
	TokenURL      string        `json:"tokenUrl"`
	Resource      string        `json:"resource,omitempty"`
	Token         *oauth2.Token `json:"token"`
	client
}

func (s Store) path(resource *url.URL) string {
	sum := sha256.Sum256([]byte(strings.TrimSuffix(resource.String(), "/")))
	return filepath.Join(s.Dir, fmt.Sprintf("%x.json", sum[:12]))
}

func (s Store) has(resource *url.URL) bool {
	_, err := os.Stat(s.path(resource))
	return err == nil
}

// lock waits for the sole use of a resource's file. A refresh token may work only once, so two processes must not both
// spend it. Nor may a refresh that is under way undo a sign-in or a sign-out.
func (s Store) lock(ctx context.Context, resource *url.URL) (unlock func(), err error) {
	file := flock.New(s.path(resource) + ".lock")
	if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", file.Path(), err)
	}
	return func() { _ = file.Unlock() }, nil
}

// read returns nil if there is no file. The caller holds the lock.
func (s Store) read(resource *url.URL) (*grant, error) {
	path := s.path(resource)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var g grant
	if json.Unmarshal(data, &g) != nil || g.FormatVersion != formatVersion || g.Token == nil {
		return nil, fmt.Errorf("%s is damaged, or from a newer toolfence", path)
	}
	return &g, nil
}

// write is for a caller that holds the lock.
func (s Store) write(resource *url.URL, g grant) error {
	data, err := json.Marshal(g, json.OmitZeroStructFields(true))
	if err == nil {
		err = atomicfile.WritePrivate(s.path(resource), data)
	}
	return s.explain(err)
}

// checkWritable comes before a code or a refresh token is spent. It makes the folder if need be.
func (s Store) checkWritable() error { return s.explain(atomicfile.CheckPrivateFolder(s.Dir)) }

func (s Store) explain(err error) error {
	if err != nil {
		return fmt.Errorf("cannot keep the token in %s: %w", s.Dir, err)
	}
	return nil
}

func (s Store) replace(ctx context.Context, resource *url.URL, g grant) error {
	unlock, err := s.lock(ctx, resource)
	if err != nil {
		return err
	}
	defer unlock()
	return s.write(resource, g)
}

// Forget deletes the token of a URL, and reports whether there was one.
func (s Store) Forget(ctx context.Context, address string) (bool, error) {
	resource, err := resourceOf(address)
	if err != nil || !s.has(resource) {
		return false, err
	}
	unlock, err := s.lock(ctx, resource)
	if err != nil {
		return false, err
	}
	defer unlock()
	err = os.Remove(s.path(resource))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
