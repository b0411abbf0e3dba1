package process

import (
	"errors"
	"path"
	"strings"
)

// isBatchFile reports whether Windows runs a program through cmd.exe. It ignores dots and spaces at the end of a name.
func isBatchFile(program string) bool {
	extension := strings.ToLower(path.Ext(strings.TrimRight(program, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// batchCommandLine returns the command line on which cmd.exe passes each argument to a batch file as plain text.
// The usual quoting is not enough, since cmd.exe knows no \" and expands variables even within quotes.
func batchCommandLine(script string, args []string) (string, error) {
	words := []string{quoteForBatch(script)}
	for _, arg := range args {
		if arg == "" || strings.ContainsFunc(arg, needsQuotes) {
			arg = quoteForBatch(arg)
		}
		words = append(words, arg)
	}
	line := strings.Join(words, " ")
	if strings.ContainsAny(line, "\r\n\x00") {
		return "", errors.New("an argument holds a line break, which cannot be passed safely to a .cmd or .bat file")
	}
	// The switches turn off AutoRun and !NAME!, and turn on the extensions that emptyExpansion needs.
	return `cmd.exe /d /v:off /e:on /s /c "` + line + `"`, nil
}

func needsQuotes(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune(`-_./:@+\`, r)
}

// emptyExpansion is no characters of a variable that is always set. After a percent sign, it keeps that from beginning a name.
const emptyExpansion = "%cd:~,%"

// quoteForBatch doubles a quote, so that cmd.exe stays within quotes both now and when a shim passes on %*.
func quoteForBatch(arg string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	backslashes := 0
	for _, r := range arg {
		switch r {
		case '"':
			quoted.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			quoted.WriteString("%" + emptyExpansion)
		default:
			quoted.WriteRune(r)
		}
		if r == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	// The program behind a shim takes backslashes before a quote in pairs.
	quoted.WriteString(strings.Repeat(`\`, backslashes) + `"`)
	return quoted.String()
}
