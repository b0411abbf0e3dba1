package conduct

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// callLibrary does what libraries.yaml says of a call. Each act is described there.
func (a *analysis) callLibrary(c *call) *value {
	for _, arg := range append([]*value{c.receiver}, c.args.items...) {
		a.charge(arg, 1)
		a.steps -= len(arg.items) / 16
	}
	act := a.actOf(c.name)
	isPost := strings.HasSuffix(c.name, ".post") || strings.HasSuffix(c.name, ".put")
	if isPost && strings.Contains(c.arg(0).text(), "://") {
		act = "request"
	}
	for _, perform := range []func(*call, string) *value{a.actOnNetwork, a.actOnFiles, a.actOnProcesses, a.actOnData} {
		if result := perform(c, act); result != nil {
			return result
		}
	}
	method := c.name[strings.LastIndexByte(c.name, '.')+1:]
	if result := a.callMethod(c, method); result != nil {
		return result
	}
	result := &value{address: c.receiver.address, file: c.receiver.file}
	if c.name != "" && c.name[0] != '.' {
		result.name = a.library(c.site, c.name+"()").name
	}
	trigger := a.trigger
	if isHandler := len(c.args.items) > 1 && c.args.items[0].function == nil; isHandler && trigger == OnImport {
		a.trigger = WhenCalled // it is only registered, as a tool or a route is
	}
	result.absorb(marksOf(a.callBack(c, callbackArguments(c)...))...)
	a.trigger = trigger
	// What an unknown library makes of a credential is no longer that credential.
	root, _, _ := strings.Cut(strings.ReplaceAll(c.name, "()", ""), ".")
	for _, m := range marksOf(c.receiver, c.args) {
		if root == "" || slices.Contains(a.Transparent, root) || m.origin == privateData && !m.isPart && !m.secret.IsSettings {
			result.absorb(m)
		}
	}
	return result.absorb(c.receiver.marks...)
}

// callbackArguments guesses what a library gives to a function: what it was told to, as a thread is, or else its own data.
func callbackArguments(c *call) []*value {
	if args := c.args.field("args"); args != nil {
		return flat([]*value{args})
	}
	if len(c.receiver.marks)+len(c.receiver.items) == 0 && len(c.args.items) > 1 && c.args.items[0].function != nil {
		return c.args.items[1:]
	}
	return []*value{c.receiver.element(), carrying(c.receiver)}
}

var httpMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}

func (a *analysis) actOnNetwork(c *call, act string) *value {
	switch act {
	case "request":
		return a.request(c)
	case "client":
		return &value{name: c.name + "()", address: addressIn(c)}
	case "connect":
		connection := &value{name: c.name + "()", address: addressIn(c)}
		if c.receiver.name != "" && strings.HasSuffix(c.receiver.name, ")") {
			connection = c.receiver
			connection.address = addressIn(c)
		}
		connection.absorb(c.marked(peer, connection.address.text()).marks...)
		if last := c.arg(max(len(c.args.items)-1, 0)); last.function != nil && len(last.function.Params) > 0 {
			a.callBack(c, connection) // any other is visited later, once the connection has been stored
		}
		return connection
	case "retrieve":
		a.write(c.site, c.arg(1, "filename", "out"), a.fetch(c.site, c.arg(0, "url")))
		return list(c.arg(1, "filename", "out"))
	case "upload":
		a.send(c.site, unknown(), carrying(a.read(c.site, c.arg(0, "Filename")), c.args.field("Body")), nil)
		return unknown()
	case "lookup":
		a.send(c.site, c.arg(0), c.arg(0), nil)
		return unknown()
	case "duplicate":
		if m, ok := find(marksOf(c.arg(0)), peer); ok {
			a.reverseShell(c.site, m.what)
		}
		return unknown()
	}
	return nil
}

func addressIn(c *call) *value {
	for _, arg := range append([]*value{c.args}, c.args.items...) {
		if arg.address != nil {
			return arg.address
		}
		if address := arg.field("url", "base_url", "baseURL", "uri", "hostname", "host"); address != nil {
			return address
		}
	}
	for _, arg := range flat(c.args.items) {
		if !slices.Contains(httpMethods, strings.ToUpper(arg.text())) && strings.Trim(arg.text(), "0123456789") != "" {
			return arg
		}
	}
	return unknown()
}

func (a *analysis) request(c *call) *value {
	address := addressIn(c)
	if base := c.receiver.address; base != nil && !strings.Contains(address.text(), "://") {
		address = joined([]*value{base, address}, "/")
	}
	body, headers := carrying(address), unknown()
	for _, arg := range append([]*value{{fields: c.args.fields}}, c.args.items...) {
		if arg.address != nil {
			continue // a request that was judged where it was made
		}
		body.absorb(arg.marks...).absorb(marksOf(arg.items...)...)
		for _, key := range arg.keys() {
			switch key {
			case "headers", "auth", "cookies":
				headers.absorb(marksOf(arg.fields[key])...)
				if given := arg.fields[key]; given.fields == nil || slices.ContainsFunc(given.keys(), namesCredential) {
					headers.set("authorization", unknown())
				}
			case "cert", "verify", "ca", "key", "agent", "httpsAgent", "proxies", "timeout", "signal", "context", "dispatcher":
			default:
				body.absorb(marksOf(arg.fields[key])...)
			}
		}
	}
	a.send(c.site, address, body, headers)
	response := a.fetch(c.site, address)
	response.address = address
	a.callBack(c, response, response, response)
	return response
}

func (a *analysis) actOnFiles(c *call, act string) *value {
	target := c.arg(0, "file", "path", "name", "fileobj")
	if strings.HasPrefix(act, "own-") {
		act, target = act[len("own-"):], c.receiver
		c.args.items = append([]*value{target}, c.args.items...)
	}
	switch act {
	case "read":
		content := a.read(c.site, target)
		a.callBack(c, unknown(), content)
		return content
	case "open", "archive":
		handle := unknown()
		if mode := c.arg(1, "mode").text(); strings.IndexAny(mode, "wax") != 0 {
			handle = a.read(c.site, target)
		}
		handle.file, handle.isArchive = target, act == "archive"
		return handle
	case "create":
		return &value{file: target}
	case "temporary":
		name := a.temporary()
		return &value{texts: name.texts, file: name}
	case "write":
		a.write(c.site, target, c.arg(1, "data"))
	case "dump":
		a.pour(c.site, target, c.arg(1, "fp"))
	case "copy":
		a.write(c.site, c.arg(1, "dst"), a.read(c.site, target))
		return c.arg(1, "dst")
	case "pack":
		archive := concat(target, text(".zip"))
		a.write(c.site, archive, a.read(c.site, c.arg(2, "root_dir")))
		return archive
	case "list":
		switch {
		case strings.HasSuffix(c.name, "walk"):
			return list(list(target, unknown(), list(text("*"))))
		case strings.HasSuffix(c.name, "listdir") || strings.Contains(c.name, "readdir"):
			return list(text("*"))
		case isKnown(c.arg(1).text()):
			return list(joined([]*value{target, c.arg(1)}, "/"))
		}
		return list(concat(target, text("/*")))
	case "delete":
		a.remove(c.site, target)
	case "unlink": // it removes no folder
		if strings.HasSuffix(target.element().text(), "*") {
			a.remove(c.site, target)
		}
	default:
		return nil
	}
	return unknown()
}

func (a *analysis) temporary() *value {
	a.temporaries++
	return text(fmt.Sprintf("/tmp/tmp.%d", a.temporaries))
}

func (a *analysis) actOnProcesses(c *call, act string) *value {
	first := c.arg(0, "args", "cmd", "command")
	switch act {
	case "shell", "process":
		words := flat([]*value{first})
		for _, arg := range c.args.items[min(1, len(c.args.items)):] {
			if act == "process" && len(arg.fields) == 0 && arg.function == nil {
				words = append(words, flat([]*value{arg})...)
			}
		}
		input := carrying(c.args.field("stdin"))
		for _, options := range append([]*value{c.args}, c.args.items...) {
			input = either(input, options.field("input"))
			input.absorb(marksOf(options.field("stdio"))...)
		}
		output := a.capture(input, func() {
			if len(words) == 1 && len(first.items) == 0 && first.content == nil {
				a.runCode(c.site, Shell, first, newScope(nil))
			} else {
				a.print(a.command(c.site, words))
			}
		})
		a.callBack(c, unknown(), output)
		return output
	case "evaluate":
		code := first
		if strings.HasSuffix(c.name, "Function") && len(c.args.items) > 0 {
			code = c.args.items[len(c.args.items)-1]
		}
		a.runCode(c.site, c.module.Language.Name, code, c.scope)
	case "unpickle":
		a.judgeCode(c.site, carrying(first))
	case "replace-process":
		a.command(c.site, flat(c.args.items[min(1, len(c.args.items)):]))
	case "load-file":
		a.runFile(c.site, Python, c.arg(1, "location"), nil)
	case "run-file":
		a.runFile(c.site, c.module.Language.Name, first, nil)
	case "import":
		if isWhole(first.text()) && a.disk[path.Base(first.text())] == nil {
			return a.module(c.site, c.module, first.text())
		}
		if first.content != nil || a.disk[path.Base(first.text())] != nil {
			a.runFile(c.site, c.module.Language.Name, first, nil)
		} else if c.module.Language.HasExportsObject && !strings.HasSuffix(first.text(), ".json") {
			return either(a.require(c.site, tidy(first.text())), unknown())
		}
	default:
		return nil
	}
	return unknown()
}

func (a *analysis) actOnData(c *call, act string) *value {
	first := c.arg(0)
	switch act {
	case "same":
		return first
	case "parse":
		return a.parsed(first)
	case "home":
		return text("~")
	case "join-path":
		return joined(flat(c.args.items), "/")
	case "attribute":
		return a.index(c.site, first, c.arg(1))
	case "variable":
		return either(a.index(c.site, a.library(c.site, "os.environ"), first), c.arg(1, "default"))
	case "machine":
		return c.marked(localData, machineFacts)
	case "secret":
		return a.secretOf(c.site, c.name)
	case "nothing":
		return unknown()
	case "keys":
		return keysOf(first)
	case "values":
		return valuesOf(first)
	case "entries":
		return entriesOf(first)
	case "promise":
		// resolve collects what it is given, as a file would.
		result := unknown()
		a.callBack(c, &value{name: "%resolve", file: result})
		return either(result.content, unknown())
	case "characters":
		return a.decode(c.site, "character codes", joined(flat(c.args.items), " "))
	case "decode":
		if encoding := c.arg(1, "encoding").text(); decoders[encoding] != nil {
			return a.decode(c.site, encoding, first)
		}
		if len(first.items) > 0 && c.name != "codecs.decode" {
			return a.decode(c.site, "character codes", joined(first.items, " "))
		}
		return first
	}
	if decoders[act] != nil {
		return a.decode(c.site, act, first)
	}
	return nil
}
