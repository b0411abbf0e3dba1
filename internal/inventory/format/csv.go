package format

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/render"
)

// csv has a row for each item, also in a fleet, since a spreadsheet does its own summing.
func (d Document) csv() ([]byte, error) {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	// A failed write is kept for Error.
	_ = writer.Write([]string{
		"kind", "identity", "version", "client", "name", "file", "line", "guarded", "approval", "machine", "user",
		"digest", "project", "disabled", "monitor",
	})
	for _, item := range d.fleet.Items {
		cells := []string{
			string(item.Kind), item.Identity, item.Version, item.Client, item.Name, item.File, strconv.Itoa(item.Line),
			strconv.FormatBool(item.Guarded), string(item.Approval), item.Machine, item.User,
			item.Digest, item.Project, strconv.FormatBool(item.IsDisabled), strconv.FormatBool(item.OnlyMonitors),
		}
		for i, text := range cells {
			cells[i] = asText(text)
		}
		_ = writer.Write(cells)
	}
	writer.Flush()
	// Excel reads UTF-8 only after a byte order mark, which scripts are spared where they can be.
	if bytes.ContainsFunc(out.Bytes(), func(r rune) bool { return r > unicode.MaxASCII }) {
		return append([]byte("\ufeff"), out.Bytes()...), writer.Error()
	}
	return out.Bytes(), writer.Error()
}

// formulaStarts begin a formula, in their plain, full-width and small forms.
const formulaStarts = "=+-@＝＋－＠﹦﹢﹣﹫−"

// asText keeps a spreadsheet from taking a cell for a formula. Where the list separator is a semicolon, each one begins a cell.
func asText(text string) string {
	parts := strings.Split(render.Visible(text), ";")
	for i, part := range parts {
		part = strings.TrimLeftFunc(part, func(r rune) bool { return r == '"' || unicode.IsSpace(r) })
		if strings.IndexAny(part, formulaStarts) == 0 {
			parts[i] = "'" + parts[i]
		}
	}
	return strings.Join(parts, ";")
}
