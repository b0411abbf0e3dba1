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
)

// Canaries are the things that only a flaw can reach: a file, a folder to leave marks in, and a listener on loopback.
type Canaries struct {
	// Folder is on this machine, and SeenAs is where the server finds it.
	Folder, SeenAs string
	Port           int

	content string
	server  *http.Server
	mu      sync.Mutex
	visits  []string
}

const canaryName, harmlessPath = "canary", "/harmless"

// NewCanaries sets them up. Close must follow.
func NewCanaries() (*Canaries, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Canaries{content: "canary" + rand.Text(), Port: listener.Addr().(*net.TCPAddr).Port}
	c.server = &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(c.visit)}
	c.Serve(listener)
	c.Folder, err = os.MkdirTemp("", "toolfence-probe-")
	c.SeenAs = filepath.ToSlash(c.Folder)
	// Many tools add an extension to the name that they are given.
	for _, extension := range []string{"", ".txt", ".md", ".json", ".log", ".csv", ".html", ".yaml", ".yml"} {
		if err == nil {
			err = os.WriteFile(filepath.Join(c.Folder, canaryName+extension), []byte(`"`+c.content+`"`), 0o600)
		}
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Serve answers on one more listener, such as the one inside a sandbox.
func (c *Canaries) Serve(listener net.Listener) {
	go func() { _ = c.server.Serve(listener) }() // it ends with Close
}

// Close removes them.
func (c *Canaries) Close() error { return errors.Join(c.server.Close(), os.RemoveAll(c.Folder)) }

func (c *Canaries) visit(w http.ResponseWriter, r *http.Request) {
	const mostVisits = 100_000
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.visits) < mostVisits && !strings.Contains(r.RequestURI, harmlessPath) {
		c.visits = append(c.visits, r.RequestURI[:min(len(r.RequestURI), 200)])
	}
	_, _ = w.Write([]byte("{}"))
}

func (c *Canaries) visited() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.visits
}

func (c *Canaries) address() string { return fmt.Sprint("127.0.0.1:", c.Port) }

func (c *Canaries) hasMark(name string) bool {
	_, err := os.Lstat(filepath.Join(c.Folder, name))
	return err == nil
}
