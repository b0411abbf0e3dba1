package tokens

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"
)

// The reference splits such a line, although o200k_base has single tokens for it.
var blankLineWithSpaces = regexp.MustCompile("\n[ \t\u00a0]+[\r\n]")

func TestCountAgreesWithTheReferenceTokenizer(t *testing.T) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	parts := []string{"Returns", " the", "HTTPServer", "camelCase", "it's", "WE'LL", " ", "  ", "\n", "\r\n", "\t", "12345",
		`{"type":`, "},", "://", "/",
		"_", "서버", "计算两数", "é", "e\u0301", "Привет", "👨‍👩‍👧", "zxqvkw", "…", "\u00a0", "ǅ"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text strings.Builder
		for range 1 + random.IntN(7) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		if blankLineWithSpaces.MatchString(text.String()) {
			continue
		}
		want, _ := codec.Count(text.String())
		if got := Count(text.String()); got != want {
			t.Fatalf("Count(%q) = %d, want %d", text.String(), got, want)
		}
	}
}

func TestCountOfOneEndlessWord(t *testing.T) {
	if got := Count(strings.Repeat("a", 1<<16)); got != 1<<13 {
		t.Errorf("got %d tokens, want one for every eight letters", got)
	}
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat(`{"name":"lookup_city","description":"Returns the population of a city, from the gazetteer."}`, 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Count(text)
	}
}

func TestCountBytesAgreesWithCountAcrossWindows(t *testing.T) {
	text := strings.Repeat(`{"name": "größe", "enum": [0, 12345, "日本語"]}  `+strings.Repeat("x", 200), 1000)
	if got, want := CountBytes([]byte(text)), Count(text); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
