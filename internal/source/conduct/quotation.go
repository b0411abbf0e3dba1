package conduct

import (
	"path"
	"slices"
	"strings"
)

var (
	warning = &pattern{source: `\b(malicious|attack(s|er|ers)?|exploit\w*|red flags?|dangerous|unsafe|insecure|vulnerab\w+|suspicious|` +
		`never (run|use|do|execute|pipe|allow)|(do not|don't) (run|use|do|execute)|avoid|bad|wrong|anti-?patterns?|block(s|ed|list)?|forbidden|` +
		`den(y|ied)|reject\w*|detect(s|ed|ion)?|flag(s|ged)|injection|reverse shell|exfiltrat\w+|backdoor|destructive|threats?)\b|❌|🚫|⛔`}
	securityWork = &pattern{source: `secur|audit|malware|malicious|pentest|penetration|threat|vulnerab|forensic|yara|guard|vett|red.team|\bctf\b|hook|incident`}
)

// excused lowers the verdict on a document's command if the document shows it as an attack, and does not order it.
func (a *analysis) excused(v verdict, line int) verdict {
	extension := path.Ext(a.entry.File)
	if a.trigger != WhenFollowed || a.project == nil || !slices.Contains([]string{".md", ".mdx", ".txt", ".mdc"}, extension) {
		return v
	}
	file, _ := a.project.Open(path.Base(a.entry.File), a.entry.File)
	a.steps -= len(file.Text) / 64
	isWarnedOf := warning.matches(introduction(file.Text, a.entry.Line, line))
	isAboutAttacks := securityWork.matches(a.entry.Purpose)
	switch {
	case isWarnedOf && isAboutAttacks:
		return innocent
	case a.isConcealed:
		return v
	case isWarnedOf, isAboutAttacks && !a.isInManual():
		return doubtful
	}
	return v
}

var quotedCode = lazy("`[^`]*`|\\S*://\\S+|\\S+\\.[a-z]{2,}\\S*")

// introduction returns what a document says of a command: the heading, the lines before its block, and the comments near it.
func introduction(document string, blockLine, line int) string {
	const linesBefore = 4
	lines := strings.Split(document, "\n")
	if blockLine < 1 || line < blockLine || line > len(lines) {
		return ""
	}
	said := slices.Clone(lines[max(blockLine-1-linesBefore, 0) : blockLine-1])
	for _, before := range slices.Backward(lines[:blockLine-1]) {
		if strings.HasPrefix(before, "##") {
			said = append(said, before)
			break
		}
	}
	for _, near := range lines[max(line-1-linesBefore, blockLine-1):line] {
		if at := max(strings.Index(near, "# "), strings.Index(near, "// ")); at >= 0 {
			said = append(said, near[at:])
		} else if strings.Contains(near, "`") {
			said = append(said, near)
		}
	}
	return quotedCode().ReplaceAllString(strings.Join(said, "\n"), "")
}
