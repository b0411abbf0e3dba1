package datum

import (
	"bytes"

	"github.com/tidwall/jsonc"
)

// Standardize returns a copy of JSON with spaces for its comments and trailing commas, so that every value keeps its line.
func Standardize(text []byte) []byte {
	// For a client, any line ending ends a comment.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return jsonc.ToJSONInPlace(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")))
}
