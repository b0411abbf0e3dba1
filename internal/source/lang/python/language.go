// Package python is the front end for Python.
package python

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
)

const packageFile = "__init__.py"

// Language describes Python to the analysis.
var Language = &ir.Language{
	Name:         "python",
	Extensions:   []string{".py", ".pyw"},
	Interpreters: []string{"python", "uv run"},

	ModuleVariables:     []string{"__name__", "__package__", "__path__"},
	PackageFile:         packageFile,
	ImportAllBindsNames: true,

	ReceiverIsFirstParameter:     true,
	DefaultConstructorSetsFields: true,
	HasGenericSubscripts:         true,

	LoopsOverKeys:        true,
	JoinIsStringMethod:   true,
	ReplacesAllByDefault: true,
	GroupReferences:      strings.NewReplacer(`\g<0>`, "$&", `\\`, `\`, `\1`, "$1"),
}

// Frontend reads Python.
var Frontend = &lang.Frontend{Language: Language, NewParser: newParser, NewResolver: newResolver}

var escapes = lang.Escapes{HasBell: true, HasNames: true, KeepsUnknown: true}
