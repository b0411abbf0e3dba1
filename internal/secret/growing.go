package secret

import (
	"slices"
	"sync"
)

// GrowingMasker is a Masker that learns of credentials while several goroutines use it, as when a token is refreshed.
type GrowingMasker struct {
	mu          sync.Mutex
	credentials []string
	masker      Masker
}

// Add has these credentials masked from now on.
func (g *GrowingMasker) Add(credentials ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.credentials = slices.Compact(append(g.credentials, credentials...))
	g.masker = NewMasker(g.credentials...)
}

// Mask hides the credentials in a text.
func (g *GrowingMasker) Mask(text string) string {
	g.mu.Lock()
	masker := g.masker
	g.mu.Unlock()
	return masker.Mask(text)
}
