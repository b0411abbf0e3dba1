package guard

import "github.com/toolfence/toolfence/baseline"

// Release returns the release of its package that the server is approved at, or nil.
func (g *Gate) Release() *baseline.Release {
	for _, a := range g.current().approvals {
		if a.Release != nil {
			return a.Release
		}
	}
	return nil
}
