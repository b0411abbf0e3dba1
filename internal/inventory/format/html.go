package format

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

var (
	//go:embed page.css
	styleSheet string
	//go:embed page.js
	script string
)

// markup is HTML. A page takes any other string for text, and escapes it.
type markup string

type page struct{ strings.Builder }

func (p *page) put(format markup, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(render.Visible(text))
	}
	fmt.Fprintf(&p.Builder, string(format), escaped...)
}

// sourceOf names a script or a style sheet in a content policy. A browser hashes it with plain line ends.
func sourceOf(code string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(code, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// html is one file that loads nothing. Its check boxes need no script, and its policy allows only the one that sorts and searches.
func (d Document) html() []byte {
	t := d.table()
	p := &page{}
	p.put("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n")
	fmt.Fprintf(&p.Builder, `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; `+
		`script-src %s; img-src data:; base-uri 'none'; form-action 'none'">`+"\n", sourceOf(styleSheet), sourceOf(script))
	p.put("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" href=\"data:,\">\n")
	p.put("<title>toolfence inventory: %s</title>\n", t.subject)
	p.WriteString("<style>" + styleSheet + "</style>\n")
	p.put("<body>\n<h1>toolfence inventory: %s</h1>\n<p class=\"soft\">%s</p>\n", t.subject, t.totals)
	if !d.fleet.Complete {
		p.put("<details class=\"problems\"><summary><b>Incomplete:</b> %s</summary><ul>\n", d.shortfall())
		for _, problem := range d.Problems() {
			p.put("<li>%s\n", Sentence(problem))
		}
		p.put("</ul></details>\n")
	}
	if len(t.rows) > 0 {
		p.filters(t)
		p.table(t, d.one == nil)
		p.WriteString("<script>" + script + "</script>\n")
	}
	p.put("</body>\n</html>\n")
	return []byte(p.String())
}

// filters are check boxes, by which the style sheet hides the rows of the class that each is named after.
func (p *page) filters(t table) {
	box := func(class, label string, is func(row) bool) {
		if count := t.countRows(is); count > 0 {
			const checkBox = "<label class=\"%[1]s\"><input type=\"checkbox\" id=\"%[1]s\" checked> %s <span>%s</span></label>\n"
			p.put(checkBox, class, label, words.Number(count))
		}
	}
	p.put("<div class=\"filters\">\n<fieldset><legend>Approval</legend>\n")
	for _, approval := range inventory.Approvals() {
		box(string(approval), labelOf(approval), func(r row) bool { return r.approval == approval })
	}
	p.put("</fieldset>\n<fieldset><legend>Kind</legend>\n")
	for _, kind := range inventory.Kinds() {
		box(string(kind), string(kind), func(r row) bool { return r.kind == kind })
	}
	p.put("</fieldset>\n<fieldset><legend>Guard</legend>\n")
	p.put("<label><input type=\"checkbox\" id=\"bare\"> only unguarded servers <span>%s</span></label>\n",
		words.Number(t.countRows(func(r row) bool { return r.isUnguarded })))
	p.put("</fieldset>\n</div>\n")
	p.put("<p id=\"finder\" hidden><input type=\"search\" id=\"search\" aria-label=\"Search the rows\" placeholder=\"Search\">\n")
	p.put("<span id=\"shown\" class=\"soft\" role=\"status\"></span></p>\n")
}

func (p *page) table(t table, foldsPlaces bool) {
	p.put("<table>\n<thead><tr>")
	for _, c := range t.columns {
		if c.title == approvalTitle {
			p.put("<th scope=\"col\" aria-sort=\"ascending\">%s", c.title)
		} else {
			p.put("<th scope=\"col\">%s", c.title)
		}
	}
	p.put("\n<tbody>\n")
	for _, r := range t.rows {
		classes := string(r.approval) + " " + string(r.kind)
		if r.isUnguarded {
			classes += " bare"
		}
		p.put("<tr class=\"%s\">", classes)
		for i, c := range r.cells {
			p.cell(t.columns[i], c)
			if t.columns[i].title == identityTitle {
				p.places(r.places, foldsPlaces)
			}
			p.put("</td>")
		}
		p.put("\n")
	}
	p.put("</table>\n")
}

func (p *page) cell(of column, c cell) {
	p.put("<td data-title=\"%s\"", of.title)
	if c.rank != "" {
		p.put(" data-rank=\"%s\"", c.rank)
	}
	p.put(">")
	switch of.title {
	case identityTitle:
		p.put("<code>%s</code>", c.text)
	case approvalTitle:
		for share := range strings.SplitSeq(c.text, ", ") {
			p.put("<b>%s</b> ", share)
		}
	default:
		p.put("%s", c.text)
	}
}

func (p *page) places(places []string, isFolded bool) {
	if isFolded {
		p.put("<details><summary>Who has it</summary>")
	}
	for _, place := range places {
		p.put("<p class=\"place\">%s</p>", place)
	}
	if isFolded {
		p.put("</details>")
	}
}
