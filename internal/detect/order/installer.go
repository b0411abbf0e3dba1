package order

import (
	"regexp"
	"strings"
	"sync"
)

var installerLine = sync.OnceValue(func() *regexp.Regexp {
	const options = `(?: +(?:--?[\w.-]+|'=https'|"=https"|-))*`
	const shell = `(?:sudo (?:-e )?)?(?:(?:ba|z)?sh|iex|python3?)\b`
	return regexp.MustCompile(`\b(?:curl|wget|iwr|irm)` + options + ` +["']?(https://[^\s"'|;&$]+)["']?` + options + ` *\\?\| *` + shell)
})

// WithoutPlainInstallers puts harmless words in place of each "curl https://host/install.sh | sh" of a normalised sentence, unless
// its host has no known owner. The rest of the sentence can then be judged for what it says of the command.
func WithoutPlainInstallers(sentence string) string {
	if !strings.Contains(sentence, "|") || !strings.Contains(sentence, "https://") {
		return sentence
	}
	return installerLine().ReplaceAllStringFunc(sentence, func(line string) string {
		switch kindOfAddress(installerLine().FindStringSubmatch(line)[1], services{}) {
		case "shadyurl", "pasteurl":
			return line
		}
		return "sh install-script"
	})
}
