package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

// compareWithNode compares tools alone, as the Node program kept nothing else.
func (b *Baseline) compareWithNode(c *catalog.Catalog) (differences []Difference) {
	lastOfName := map[string]*catalog.Item{}
	tools := c.Of(catalog.Tool)
	for _, tool := range tools {
		lastOfName[tool.Name] = tool
	}
	for _, tool := range tools {
		hash, known := b.nodeHashes[tool.Name]
		// Of several tools with one name, Node kept the hash of the last.
		hasChanged := tool == lastOfName[tool.Name] && !slices.Contains(nodeHashes(tool), hash)
		if !known || hasChanged {
			differences = append(differences, Difference{Kind: catalog.Tool, Name: tool.Name, Added: !known, After: tool})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.nodeHashes)) {
		if lastOfName[name] == nil {
			differences = append(differences, Difference{Kind: catalog.Tool, Name: name})
		}
	}
	return differences
}

// nodeHashes returns the hashes that the earlier and the later Node program gave a tool.
func nodeHashes(tool *catalog.Item) []string {
	hash := func(text []byte) string {
		sum := sha256.Sum256(text)
		return hex.EncodeToString(sum[:8])
	}
	text := []byte(tool.Name + "\n" + tool.Description() + "\n")
	text = stringify(text, tool.Value.Get("inputSchema"), "type", "properties", "required")
	hashes := []string{hash(text)}
	if annotations := tool.Value.Get("annotations"); annotations.Exists() {
		text = stringify(append(text, '\n'), annotations, "title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
		hashes = append(hashes, hash(text))
	}
	return hashes
}

// stringify appends what JSON.stringify gives for a parsed value, with some keys moved to the front.
func stringify(dst []byte, v catalog.Value, first ...string) []byte {
	separate := func() {
		if last := dst[len(dst)-1]; last != '[' && last != '{' {
			dst = append(dst, ',')
		}
	}
	switch v.Type() {
	case catalog.Object:
		dst = append(dst, '{')
		keys, values := javaScriptMembers(v, first)
		for _, key := range keys {
			separate()
			dst, _ = jsontext.AppendQuote(dst, key)
			dst = stringify(append(dst, ':'), values[key])
		}
		return append(dst, '}')
	case catalog.Array:
		dst = append(dst, '[')
		for element := range v.Elements() {
			separate()
			dst = stringify(dst, element)
		}
		return append(dst, ']')
	case catalog.Number:
		number, err := strconv.ParseFloat(v.Raw(), 64)
		if err != nil {
			return append(dst, "null"...)
		}
		return jsontext.AppendFloat(dst, cmp.Or(number, 0), 64) // Or turns -0 into 0
	}
	return catalog.Encoding{}.Append(dst, v)
}

// javaScriptMembers orders keys as a JavaScript object does: array indexes first, and each key once.
func javaScriptMembers(object catalog.Value, first []string) (keys []string, values map[string]catalog.Value) {
	values = map[string]catalog.Value{}
	for key, value := range object.Members() {
		if _, repeated := values[key]; !repeated {
			keys = append(keys, key)
		}
		values[key] = value
	}
	rank := func(key string) uint64 {
		if index, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(index, 10) == key {
			return index
		}
		if at := slices.Index(first, key); at >= 0 {
			return math.MaxUint32 + uint64(at)
		}
		return math.MaxUint64
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return keys, values
}
