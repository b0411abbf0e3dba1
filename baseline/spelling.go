package baseline

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// Spelling is one way in which an approved launch was typed. Clients' allow-lists match on it. It approves nothing by itself.
type Spelling struct {
	// Name is that of the entry, if there was one.
	Name string
	// Either Command or URL is set, without any guard. A word that may hold a credential is all stars.
	Command []string
	URL     string
	// GuardFlags are those that this entry has behind the guard, besides the ones that every entry is given.
	GuardFlags []string
}

// addSpellings gives each a line, and leaves out repeats.
func (m *members) addSpellings(spellings []Spelling) {
	var lines []string
	for _, s := range spellings {
		var line members
		addWords := func(key string, words []string) {
			if len(words) > 0 {
				line.add(key, "["+strings.Join(quoteAll(words), ", ")+"]")
			}
		}
		line.addText("name", s.Name)
		addWords("command", s.Command)
		line.addText("url", s.URL)
		addWords("guardFlags", s.GuardFlags)
		lines = append(lines, "{"+strings.Join(line, ", ")+"}")
	}
	slices.Sort(lines)
	m.addList("typed", slices.Compact(lines), memberDepth)
}

func parseSpellings(list catalog.Value) (spellings []Spelling, fault *lockFault) {
	types := map[string]catalog.Type{"name": catalog.String, "command": catalog.Array, "url": catalog.String, "guardFlags": catalog.Array}
	for object := range list.Elements() {
		if fault := checkMembers(object, types); fault != nil {
			return nil, fault
		}
		if fault := checkTexts(object, "command", "guardFlags"); fault != nil {
			return nil, fault
		}
		s := Spelling{
			Name:       object.Get("name").Text(),
			Command:    textsIn(object.Get("command")),
			URL:        object.Get("url").Text(),
			GuardFlags: textsIn(object.Get("guardFlags")),
		}
		if (s.Command == nil) == (s.URL == "") {
			return nil, faultAt(object, "each value of typed needs either a command or a url")
		}
		spellings = append(spellings, s)
	}
	return spellings, nil
}
