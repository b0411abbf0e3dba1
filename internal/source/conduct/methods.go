package conduct

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	// keepingMethods return much the same text as their receiver has.
	keepingMethods = []string{
		"decode", "encode", "strip", "rstrip", "lstrip", "trim", "read", "readlines", "expanduser", "resolve", "absolute", "as_posix",
		"getvalue", "copy", "slice", "catch", "finally", "sort", "__enter__",
	}
	// testingMethods return none of their receiver's data.
	testingMethods = []string{
		"exists", "is_file", "is_dir", "startswith", "endswith", "startsWith", "endsWith", "includes", "has", "test", "indexOf", "count",
		"digest", "hexdigest", "stat", "sign",
	}
	pickingMethods = []string{"match", "search", "group", "exec", "find", "fetchone"}
	writingMethods = []string{"write", "writelines", "writestr", "end", "send", "sendall", "sendmail", "send_message", "storbinary", "emit"}
	addingMethods  = []string{"append", "push", "add", "extend", "unshift", "insert", "update", "set", "attach", "set_content"}
)

// callMethod knows the methods of texts, collections and streams. It returns nil for any other.
func (a *analysis) callMethod(c *call, method string) *value {
	receiver, first := c.receiver, c.arg(0)
	switch {
	case method == "%resolve":
		if resolve := c.callee; resolve.file != nil {
			resolve.file.content = either(resolve.file.content, first)
		}
	case receiver.isArchive && (method == "add" || method == "write"):
		a.pour(c.site, a.read(c.site, first), receiver)
	case receiver.isArchive && strings.HasPrefix(method, "extract"):
		a.unpacked = receiver.marks
	case method == "sendto":
		a.send(c.site, c.arg(1).element(), first, nil)
	case slices.Contains(writingMethods, method):
		a.pour(c.site, either(first, carrying(c.args)), receiver)
	case method == "pipe":
		a.pour(c.site, receiver, first)
		return first
	case method == "communicate":
		return list(receiver, unknown())
	case method == "setdefault":
		if receiver.field(first.text()) == nil {
			receiver.set(first.text(), c.arg(1))
		}
		return receiver.field(first.text())
	case slices.Contains(addingMethods, method):
		a.add(receiver, method, c.args)
	case method == "get" && len(c.args.items) > 0 && (receiver.name == "" || a.actOf(receiver.name) == "environment"):
		return either(a.index(c.site, receiver, first), c.arg(1))
	case method == "items":
		return entriesOf(receiver)
	case method == "values":
		return valuesOf(receiver)
	case method == "map" || method == "forEach" || method == "flatMap":
		return a.mapItems(c)
	case method == "filter":
		a.callBack(c, receiver.element())
		return cmp.Or(a.chosenVariables(c), receiver)
	case method == "then":
		return either(a.callBack(c, receiver), unknown())
	case slices.Contains(testingMethods, method):
	case slices.Contains(pickingMethods, method):
		return asPart(carrying(receiver, c.args), true)
	default:
		return a.callTextMethod(c, method)
	}
	return unknown()
}

func (a *analysis) callTextMethod(c *call, method string) *value {
	receiver, first := c.receiver, c.arg(0)
	switch {
	case method == "toString" && decoders[first.text()] != nil:
		return carrying(receiver)
	case method == "toString" || slices.Contains(keepingMethods, method) && len(receiver.texts)+len(receiver.items) > 0:
		return receiver
	case method == "join":
		parts, separator := receiver, first
		if c.module.Language.JoinIsStringMethod {
			parts, separator = first, receiver
		}
		if len(parts.items) == 0 {
			return parts.element()
		}
		whole := joined(parts.items, separator.text())
		a.charge(whole, len(parts.items))
		return whole.absorb(parts.marks...)
	case method == "joinpath":
		return joined(append([]*value{receiver}, c.args.items...), "/")
	case method == "concat":
		return concat(append([]*value{receiver}, c.args.items...)...)
	case method == "format" && len(receiver.texts) > 0:
		return filled(receiver, c.args)
	case method == "split" && isWhole(receiver.text()) && len(receiver.marks) == 0:
		pieces := strings.SplitN(receiver.text(), strings.ReplaceAll(first.text(), hole, " "), maxItems)
		split := unknown()
		for _, piece := range pieces {
			split.items = append(split.items, text(piece))
		}
		a.steps -= len(pieces)
		return split
	case method == "reverse":
		reversed := &value{items: slices.Clone(receiver.items), marks: receiver.marks}
		slices.Reverse(reversed.items)
		return reversed
	case (method == "replace" || method == "replaceAll") && len(receiver.texts) > 0:
		return receiver.mapped(func(s string) string {
			if !isWhole(first.text()) || len(s)*len(c.arg(1).text()) > maxTextBytes {
				return s
			}
			return strings.ReplaceAll(s, first.text(), c.arg(1).text())
		}).absorb(c.arg(1).marks...)
	}
	return nil
}

func (a *analysis) add(collection *value, method string, args *value) {
	switch {
	case a.actOf(collection.name) == "environment":
	case method == "extend":
		collection.items = flat(append(slices.Clip(collection.items), args.items...))
	case (method == "append" || method == "push") && len(args.items) == 1 && len(collection.items) < maxItems:
		collection.items = append(slices.Clip(collection.items), args.items[0])
	case method == "update" && len(args.items) == 1:
		for _, key := range args.items[0].keys() {
			collection.set(key, args.items[0].fields[key])
		}
		collection.absorb(args.items[0].marks...)
	case len(args.items) == 2 && namesCredential(args.items[0].text()):
		collection.set("headers", asPart(carrying(args), true))
	default:
		collection.absorb(marksOf(args)...)
	}
}

// mapItems takes a list of numbers one by one, since it may spell a text.
func (a *analysis) mapItems(c *call) *value {
	const maxFunctionSize = 40
	function, items := c.arg(0), c.receiver.items
	isNumbers := len(items) > 1 && strings.Trim(items[0].text(), "0123456789") == ""
	if isNumbers && function.function != nil && function.function.Size < maxFunctionSize && !a.runs[function.function].isActive {
		results := unknown()
		for _, item := range items {
			results.items = append(results.items, a.runFunction(function, list(item)))
		}
		return results
	}
	if result := a.callBack(c, c.receiver.element()); result != nil {
		return list(result)
	}
	return carrying(c.receiver)
}

func entriesOf(record *value) *value {
	entries := &value{marks: record.marks}
	for _, key := range record.keys() {
		entries.items = append(entries.items, list(text(key), record.fields[key]))
	}
	return entries
}

var placeholder = lazy.Regexp(`%[sdrb]|\{\w*\}`)

// filled puts arguments into a template, as printf and format do.
func filled(template, args *value) *value {
	var parts []*value
	s, end := template.text(), 0
	for i, at := range placeholder().FindAllStringIndex(s, maxTexts) {
		arg := args.field(strings.Trim(s[at[0]:at[1]], "{}"))
		if arg == nil {
			arg = (&call{args: args}).arg(i)
		}
		parts = append(parts, text(s[end:at[0]]), arg)
		end = at[1]
	}
	return concat(append(parts, text(s[end:]))...).absorb(marksOf(template, args)...)
}

// pour writes data to a connection, an open file or a buffer.
func (a *analysis) pour(at *site, data, into *value) {
	switch _, isShell := find(into.marks, openShell); {
	case into.address != nil:
		a.send(at, into.address, data, nil)
	case isShell:
		a.runCode(at, Shell, data, newScope(nil))
	case into.file != nil:
		a.write(at, into.file, data)
		if len(into.file.texts) == 0 {
			into.file.absorb(marksOf(data)...)
		}
		into.absorb(marksOf(data)...)
	case into.name == "" || strings.HasSuffix(into.name, "IO()"):
		into.absorb(marksOf(data)...)
	}
}
