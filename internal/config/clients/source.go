package clients

import (
	"cmp"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// Source is a configuration together with where each of its values is written, for those who edit it.
type Source struct {
	*File
	Text      []byte
	Syntax    datum.Syntax
	Positions datum.Positions
}

// ParseSource reads the text of the file at a place.
func ParseSource(place Place, text []byte) (*Source, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	source := &Source{Text: text, Syntax: syntaxOf(text)}
	source.Positions = datum.Locate(root, text, source.Syntax)
	source.File, err = fileOf(place, root, text, nil)
	return source, err
}

// Members are the parts of an entry that say what it starts or reaches. Those that it lacks are nil.
type Members struct {
	// All holds the entry's own members, and those that Cline nests under "transport".
	All *datum.Node
	// Holder is the map that has Program or URL.
	Holder                                 *datum.Node
	Type, Program, Args, Env, URL, Headers *datum.Node
}

// Members returns the nodes that an entry was read from.
func (e Entry) Members() Members {
	all := withTransport(e.node)
	holder := e.node
	if transport := holder.Get("transport"); transport.Is(datum.Map) && isServer(transport) {
		holder = transport
	}
	if nested := holder.Get("command"); nested.Is(datum.Map) {
		holder = nested
	}
	return Members{
		All:     all,
		Holder:  holder,
		Type:    cmp.Or(all.Get("type", "transporttype"), textOrNil(all.Get("transport"))),
		Program: holder.Get(programKeys...),
		Args:    holder.Get("args"),
		Env:     holder.Get(envKeys...),
		URL:     holder.Get(urlKeys...),
		Headers: holder.Get("headers", "httpheaders"),
	}
}

func textOrNil(n *datum.Node) *datum.Node {
	if n.Is(datum.String) {
		return n
	}
	return nil
}

// HasReference reports whether a text names a variable or a file, in any client's way.
func HasReference(text string) bool { return reference().MatchString(text) }
