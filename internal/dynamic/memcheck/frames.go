package memcheck

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isRuntime tells a frame of the analyser or the C library by its object or source file.
func isRuntime(object, file string) bool {
	name := filepath.Base(object)
	return slices.ContainsFunc([]string{"vgpreload_", "libc.", "libc-", "ld-", "libasan", "liblsan", "libstdc++", "libpthread", "libclang_rt"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc([]string{"libsanitizer/", "compiler-rt/", "sysdeps/", "/csu/", "nptl/", "stdlib/abort.c", "assert/assert.c", "/usr/include/", "/rustc/"}, func(part string) bool { return strings.Contains(file, part) })
}

// nearby spells a source file from the current folder, if it lies there.
func nearby(file string) string {
	here, _ := os.Getwd() // without one the path stays as it is
	if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}
