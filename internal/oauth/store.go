package oauth

import (
	"context"
	"crypto/sha256"
	"crypto/tls"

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
// and is refreshed only there.
type Store struct{ Dir string }

type grant struct {
	FormatVersion int           `json:"formatVersion"`
	Issuer        string        `json:"issuer"`
	TokenURL      string        `json:"tokenUrl"`
	ClientID      string        `json:"clientId"`
	ClientSecret  string        `json:"clientSecret,omitempty"`
	Token         *oauth2.Token `json:"token"`
}

func (s Store) path(resource *url.URL) string {
	sum := sha256.Sum256([]byte(strings.TrimSuffix(resource.String(), "/")))
	return filepath.Join(s.Dir, fmt.Sprintf("%x.json", sum[:12]))
}

func (s Store) save(resource *url.URL, g grant) error {
	data, err := json.Marshal(g, json.OmitZeroStructFields(true))
	if err == nil {
		err = atomicfile.WritePrivate(s.path(resource), data)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the token in %s: %w", s.Dir, err)
	}
	return nil
}

func readGrant(path string) (g grant, ok bool) {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &g) != nil {
		return grant{}, false
	}
	return g, g.FormatVersion == formatVersion && g.Token != nil
}

// Token returns a current access token for a URL, or "" if nobody has signed in to it.
func (s Store) Token(ctx context.Context, address string, config *tls.Config) (string, error) {
	resource, err := resourceOf(address)
	if err != nil {
		return "", err
	}
	path := s.path(resource)
	if _, err := os.Stat(path); err != nil {
		return "", nil
	}
	// A refresh token may work only once, so two scans must not both spend it.
	guard := flock.New(path + ".lock")
	if _, err := guard.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = guard.Unlock() }()
	g, ok := readGrant(path)
	if !ok {
		return "", fmt.Errorf("%s is damaged, or from a newer toolfence", path)
	}
	if g.Token.Valid() {
		return g.Token.AccessToken, nil
	}
	server := newServer(ctx, resource, config)
	client := &oauth2.Config{
		ClientID:     g.ClientID,
		ClientSecret: g.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	if g.Token, err = client.TokenSource(server.withClient(ctx), g.Token).Token(); err != nil {
		return "", tokenError(err)
	}
	return g.Token.AccessToken, s.save(resource, g)
}

// Forget deletes the token of a URL, and reports whether there was one.
func (s Store) Forget(address string) (bool, error) {
	resource, err := resourceOf(address)
	if err != nil {
		return false, err
	}
	err = os.Remove(s.path(resource))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
