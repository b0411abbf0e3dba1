package results

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"
)

// contentBlock holds the members of a block of content whose meaning depends on each other. They come in any order.
type contentBlock struct {
	isMedia, isText, hasTextType bool
	data, blobs                  [][]byte
}

var signsOfTextType = []string{"text", "json", "xml", "yaml", "toml", "script", "message/", "charset"}

// keep takes note of a member, and reports whether that leaves nothing of it to read now.
func (b *contentBlock) keep(key string, value []byte) bool {
	switch key {
	case "type":
		kind := string(value)
		isMedia := kind == "image" || kind == "audio"
		b.isMedia, b.isText = b.isMedia || isMedia, b.isText || !isMedia
		return isMedia || kind == "text"
	case "mimeType":
		mimeType := strings.ToLower(string(value))
		isInType := func(sign string) bool { return strings.Contains(mimeType, sign) }
		b.hasTextType = b.hasTextType || slices.ContainsFunc(signsOfTextType, isInType)
		return false
	case "data":
		b.data = append(b.data, value)
	case "blob":
		b.blobs = append(b.blobs, value)
	default:
		return false
	}
	return true
}

// encodedTexts returns the block's data unless that is an image or a sound, and the text in its blobs.
func (b *contentBlock) encodedTexts() (texts [][]byte) {
	for _, data := range b.data {
		// Base64 has no spaces, and a client may show what it cannot decode.
		if !b.isMedia || b.isText || bytes.IndexByte(data, ' ') >= 0 {
			texts = append(texts, data)
		}
	}
	for _, blob := range b.blobs {
		decoded, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(blob, "=\r\n"))
		if err != nil {
			texts = append(texts, blob)
		}
		if b.hasTextType || utf8.Valid(decoded) {
			texts = append(texts, decoded)
		}
	}
	return texts
}
