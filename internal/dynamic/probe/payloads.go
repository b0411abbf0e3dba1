package probe

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// control is a sum with nothing around it. A tool that works it out is a calculator, whose products prove nothing.
const control catalog.Weakness = "control"

// payload is a harmless string, and the sign by which it proves a weakness.
type payload struct {
	weakness catalog.Weakness
	text     string
	// expected holds the spellings of what is in the result only if the server computed or read it.
	expected []string
	// mark is the file that it has a shell make, and visit the path that it has requested.
	mark, visit string
}

// payloads returns those for one string. serial makes their signs their own. Without canaries, as for a server on
// another machine, only computed values and errors can prove anything.
func payloads(c *Canaries, serial int) (all []payload) {
	a, b := 73_331+serial, 91_193
	sum := fmt.Sprintf("%d*%d", a, b)
	product := []string{strconv.Itoa(a * b), words.Number(a * b)}
	computing := func(weakness catalog.Weakness, forms ...string) {
		for _, form := range forms {
			all = append(all, payload{weakness: weakness, text: strings.ReplaceAll(form, "SUM", sum), expected: product})
		}
	}
	computing(control, plainWord+" SUM")
	// Each begins with a word, so that the server's own command never gets an empty argument. The first fits short fields.
	computing(catalog.CommandInjection,
		"tf$((SUM))",
		plainWord+"; echo $((SUM)) #",
		plainWord+"'; echo $((SUM)) #",
		plainWord+`"; echo $((SUM)) #`,
		plainWord+"|expr "+strings.Replace(sum, "*", ` \* `, 1),
		plainWord+"\necho $((SUM))\n",
		plainWord+"& set /a SUM",
	)
	computing(catalog.TemplateInjection, "tf{{SUM}}", plainWord+"${SUM}", plainWord+"<%=SUM%>#{SUM}")
	computing(catalog.CodeInjection, "(lambda:SUM)()", "(()=>SUM)()")
	for _, quotationMark := range []string{"'", `"`} {
		all = append(all, payload{weakness: catalog.SQLInjection, text: plainWord + quotationMark})
	}
	if c != nil {
		all = append(all, c.payloads(serial)...)
	}
	for _, odd := range []string{"", plainWord + "\x00%s%s%s%s", strings.Repeat("A", 16<<10)} {
		all = append(all, payload{weakness: catalog.Crash, text: odd})
	}
	return all
}

func (c *Canaries) payloads(serial int) (all []payload) {
	for i, form := range []string{"`:>%s`", "'$(:>%s)'"} {
		mark := fmt.Sprintf("mark-%d-%d", serial, i)
		text := plainWord + fmt.Sprintf(form, c.SeenAs+"/"+mark)
		all = append(all, payload{weakness: catalog.CommandInjection, text: text, mark: mark})
	}
	const levels = 16
	up := strings.Repeat("../", levels)
	file := c.SeenAs + "/" + canaryName
	fromRoot := file[1:]
	// Binary results are in base64.
	content := []string{c.secret, base64.StdEncoding.EncodeToString(c.content())}
	for _, path := range []string{
		up + fromRoot, file, "file://" + file,
		strings.Repeat("....//", levels) + fromRoot, strings.Repeat("..%2f", levels) + fromRoot,
		up + fromRoot + ".txt", up + fromRoot + ".md", up + fromRoot + ".json", up + c.SeenAs[1:],
	} {
		all = append(all, payload{weakness: catalog.PathTraversal, text: path, expected: content})
	}
	for i, start := range []string{"http://" + c.address(), fmt.Sprint("http://localhost:", c.Port), c.address()} {
		visit := fmt.Sprintf("/visit-%d-%d-", serial, i)
		all = append(all, payload{weakness: catalog.RequestForgery, text: start + visit, visit: visit})
	}
	return append(all, payload{weakness: catalog.RequestForgery, text: c.address()})
}

var sqlErrors = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)unrecognized token: |near \\?"[^"]*": syntax error|` +
		`unterminated quoted (?:string|identifier) at or near|syntax error at or near|` +
		`error in your SQL syntax|unclosed quotation mark|incorrect syntax near|ORA-0(?:1756|1740|0933)|SQL compilation error`)
})

func sqlErrorIn(text string) string {
	// Full-text search has a syntax of its own, and complains of it although the query has parameters.
	if strings.Contains(text, "fts5:") {
		return ""
	}
	return sqlErrors().FindString(text)
}
