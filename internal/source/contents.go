package source

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
	"github.com/toolfence/toolfence/internal/vocab"
)

// hasSetup reports whether the tree holds anything that an agent loads.
func (p *project) hasSetup() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.isSetup || f.configuration != nil })
}

// contents says what a tree without a server is, if it is anything that an agent loads.
func (p *project) contents() string {
	switch {
	case slices.ContainsFunc(p.files, func(f *file) bool { return f.Plugin == "." }):
		return vocab.HoldsPlugin
	case slices.ContainsFunc(p.files, func(f *file) bool { return f.Skill == "." }):
		return vocab.HoldsSkill
	case p.hasSetup():
		return vocab.HoldsSetup
	}
	return ""
}

var serverSigns = []string{"mcp.server", "fastmcp", "modelcontextprotocol", "tools/list", "mcp-framework", "mcpserver("}

// mayHoldServer reports whether any code but a skill's speaks of the protocol.
func (p *project) mayHoldServer() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool {
		return f.Role == tree.Code && f.Skill == "" && !f.IsSkipped && substr.HasAny(strings.ToLower(f.text), serverSigns)
	})
}

// unreadSetup fails a scan that could not read a skill's own file or a file of settings, which its client may well load.
// Beside a server, and for nested settings, the file is only a gap.
func (p *project) unreadSetup(c *catalog.Catalog, options Options) error {
	isNamed := options.Only != nil
	if !isNamed && (len(c.Items) > 0 || p.mayHoldServer()) {
		return nil
	}
	for _, f := range p.files {
		isSettings := f.Role == tree.Data && f.Skill == "" && (isNamed || !f.isNested())
		if f.isSetup && f.Fault != "" && !f.IsSkipped && (f.isSkillFile() || isSettings) {
			return &SetupError{File: p.shown(f.Path), Fault: f.Fault}
		}
	}
	return nil
}

// isNested tells settings that belong to a folder further down, such as a template, and not to the top one.
func (f *file) isNested() bool {
	folder := path.Dir(f.Path)
	isOfTop := strings.HasPrefix(folder, ".") || folder == "hooks" || f.Plugin == "."
	return !isOfTop || projectOf(f.Path) != "."
}

// SetupError reports a file that agents load or that runs unasked, and that could not be read.
type SetupError struct {
	File, Fault string
	// IsStarted is set for code that an install script or a hook runs.
	IsStarted bool
}

func (e *SetupError) Error() string {
	if e.IsStarted {
		return "an install script or a hook runs " + e.File + ", and " + e.Fault
	}
	return "agents load " + e.File + ", and " + e.Fault
}
