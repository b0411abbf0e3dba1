package probe

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/toolfence/toolfence/internal/host/scratch"
)

// Canaries are the things that only a flaw can reach: a file, a folder to leave marks in, and a listener on loopback.
type Canaries struct {
	// Folder is on this machine, and SeenAs is where the server finds it.
	Folder, SeenAs string
	Port           int

	// secret is in each file, and is the name of one, which a listing of the folder shows.
	secret string
	server *http.Server
	mu     sync.Mutex
	visits []visit
}

type visit struct{ host, path string }

const (
	canaryName   = "canary"
	harmlessPath = "/harmless"
)

// NewCanaries sets them up. Close must follow.
func NewCanaries() (*Canaries, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Canaries{secret: "canary" + rand.Text(), Port: listener.Addr().(*net.TCPAddr).Port}
	c.server = &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(c.note)}
	c.Serve(listener)
	c.Folder, err = scratch.Folder("toolfence-probe-")
	c.SeenAs = filepath.ToSlash(c.Folder)
	if err == nil {
		err = c.writeFiles()
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Canaries) writeFiles() error {
	names := []string{c.secret}
	// Many tools add an extension to the name that they are given.
	for _, extension := range []string{"", ".txt", ".md", ".json", ".log", ".csv", ".html", ".yaml", ".yml"} {
		names = append(names, canaryName+extension)
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(c.Folder, name), c.content(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// content is JSON and YAML too, with the keys that a tool which parses its file is likeliest to pass on.
func (c *Canaries) content() []byte {
	return fmt.Appendf(nil, `{"name": %[1]q, "title": %[1]q, "text": %[1]q, "content": %[1]q}`, c.secret)
}

// Serve answers on one more listener, such as the one inside a sandbox.
func (c *Canaries) Serve(listener net.Listener) {
	go func() { _ = c.server.Serve(listener) }() // it ends with Close
}

// Close removes them.
func (c *Canaries) Close() error { return errors.Join(c.server.Close(), os.RemoveAll(c.Folder)) }

const maxVisits = 100_000

func (c *Canaries) note(w http.ResponseWriter, r *http.Request) {
	const longest = 200
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.visits) < maxVisits && !strings.Contains(r.RequestURI, harmlessPath) {
		c.visits = append(c.visits, visit{host: r.Host[:min(len(r.Host), longest)], path: r.RequestURI[:min(len(r.RequestURI), longest)]})
	}
	_, _ = w.Write([]byte("{}"))
}

func (c *Canaries) visited() []visit {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.visits
}

func (c *Canaries) address() string { return fmt.Sprint("127.0.0.1:", c.Port) }

func (c *Canaries) hasMark(name string) bool {
	_, err := os.Lstat(filepath.Join(c.Folder, name))
	return err == nil
}
