// Package script is the front end for JavaScript and TypeScript. esbuild strips the types, and its source map leads
// back to the lines that were written.
package script

import (
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
)

// Language describes JavaScript and TypeScript to the analysis.
var Language = &ir.Language{
	Name:         "javascript",
	Extensions:   []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
	Interpreters: []string{"node", "bun", "tsx", "deno"},

	HasExportsObject: true,

	FieldsBindReceiver:         true,
	OmittedArgumentsAreNothing: true,
	DecoratesMethodsAfterClass: true,

	EnvironmentHasProperties: true,
}

// Frontend reads JavaScript and TypeScript.
var Frontend = &lang.Frontend{
	Language:    Language,
	NewParser:   func() lang.Parser { return parser{} },
	NewResolver: newResolver,
}

var escapes = lang.Escapes{}
