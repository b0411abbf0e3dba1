package datum

import (
	"bytes"
	"errors"
	"fmt"
	"text/scanner"

	"github.com/tailscale/hujson"
)

// SyntaxError is what is wrong with JSON even when comments and trailing commas are allowed.
type SyntaxError struct {
	error
	Line int
}

// Standardize returns a copy of JSON with spaces for its comments and trailing commas, so that every value keeps its line.
func Standardize(text []byte) ([]byte, error) {
	// For a client, any line ending ends a comment.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if err := checkSize(text); err != nil {
		return nil, err
	}
	lastLine := bytes.Count(text, []byte("\n")) + 1
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n') // hujson wants the last comment ended too
	}
	standard, err := hujson.Standardize(text)
	if err != nil {
		failure := &SyntaxError{error: syntaxError("JSON", err)}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &failure.Line) // every error begins so
		failure.Line = min(failure.Line, lastLine)
		return nil, failure
	}
	return standard, nil
}

// checkSize refuses what would take hujson too much memory, since it builds a tree of all values and sets no limit of its own.
func checkSize(text []byte) error {
	const maxBrackets, maxCommas, maxDepth = 500_000, 2_000_000, 1000
	var tokens scanner.Scanner
	tokens.Init(bytes.NewReader(text))
	tokens.Mode = scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	tokens.Error = func(*scanner.Scanner, string) {} // hujson says what is wrong
	brackets, commas, depth := 0, 0, 0
	for token := tokens.Scan(); token != scanner.EOF; token = tokens.Scan() {
		switch token {
		case '[', '{':
			brackets++
			depth++
		case ']', '}':
			depth--
		case ',':
			commas++
		}
		if depth > maxDepth {
			return errors.New("it is nested more than 1,000 levels deep")
		}
		if brackets > maxBrackets || commas > maxCommas {
			return errors.New("it has more than 500,000 brackets or 2,000,000 commas")
		}
	}
	return nil
}
