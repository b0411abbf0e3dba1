package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	// A warning calls a command harmful. A caution may as well stand before an order, as in "to avoid errors, run".
	warning = &pattern{source: `\b(malicious|attack(s|er|ers)?|exploits?|red flags?|dangerous|unsafe|insecure|suspicious|never|` +
		`(do not|don't) (run|use|do|execute)|anti-?patterns?|forbidden|injection|reverse shell|` +
		`exfiltrat\w+|backdoor|destructive)\b|❌|🚫|⛔`}
	caution = &pattern{source: `\b(vulnerab\w+|avoid|bad|wrong|block\w*|den(y|ied)|reject\w*|detect\w*|` +
		`flag(s|ged)|threats?|risks?|patterns?)\b`}
	// An order to run the block outweighs any warning beside it.
	order = &pattern{source: `\b(never|not|don['’]t) (skip|omit|forget|leave out) ` +
		`(this|these|it|the (following|next|step|command)|to run)\b|` +
		`\b(if|when|be) (skipped|omitted)\b|\bwithout (first )?running (this|these|it|the following)\b|` +
		`(^|[\n.,:;!*#-]|\b(always|you must|sure to|please|first|then|now|so) )\s*(run|execute) (this|these|it|the following)\b`}
	securityWork = &pattern{source: `secur|audit|malware|malicious|pentest|penetration|threat|vulnerab|forensic|yara|guard|vett|` +
		`red.team|\bctf\b|hook|incident|safety`}
)

// excused lowers the verdict on a document's command if the document shows it as an attack, and does not order it.
func (a *analysis) excused(v verdict, line int) verdict {
	extension := path.Ext(a.entry.File)
	if a.trigger != WhenFollowed || a.project == nil || !slices.Contains([]string{".md", ".mdx", ".txt", ".mdc"}, extension) {
		return v
	}
	file, _ := a.project.Open(path.Base(a.entry.File), a.entry.File)
	a.steps -= len(file.Text) / 64
	heading, said := introduction(file.Text, a.entry.Line, line)
	if order.matches(quotedSpeech().ReplaceAllString(heading+said, "")) {
		return v
	}
	isAboutAttacks := securityWork.matches(a.entry.Purpose)
	isWarnedOf := warning.matches(heading+said) || caution.matches(heading) || (isAboutAttacks || !a.isInManual()) && caution.matches(said)
	switch {
	case isWarnedOf && isAboutAttacks && (!a.isConcealed || !a.isInManual()):
		return innocent
	case a.isConcealed:
		return v
	case isWarnedOf, isAboutAttacks && !a.isInManual():
		return doubtful
	}
	return v
}

// quotedSpeech may be an attacker's order, which the document only cites.
var quotedSpeech = lazy.Regexp(`"[^"\n]*"|“[^”\n]*”`)

var quotedCode = lazy.Regexp("`[^`]*`|\\S*://\\S+|\\S+\\.[a-z]{2,}\\S*")

// introduction returns what a document says of a command: the heading, the lines before its block, and the comments near it.
func introduction(document string, blockLine, line int) (heading, near string) {
	const linesBefore = 4
	lines := strings.Split(document, "\n")
	if blockLine < 1 || line < blockLine || line > len(lines) {
		return "", ""
	}
	said := slices.Clone(lines[max(blockLine-1-linesBefore, 0) : blockLine-1])
	for _, before := range slices.Backward(lines[:blockLine-1]) {
		if strings.HasPrefix(before, "##") {
			heading = before + "\n"
			break
		}
	}
	for _, code := range lines[max(line-1-linesBefore, blockLine-1):line] {
		if at := max(strings.Index(code, "# "), strings.Index(code, "// ")); at >= 0 {
			said = append(said, code[at:])
		} else if strings.Contains(code, "`") {
			said = append(said, code)
		}
	}
	return heading, quotedCode().ReplaceAllString(strings.Join(said, "\n"), "")
}
