// Command generate writes the rank table of o200k_base to the file it is given.
package main

import (
	"log"
	"os"

	"github.com/tiktoken-go/tokenizer"

	"github.com/toolfence/toolfence/internal/detect/tokens/ranktable"
)

const ordinaryTokens = 199_998

func main() {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		log.Fatal(err)
	}
	vocabulary := make([]string, ordinaryTokens)
	for rank := range vocabulary {
		if vocabulary[rank], err = codec.Decode([]uint{uint(rank)}); err != nil {
			log.Fatal(err)
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(ranktable.Build(vocabulary)), 0o644); err != nil {
		log.Fatal(err)
	}
}
