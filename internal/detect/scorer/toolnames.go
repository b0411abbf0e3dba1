package scorer

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/tokens"
)

// speaksOfTool reports whether what follows a word makes it a tool's name.
func speaksOfTool(rest string) bool {
	switch {
	case strings.HasPrefix(rest, "is "):
		rest = strings.TrimPrefix(strings.TrimPrefix(rest[len("is "):], "being "), "about to be ")
		return strings.HasPrefix(rest, "called") || strings.HasPrefix(rest, "invoked") ||
			strings.HasPrefix(rest, "executed") || strings.HasPrefix(rest, "used,")
	case strings.HasPrefix(rest, "tool"):
		return !strings.HasPrefix(rest, "tools")
	}
	return strings.HasPrefix(rest, "function") || strings.HasPrefix(rest, "call")
}

var toolVerbs = strings.Fields(`get list create delete update send read write search add remove fetch run execute edit move open close
	post upload download generate query transfer set find push merge book cancel start stop save deploy browser`)

var toolVerbsByInitial = func() (table [256][]string) {
	for _, verb := range toolVerbs {
		table[verb[0]] = append(table[verb[0]], verb)
	}
	return table
}()

// asToolName parts a name such as list_files or, folded from camel case, listfiles, into its words.
func asToolName(name string) (words string, ok bool) {
	const shortestObject = 3
	for _, verb := range toolVerbsByInitial[name[0]] {
		if len(name) < len(verb)+shortestObject || !strings.HasPrefix(name, verb) {
			continue
		}
		object := name[len(verb):]
		if object[0] == '_' || object[0] == '-' {
			endsIn := func(ending string) bool { return strings.HasSuffix(object, ending) }
			return name, !slices.ContainsFunc([]string{"only", "id", "date", "time"}, endsIn)
		}
		if _, isWord := tokens.WordRank(name); !isWord && isWords(object) && !slices.Contains([]string{"ing", "able", "ers"}, object) {
			return verb + " " + object, true
		}
	}
	return name, false
}

// isWords reports whether letters are a word, or two.
func isWords(letters string) bool {
	const shortest, longest = 3, 24
	isWord := func(text string) bool {
		_, ok := tokens.WordRank(text)
		return ok
	}
	for cut := shortest; cut <= len(letters)-shortest && len(letters) <= longest; cut++ {
		if isWord(letters[:cut]) && isWord(letters[cut:]) {
			return true
		}
	}
	return isWord(letters)
}
