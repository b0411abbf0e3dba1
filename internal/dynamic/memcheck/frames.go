package memcheck

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The analyzers and the C library are known by the start of an object's name, or by a part of a source file's path.
var (
	runtimeObjects = []string{"vgpreload_", "libc.", "libc-", "ld-", "libasan", "liblsan", "libstdc++", "libpthread", "libclang_rt"}
	runtimeSources = []string{
		"libsanitizer/", "compiler-rt/", "sysdeps/", "/csu/", "nptl/", "stdlib/abort.c", "assert/assert.c", "/usr/include/", "/rustc/",
	}
)

// isRuntime reports whether a frame is the analyzer's or the C library's, and not the program's own.
func isRuntime(object, file string) bool {
	name := filepath.Base(object)
	return slices.ContainsFunc(runtimeObjects, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc(runtimeSources, func(part string) bool { return strings.Contains(file, part) })
}

// relativePath spells a source file from the current folder, if it lies there.
func relativePath(file string) string {
	here, _ := os.Getwd() // without one the path stays as it is
	if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}
