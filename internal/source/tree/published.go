package tree

import (
	"slices"
	"strings"
)

// IsPackedDependencies reports whether a folder of this name holds other packages.
func IsPackedDependencies(name string) bool {
	return slices.Contains(installedFolders, strings.ToLower(name))
}

// IsShipped reports whether a file or folder that is skipped in a project is a published package's own code all the same.
func IsShipped(name string) bool {
	name = strings.ToLower(name)
	isBundle := strings.HasSuffix(name, ".min.js") || strings.HasSuffix(name, ".bundle.js")
	return isBundle || slices.Contains(outputFolders, name) || slices.Contains(cacheFolders, name) || slices.Contains(historyFolders, name)
}
