package conduct

import (
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// decoders undo an encoding. Each returns as much as it could read, which may be nothing.
var decoders = map[string]func(string) string{
	"base64": fromBase64,
	"base32": func(s string) string { return readAll(base32.NewDecoder(base32.StdEncoding, strings.NewReader(s))) },
	"base85": func(s string) string { return readAll(ascii85.NewDecoder(strings.NewReader(s))) },
	"hex": func(s string) string {
		return readAll(hex.NewDecoder(strings.NewReader(strings.Join(strings.Fields(s), ""))))
	},
	"compression":     decompress,
	"rot13":           rot13,
	"rot_13":          rot13,
	"reversal":        reverse,
	"character codes": fromCodes,
	"percent signs": func(s string) string {
		plain, _ := url.PathUnescape(s) // "" stands for failure
		return plain
	},
	"a cipher or bytecode": func(string) string { return "" },
}

func readAll(r io.Reader) string {
	plain, _ := io.ReadAll(io.LimitReader(r, maxTextBytes)) // what was read before an error is still evidence
	return string(plain)
}

func fromBase64(s string) string {
	s = strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(s)
	return readAll(base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(s)))
}

func decompress(s string) string {
	if r, err := gzip.NewReader(strings.NewReader(s)); err == nil {
		return readAll(r)
	}
	if r, err := zlib.NewReader(strings.NewReader(s)); err == nil {
		return readAll(r)
	}
	if strings.HasPrefix(s, "BZh") {
		return readAll(bzip2.NewReader(strings.NewReader(s)))
	}
	return readAll(flate.NewReader(strings.NewReader(s)))
}

func rot13(s string) string {
	return strings.Map(func(r rune) rune {
		for _, first := range "aA" {
			if r >= first && r < first+26 {
				return first + (r-first+13)%26
			}
		}
		return r
	}, s)
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func fromCodes(s string) string {
	var plain []rune
	for word := range strings.FieldsSeq(s) {
		code, err := strconv.ParseInt(word, 0, 32)
		if err != nil {
			return ""
		}
		plain = append(plain, rune(code))
	}
	return string(plain)
}

// decode returns what an encoded value holds.
func (a *analysis) decode(at *site, encoding string, encoded *value) *value {
	result, s := carrying(encoded), encoded.text()
	if isWhole(s) {
		if plain := decoders[encoding](s); plain != "" {
			result.texts = []string{plain}
			a.steps -= len(plain) / 64
		}
	} else if encoding == "percent signs" || encoding == "reversal" {
		return result // everyday work on data that is not written in the code
	}
	return result.absorb(mark{origin: decoded, what: encoding, isFixed: isWhole(s), at: at.place()})
}

// parsed returns the data in a text of JSON or YAML, in which code may keep an address or a command.
func (a *analysis) parsed(source *value) *value {
	const maxBytes = 32 << 10
	s := source.text()
	if !isWhole(s) || len(s) > maxBytes || len(source.fields)+len(source.items) > 0 {
		return source
	}
	a.steps -= len(s) / 8
	documents, err := datum.YAML([]byte(s))
	if err != nil || len(documents) == 0 {
		return source
	}
	return fromDatum(documents[0], source.marks)
}

func fromDatum(n *datum.Node, marks []mark) *value {
	v := &value{marks: marks}
	if n.Text != "" {
		v.texts = []string{n.Text}
	}
	for _, child := range n.Children {
		if n.Is(datum.Map) {
			v.set(child.Key, fromDatum(child, marks))
		} else {
			v.items = append(v.items, fromDatum(child, marks))
		}
	}
	return v
}
