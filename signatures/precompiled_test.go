package signatures

import (
	"bytes"
	"encoding/gob"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

var update = flag.Bool("update", false, "write builtin.bin")

func TestPrecompiledSignaturesAreTheFiles(t *testing.T) {
	fresh, err := compile(true, nil)
	if err != nil {
		t.Fatal(err)
	}
	// What a scan does not need would only cost time.
	for _, doc := range fresh.Documents {
		doc.Examples = examples{}
		for i := range doc.Patterns {
			p := &doc.Patterns[i]
			p.Sequence, p.With, p.Unless = nil, nil, ""
		}
	}
	if *update {
		file := bytes.NewBufferString(builtinDigest())
		if err := gob.NewEncoder(file).Encode(fresh); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile("builtin.bin", file.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
		precompiledFile = file.String()
	}
	if !strings.HasPrefix(precompiledFile, builtinDigest()) {
		t.Skip("a signature has changed, so builtin.bin is not used until go generate has run")
	}
	stored, isCurrent := precompiled()
	if !isCurrent || !cmp.Equal(stored, fresh, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(phrase.Matcher{})) {
		t.Error("builtin.bin is out of date; run go generate ./...")
	}
}

func TestAnEditedSignatureCountsBeforeItIsPrecompiled(t *testing.T) {
	original := termsFile
	t.Cleanup(func() { termsFile = original })
	termsFile = []byte("unused: word")
	if _, err := Load(); err == nil {
		t.Error("the signatures loaded although their terms are gone")
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		Load()
	}
}
