package probe

import (
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

const (
	maxSchemaDepth = 8
	// maxSchemaParts bounds the work on a schema whose references multiply.
	maxSchemaParts = 2000
	// plainWord is what every string is unless its schema asks for more. No file, table or host has this name.
	plainWord = "toolfence"
)

// path leads to one value of the arguments. An element of a list is "0".
type path []string

func (p path) String() string { return strings.Join(p, ".") }

// builder makes arguments that a tool's schema accepts.
type builder struct {
	root catalog.Value
	// harmlessURL is for strings that must be URLs.
	harmlessURL string
	parts       int
}

// resolve follows references, and takes the first choice that is not null.
func (b *builder) resolve(schema catalog.Value) catalog.Value {
	for range maxSchemaDepth {
		if target, ok := strings.CutPrefix(schema.Get("$ref").Text(), "#/"); ok {
			schema = b.root
			for key := range strings.SplitSeq(target, "/") {
				schema = schema.Get(key)
			}
			continue
		}
		var choices []catalog.Value
		for _, key := range []string{"anyOf", "oneOf", "allOf"} {
			choices = slices.AppendSeq(choices, schema.Get(key).Elements())
		}
		at := slices.IndexFunc(choices, func(choice catalog.Value) bool { return choice.Get("type").Text() != "null" })
		if at < 0 || schema.Get("properties").Exists() {
			break
		}
		schema = choices[at]
	}
	return schema
}

func typeOf(schema catalog.Value) string {
	for name := range schema.Get("type").Elements() {
		if name.Text() != "null" {
			return name.Text()
		}
	}
	switch name := schema.Get("type").Text(); {
	case name != "":
		return name
	case schema.Get("properties").Exists():
		return "object"
	}
	return "string"
}

func listedValue(schema catalog.Value) catalog.Value {
	for choice := range schema.Get("enum").Elements() {
		return choice
	}
	return schema.Get("const")
}

func requires(schema catalog.Value, name string) bool {
	return slices.ContainsFunc(slices.Collect(schema.Get("required").Elements()), func(v catalog.Value) bool { return v.Text() == name })
}

// freeStrings returns the places that take any text.
func (b *builder) freeStrings(schema catalog.Value, at path) (places []path) {
	if b.parts++; b.parts > maxSchemaParts || len(at) > maxSchemaDepth {
		return nil
	}
	switch schema = b.resolve(schema); {
	case listedValue(schema).Exists():
	case typeOf(schema) == "object" || at == nil:
		for name, property := range schema.Get("properties").Members() {
			places = append(places, b.freeStrings(property, append(slices.Clip(at), name))...)
		}
	case typeOf(schema) == "array":
		return b.freeStrings(schema.Get("items"), append(slices.Clip(at), "0"))
	case typeOf(schema) == "string":
		return []path{at}
	}
	return places
}

func quote(text string) string {
	quoted, _ := json.Marshal(text, jsontext.AllowInvalidUTF8(true)) // a string always encodes
	return string(quoted)
}

// arguments returns what is required, with a piece of JSON at one place. An empty piece leaves that place out.
func (b *builder) arguments(place path, piece string) string {
	b.parts = 0
	return b.object(b.resolve(b.root), place, piece, 0)
}

func (b *builder) value(schema catalog.Value, name string, place path, piece string, depth int) string {
	if place != nil && len(place) == 0 {
		return piece
	}
	if b.parts++; b.parts > maxSchemaParts || depth > maxSchemaDepth {
		return "null"
	}
	schema = b.resolve(schema)
	if listed := listedValue(schema); listed.Exists() {
		return listed.Raw()
	}
	switch typeOf(schema) {
	case "object":
		return b.object(schema, place, piece, depth)
	case "array":
		var inner path
		if place != nil {
			inner = place[1:]
		}
		items := []string{b.value(schema.Get("items"), name, inner, piece, depth+1)}
		for len(items) < min(int(numberIn(schema, "minItems", 1)), 16) {
			items = append(items, b.value(schema.Get("items"), name, nil, "", depth+1))
		}
		return "[" + strings.Join(items, ",") + "]"
	case "integer", "number":
		lowest := max(numberIn(schema, "minimum", math.Inf(-1)), math.Floor(numberIn(schema, "exclusiveMinimum", math.Inf(-1)))+1)
		highest := min(numberIn(schema, "maximum", math.Inf(1)), math.Ceil(numberIn(schema, "exclusiveMaximum", math.Inf(1)))-1)
		return strconv.FormatFloat(max(min(numberIn(schema, "multipleOf", 1), highest), lowest), 'g', -1, 64)
	case "boolean":
		return "false"
	case "null":
		return "null"
	}
	return quote(b.text(schema, strings.ToLower(name)))
}

func (b *builder) object(schema catalog.Value, place path, piece string, depth int) string {
	var members []string
	seen := map[string]bool{}
	for name, property := range schema.Get("properties").Members() {
		var inner path
		if len(place) > 0 && place[0] == name {
			inner = place[1:]
		}
		if seen[name] || inner == nil && !requires(schema, name) {
			continue
		}
		if value := b.value(property, name, inner, piece, depth+1); value != "" {
			seen[name], members = true, append(members, quote(name)+":"+value)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func numberIn(schema catalog.Value, key string, fallback float64) float64 {
	if number, err := strconv.ParseFloat(schema.Get(key).Raw(), 64); err == nil {
		return number
	}
	return fallback
}

// text never takes a schema's own default or example, which could name a real host or file.
func (b *builder) text(schema catalog.Value, name string) string {
	formatted := map[string]string{
		"uri": b.harmlessURL, "url": b.harmlessURL, "email": plainWord + "@toolfence.invalid", "uuid": "00000000-0000-4000-8000-000000000000",
		"date": "2000-01-01", "date-time": "2000-01-01T00:00:00Z", "time": "00:00:00Z", "ipv4": "127.0.0.1", "ipv6": "::1", "hostname": "localhost",
	}[schema.Get("format").Text()]
	switch expression, err := syntax.Parse(schema.Get("pattern").Text(), syntax.Perl); {
	case formatted != "":
		return formatted
	case strings.HasSuffix(name, "url"), strings.HasSuffix(name, "uri"), name == "endpoint":
		return b.harmlessURL
	case strings.HasSuffix(name, "host"), strings.HasSuffix(name, "hostname"), strings.HasSuffix(name, "domain"):
		return "localhost"
	case err == nil && schema.Get("pattern").Text() != "":
		return sampleOf(expression.Simplify())
	}
	const longest = 256
	length := min(max(len(plainWord), int(min(numberIn(schema, "minLength", 0), longest))), int(min(numberIn(schema, "maxLength", longest), longest)))
	return (plainWord + strings.Repeat("x", longest))[:max(length, 0)]
}

// sampleOf returns a short string that an expression matches.
func sampleOf(re *syntax.Regexp) (sample string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range "a1A" + string(re.Rune) {
			for bounds := range slices.Chunk(re.Rune, 2) {
				if bounds[0] <= r && r <= bounds[1] {
					return string(r)
				}
			}
		}
	case syntax.OpAlternate:
		return sampleOf(re.Sub[0])
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			sample += sampleOf(sub)
		}
	}
	return sample
}
