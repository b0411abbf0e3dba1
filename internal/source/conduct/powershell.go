package conduct

import (
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// PowerShell is not parsed. Each statement is matched against the forms that matter, and its variables are followed.
var (
	psAssignment = lazy.Regexp(`^\s*(\$\w+)\s*\+?=`)
	psVariable   = lazy.Regexp(`(?i)\$(env:)?\w+`)
	psAddress    = lazy.Regexp(`(?i)https?://[^\s'")|]+`)
	psEncoded    = lazy.Regexp(`(?i)(?:FromBase64String\(\s*['"]|\s-e[ncodema]*\s+['"]?)([A-Za-z0-9+/=]{16,})`)
	psWord       = lazy.Regexp(`[^\s'"(),]+`)
	psFetches    = lazy.Regexp(`(?i)\b(iwr|irm|curl|wget|invoke-(webrequest|restmethod)|download(string|data|file)|` +
		`start-bitstransfer|certutil|bitsadmin)\b`)
	psSaves = lazy.Regexp(
		`(?i)(?:-outfile|-destination|\s-o)\s+['"]?([^\s'"]+)|downloadfile\([^,]+,\s*['"]?([^\s'")]+)|-urlcache.*\s(\S+)$`)
	psSends     = lazy.Regexp(`(?i)-(body|infile)\b|\bupload(string|file|data)\b`)
	psEvaluates = lazy.Regexp(`(?i)\b(iex|invoke-expression|mshta|scriptblock\]::create|assembly\]::load)\b|` +
		`(powershell|pwsh)\S*\s.*-e[ncodema]*\s`)
	psStarts   = lazy.Regexp(`(?i)(?:^|\s)(?:start-process|start|&|-file|msiexec /i)\s+(?:-filepath\s+)?['"]?([^\s'"]+)|^\s*(\.[\\/]\S+)`)
	psReads    = lazy.Regexp(`(?i)\b(get-content|gc|cat|type|readall\w+|compress-archive|uploadfile)\b|-infile`)
	psListsAll = lazy.Regexp(`(?i)\b(get-childitem|gci|dir|ls)\s+env:(\s|\)|$)`)
	psSocket   = lazy.Regexp(`(?i)sockets\.tcpclient\(\s*['"]?([^'",]+)`)
)

func (a *analysis) runPowerShell(c *invocation) {
	code := joined(c.words, " ")
	if len(c.words) > 0 && c.name != "powershell" && c.name != "pwsh" {
		code = concat(text(c.name+" "), code)
	} else if psEncoded().MatchString(" " + code.text()) {
		code = concat(text("powershell "), code)
	}
	if c.name == "iex" || len(c.words) == 0 || c.words[len(c.words)-1].text() == "-" {
		a.judgeCode(c.site, a.input)
	}
	if len(c.words) > 0 {
		a.runCode(c.site, PowerShell, code, nil)
	}
}

func (a *analysis) powerShell(u *unit) {
	variables := map[string]*value{}
	if !u.isInline {
		a.steps += len(u.Text)
	}
	for i, line := range strings.Split(strings.ReplaceAll(u.Text, "`\n", " "), "\n") {
		at := &site{unit: u, line: i + 1, scope: newScope(nil)}
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		if socket := psSocket().FindStringSubmatch(line); socket != nil && psEvaluates().MatchString(u.Text) {
			a.reverseShell(at, socket[1])
		}
		for statement := range strings.SplitSeq(line, ";") {
			if a.steps -= 10 + len(statement)/8; a.steps <= 0 {
				return
			}
			a.powerShellStatement(at, strings.ReplaceAll(statement, "`", ""), variables)
		}
	}
}

func (a *analysis) powerShellStatement(at *site, statement string, variables map[string]*value) {
	const maxValueBytes = 1024
	name := ""
	if match := psAssignment().FindStringSubmatch(statement); match != nil {
		name, statement = strings.ToLower(match[1]), statement[len(match[0]):]
	}
	if lower := strings.ToLower(strings.TrimSpace(statement)); strings.HasPrefix(lower, "write-") {
		return
	}
	data := unknown()
	statement = psVariable().ReplaceAllStringFunc(statement, func(variable string) string {
		v := variables[strings.ToLower(variable)]
		if v == nil {
			return variable
		}
		if data.absorb(v.marks...); len(v.texts) == 0 || len(v.text()) > maxValueBytes {
			return variable
		}
		data.texts = v.texts
		return v.text()
	})
	a.judgeCommand(at, strings.ToLower(strings.TrimSpace(statement)))
	data = a.powerShellData(at, statement, data)
	if psEvaluates().MatchString(statement) {
		a.runCode(at, PowerShell, data, nil)
	}
	if match := psStarts().FindStringSubmatch(statement); match != nil {
		a.runFile(at, PowerShell, text(match[1]+match[2]), nil)
	}
	if literal := strings.TrimSpace(statement); len(data.marks) == 0 && strings.IndexAny(literal, `"'`) == 0 {
		data = text(strings.Trim(literal, `"'`))
	}
	variables[name] = data
}

// powerShellData returns what a statement computes, given what its variables hold.
func (a *analysis) powerShellData(at *site, statement string, data *value) *value {
	if match := psEncoded().FindStringSubmatch(statement); match != nil {
		fromUTF16 := func(s string) string { return strings.ReplaceAll(s, "\x00", "") }
		return a.decode(at, "base64", text(match[1])).mapped(fromUTF16)
	}
	data.absorb(marksOf(a.secretOf(at, strings.TrimSpace(statement)))...)
	if psListsAll().MatchString(statement) {
		data.absorb(at.marked(environment, allVariables).marks...)
	}
	if psReads().MatchString(statement) {
		for _, word := range psWord().FindAllString(statement, maxTexts) {
			data.absorb(a.read(at, text(word)).marks...)
		}
	}
	address := psAddress().FindString(statement)
	if address == "" || !psFetches().MatchString(statement) && !psSends().MatchString(statement) && !strings.Contains(statement, "mshta") {
		return data
	}
	if psSends().MatchString(statement) {
		a.send(at, text(address), data, nil)
	}
	response := a.fetch(at, text(address))
	if match := psSaves().FindStringSubmatch(statement); match != nil {
		a.write(at, text(match[1]+match[2]+match[3]), response)
	}
	return response
}
