package tree

import (
	"slices"
	"strings"
)

// packedDependencies are the folders in which a package carries others.
var packedDependencies = []string{"node_modules", "bower_components", "site-packages"}

// IsPackedDependencies reports whether a folder of this name holds other packages.
func IsPackedDependencies(name string) bool {
	return slices.Contains(packedDependencies, strings.ToLower(name))
}

// IsShipped reports whether a file or folder that is skipped in a project is a published package's own code all the same.
func IsShipped(name string) bool {
	name = strings.ToLower(name)
	isBundle := strings.HasSuffix(name, ".min.js") || strings.HasSuffix(name, ".bundle.js")
	return isBundle || slices.Contains(outputFolders, name) || slices.Contains(dependencyFolders, name) && !IsPackedDependencies(name)
}
