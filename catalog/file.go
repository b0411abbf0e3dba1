package catalog

import (
	"errors"
	"fmt"
	"slices"
)

// errNotCatalog reports JSON that holds no list of tools, prompts or resources.
var errNotCatalog = errors.New("it holds no list of tools, prompts or resources")

// ErrMorePages reports a catalog file that is one page of a longer list.
var ErrMorePages = errors.New("it is one page of a longer list (it has a nextCursor), so the rest was not read")

// Read makes a catalog of a tools/list result, its JSON-RPC envelope, a bare array of tools, or the
// output of Marshal. With an error it still returns whatever it could read.
func Read(data []byte) (*Catalog, error) {
	c := &Catalog{}
	root, err := Parse(data)
	if err != nil {
		return c, err
	}
	if root.Type() == Array {
		return c, c.readBareArray(root)
	}
	results := resultsIn(root)
	if len(results) == 0 {
		if message := root.Get("error").Get("message").Text(); message != "" {
			return c, fmt.Errorf("it is an error reply, not a catalog: %s", message)
		}
		return c, errNotCatalog
	}
	if len(results) > 1 {
		c.RepeatedKeys = append(c.RepeatedKeys, "result")
	}
	for _, result := range results {
		if err := c.Add(result); err != nil {
			return c, err
		}
	}
	return c, whyPartial(results)
}

// resultsIn returns the objects that hold lists: the root itself, and each result of an envelope.
func resultsIn(root Value) []Value {
	var results []Value
	if hasList(root) {
		results = append(results, root)
	}
	for key, member := range root.Members() {
		if isSpellingOf(key, "result") && hasList(member) {
			results = append(results, member)
		}
	}
	return results
}

func hasList(object Value) bool {
	for key, member := range object.Members() {
		if _, ok := kindListedUnder(key); ok && member.Type() == Array {
			return true
		}
	}
	return false
}

func whyPartial(results []Value) error {
	leadsOn := func(cursor Value) bool { return cursor.Raw() != `""` && cursor.Raw() != "false" }
	for _, result := range results {
		for key, list := range result.Members() {
			if _, ok := kindListedUnder(key); ok && list.Type() != Array && list.Type() != Null {
				return fmt.Errorf("%q on line %d is not an array", key, list.Line())
			}
		}
		if slices.ContainsFunc(NextCursors(result), leadsOn) {
			return ErrMorePages
		}
	}
	return nil
}

func (c *Catalog) readBareArray(array Value) error {
	empty := true
	for element := range array.Elements() {
		if element.Get("name").Exists() {
			return c.addList(Tool, array)
		}
		empty = false
	}
	if empty {
		return nil
	}
	return errNotCatalog
}

// A catalog with more keys and values is saved with one line for each item. A line for each value would multiply its size.
const maxIndentedValues = 500_000

// Marshal writes the catalog as a file that Read accepts. rewrite gives the text to write for each
// string and key, so that the caller can mask credentials.
func (c *Catalog) Marshal(rewrite func(string) string) []byte {
	encoding := Encoding{Indent: 1, Rewrite: rewrite}
	size, values := 0, 0
	for _, item := range c.Items {
		size += len(item.Value.Raw())
		for range item.Value.Walk() {
			values++
		}
	}
	ofField, ofItem := encoding, encoding.deeper()
	if values > maxIndentedValues {
		ofField.Indent, ofItem.Indent = 0, 0
	}
	file := append(make([]byte, 0, size+size/8), "{\n"...)
	written := map[string]bool{}
	for _, field := range c.Of(ServerField) {
		key := rewrite(field.Value.keyNode().Text())
		if _, reserved := kindListedUnder(key); reserved || written[key] {
			key = fmt.Sprintf("%s.%d", key, field.Index)
		}
		written[key] = true
		file = append(appendQuoted(append(file, "  "...), key), ": "...)
		file = append(ofField.Append(file, field.Value), ",\n"...)
	}
	for _, kind := range Lists() {
		items := c.Of(kind)
		if len(items) == 0 && kind != Tool {
			continue
		}
		if kind != Tool {
			file = append(file, ",\n"...)
		}
		file = fmt.Appendf(file, "  %q: [", kind.ListKey())
		for i, item := range items {
			file = ofItem.Append(encoding.separate(file, i), item.Value)
		}
		file = encoding.close(file, len(items), ']')
	}
	return append(file, "\n}\n"...)
}
