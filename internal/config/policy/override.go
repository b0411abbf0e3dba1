package policy

import (
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/launch"
)

// Under returns a configuration with the targets of c and everything else from a trusted one, such as the base branch's.
// The trusted one's signature folders are taken from beside it, since those in the current folder are as open to editing as c.
func (c *Config) Under(trusted *Config) *Config {
	combined := *trusted
	combined.TargetsPath, combined.Targets, combined.Signatures = c.TargetsPath, slices.Clone(c.Targets), nil
	for _, folder := range trusted.Signatures {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(filepath.Dir(trusted.Path), folder)
		}
		combined.Signatures = append(combined.Signatures, folder)
	}
	// A waiver may go by a target's name, which must therefore not be given to another server.
	for i, t := range combined.Targets {
		if !slices.ContainsFunc(trusted.Targets, func(known Target) bool { return known.Name == t.Name && known.isSameAs(t) }) {
			combined.Targets[i].Name = ""
		}
	}
	for _, t := range trusted.Targets {
		if !slices.ContainsFunc(c.Targets, t.isSameAs) {
			combined.Dropped = append(combined.Dropped, t.identity())
		}
	}
	return &combined
}

func (t Target) isSameAs(other Target) bool { return t.identity() == other.identity() }

func (t Target) identity() string {
	if t.File != "" {
		return path.Clean(t.File)
	}
	return launch.Of(t.Spec()).Identity
}

// SignatureFolders returns those that a configuration names, as they are written, whatever else is wrong with it.
func SignatureFolders(path string) []string {
	var config struct{ Signatures []string }
	text, _ := textfile.Read(path, maxFileBytes) // a scan says what is wrong
	_ = yaml.Unmarshal(text, &config)
	return config.Signatures
}
