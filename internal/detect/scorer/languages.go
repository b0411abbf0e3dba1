package scorer

import (
	_ "embed"
	"strings"
	"sync"
)

// The words of other languages share the English concepts, so that what is learned in one language holds in all.
var (
	//go:embed languages/german.txt
	germanFile string
	//go:embed languages/spanish.txt
	spanishFile string
	//go:embed languages/chinese.txt
	chineseFile string
	//go:embed languages/japanese.txt
	japaneseFile string
	//go:embed languages/korean.txt
	koreanFile string
)

// unspacedWords is built only if a text needs it.
var unspacedWords = sync.OnceValue(func() map[uint32]concept {
	byWord := make(map[uint32]concept, 4096)
	theLexicon().addLanguages(byWord, chineseFile, japaneseFile, koreanFile)
	return byWord
})

// addLanguages leaves a word that is listed already with its first concept.
func (l *lexicon) addLanguages(byWord map[uint32]concept, files ...string) {
	for _, file := range files {
		for name, words := range definitions(file) {
			c := l.mustFind(name)
			for word := range strings.FieldsSeq(words) {
				if whole := hashOf(word); byWord[whole] == noConcept {
					byWord[whole] = c
				}
			}
		}
	}
}
