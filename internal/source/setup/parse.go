package setup

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// Parse reads a file of settings, and gives every value its line. An empty file has no root.
func Parse(name, text string) (*datum.Node, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".toml":
		root, err := datum.TOML([]byte(text))
		if err == nil {
			addLines(root, datum.Locate(root, []byte(text), datum.TOMLSyntax), lineEnds(text), 1)
		}
		return root, err
	case ".yaml", ".yml":
		documents, err := datum.YAML([]byte(text))
		if len(documents) == 0 {
			return nil, err
		}
		return documents[0], err
	}
	if strings.TrimSpace(string(datum.Standardize([]byte(text)))) == "" {
		return nil, nil
	}
	return datum.JSON([]byte(text))
}

func lineEnds(text string) (offsets []int) {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		offsets = append(offsets, end)
	}
	return offsets
}

func addLines(n *datum.Node, positions datum.Positions, ends []int, parentLine int) {
	n.Line = parentLine
	if keys := positions[n].Keys; len(keys) > 0 {
		before, _ := slices.BinarySearch(ends, keys[0].Start+1)
		n.Line = before + 1
	}
	for _, child := range n.Children {
		addLines(child, positions, ends, n.Line)
	}
}

// HasSettings reports whether a file holds an agent's settings, wherever it lies. A catalog, which may be large, does not.
func HasSettings(name, text string) bool {
	if strings.Contains(text, `"inputSchema"`) && FormatOf(filepath.ToSlash(name), "") == NotSetup {
		return false
	}
	keys := []string{"hooks", "permissions", "env", "tasks", "sandbox", "apikeyhelper", "statusline", "enableallprojectmcpservers"}
	root, _ := Parse(name, text) // what cannot be parsed shows no key
	isCatalog := !root.Is(datum.Map) || slices.ContainsFunc(root.Every("tools", "prompts", "resources", "resourcetemplates"), isListOfMaps)
	return !isCatalog && root.Get("result", "serverinfo") == nil && (root.Get(keys...) != nil || len(Read(root)) > 0)
}

func isListOfMaps(n *datum.Node) bool {
	return n.Is(datum.List) && slices.ContainsFunc(n.Children, func(child *datum.Node) bool { return child.Is(datum.Map) })
}
