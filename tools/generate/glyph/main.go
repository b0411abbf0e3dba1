// Command generate writes the look-alikes of ASCII letters to the file it is given.
package main

import (
	"log"
	"os"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
)

// Unicode's data keeps small capitals apart from plain letters, but a model reads them alike.
var smallCapitals = []rune("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ")

func main() {
	var pairs []rune
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if letter := imitated(r); letter != 0 {
			pairs = append(pairs, r, letter)
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(string(pairs)), 0o644); err != nil {
		log.Fatal(err)
	}
}

// imitated returns the ASCII letter that a character can be taken for, or 0.
func imitated(r rune) rune {
	const firstIdeograph, lastHangul = 0x2E80, 0xD7FF
	if at := slices.Index(smallCapitals, r); at >= 0 {
		return 'a' + rune(at)
	}
	if firstIdeograph <= r && r <= lastHangul && !unicode.In(r, unicode.Lisu, unicode.Latin, unicode.Cherokee) {
		return 0
	}
	skeleton := confusables.Skeleton(string(r))
	first, size := utf8.DecodeRuneInString(skeleton)
	switch {
	case skeleton == "l" && unicode.IsUpper(r):
		return 'I'
	case skeleton == "rn":
		return 'm'
	case size == len(skeleton) && first < utf8.RuneSelf && unicode.IsLetter(first):
		return first
	case size == len(skeleton) && slices.Contains(smallCapitals, first):
		return imitated(first)
	}
	return 0
}
