package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Configured is the field in which a library's object keeps what its methods were given after it was made.
const Configured = "%configured"

func (f *Frame) actOnAddress(model *models.Model, v value.Value, c *Call) value.Value {
	switch model.Acts {
	case models.LooksUp:
		return f.lookUp(v, model.Hazards, c)
	case models.ParsesAddress:
		f.Learn(taint.Both(isAddress(v), ofWhole(v, model.Hazards)))
		return value.Join(f.pieces(v, "address").Marked(taint.Hostname), value.Anything)
	case models.Computes:
		ruledOut := hazard.Computed | model.Hazards
		if isHexadecimal := c.Args.Argument(1).Literal() == "16"; isHexadecimal {
			ruledOut |= hazard.IPv6
		}
		f.Learn(v.RulesOutIfMarked(taint.Hostname, ruledOut))
	case models.TellsVersion:
		return versionOfAddress(v, models.LastOf(c.Name))
	case models.FindsPrivate:
		return value.Verdict(nil, rulesOut(v, hazard.Literals))
	case models.FindsPublic:
		return value.Verdict(rulesOut(v, hazard.Literals), nil)
	case models.FindsListed:
		return value.Verdict(nil, rulesOut(v, rangesOf(c.Receiver.LibraryArguments())))
	case models.SetsHost:
		return value.Join(value.Join(c.Receiver.Taints(), v.Taints().Marked(taint.AsHost|taint.Embedded)), value.Anything)
	case models.Configures:
		if object := c.Receiver.LibraryArguments(); object != nil {
			object.Add(Configured, v)
		} else if library := c.Receiver.First(value.External); library != nil {
			f.assignOption(library, Configured, v)
		}
		return value.Anything
	}
	return nil
}

// parsedURL also learns that the input is a URL. Tests of its host add up only over paths that know something of it.
func (f *Frame) parsedURL(v value.Value) value.Value {
	f.Learn(v.RulesOut(hazard.Malformed))
	return v.Marked(taint.ParsedURL)
}

// isAddress returns what holds once a host has proved to be written as an address.
func isAddress(host value.Value) *taint.Facts {
	written := host.Where(func(o *value.Option) bool { return !o.IsMarked(taint.LookedUp) })
	return taint.Both(ofWhole(written, hazard.HostName), written.RulesOut(hazard.ShellSyntax|hazard.SQLSyntax|hazard.LeadingDash))
}

// versionOfAddress answers 4, 6 or 0, or whether it is the version that the function's name ends with.
func versionOfAddress(host value.Value, function string) value.Value {
	ifAddress, ifNotIPv6 := isAddress(host), ofWhole(host, hazard.AnyIPv6)
	ifIPv4 := taint.Both(ifAddress, ifNotIPv6)
	switch {
	case !host.IsTainted():
		return value.Anything
	case strings.HasSuffix(function, "4"):
		return value.Verdict(ifIPv4, nil)
	case strings.HasSuffix(function, "6"):
		return value.Verdict(ifAddress, ifNotIPv6)
	}
	return value.Value{
		{Kind: value.Number, Text: "4", Truth: value.Yes, Facts: ifIPv4},
		{Kind: value.Number, Text: "6", Truth: value.Yes, Facts: ifAddress},
		{Kind: value.Number, Text: "0", Truth: value.No, Facts: ifNotIPv6},
	}
}

// lookUp returns the addresses of a name. A test of one of them speaks for the name too.
func (f *Frame) lookUp(name value.Value, ruledOut hazard.Set, c *Call) value.Value {
	if asksForIPv4(c.Args) {
		ruledOut |= hazard.IPv6
	}
	name = name.Retaint(func(t *taint.Taint) {
		// A framework may have parsed the URL already, and its host is then a field of the argument.
		if in := t.Input; !in.IsPiece && in.Name == "host" && in.Parent.Parent != nil {
			t.Input = f.Inputs.Piece(in.Parent, in.Name)
		}
	})
	f.Learn(name.RulesOut(hazard.NamedAddress | ruledOut))
	found := f.pieces(name, "addresses").Marked(taint.Hostname | taint.LookedUp)
	return value.Join(found, f.callUnknown(&Call{At: c.At, Receiver: found, Args: c.Args}))
}

func asksForIPv4(args *value.Object) bool {
	return slices.ContainsFunc(slices.Concat(args.Contents()...), func(o value.Option) bool {
		if o.Kind == value.Record {
			return o.Object.Fields.Get("family").Literal() == "4"
		}
		return o.Kind == value.External && strings.HasSuffix(o.Text, ".AF_INET")
	})
}

// rangesOf returns what a library's list of networks holds. One whose entries are not all known is taken to be whole.
func rangesOf(list *value.Object) (listed hazard.Set) {
	if list == nil {
		return hazard.Literals
	}
	entries := list.Fields.Get(Configured)
	networks := entries.Literals()
	if networks == nil || len(networks) < len(entries) {
		return hazard.Literals
	}
	for _, network := range networks {
		listed |= hazard.Unequal(network)
	}
	if listed&hazard.IPv6 != 0 {
		listed |= hazard.Mapped // the list holds a mapped address against its IPv4 networks
	}
	return listed
}

// comparedWithRanges returns what holds once the hosts at hand have been held against a table of private ranges. The
// arithmetic on the way is not followed.
func (f *Frame) comparedWithRanges(table value.Value) (proved *taint.Facts) {
	if !f.Scope.CarriesTaint() {
		return nil
	}
	var listed hazard.Set
	for _, row := range f.Elements(table.Only(value.List)) {
		cells := row.Value()
		if row.Kind == value.List || row.Kind == value.Record {
			cells = f.JoinAll(row.Object.Contents())
		}
		for _, constant := range constantsIn(cells.Only(value.Text, value.Number, value.External)) {
			if isCount := len(constant) < len("::1"); !isCount {
				listed |= hazard.Unequal(constant) & hazard.Literals
			}
		}
	}
	if listed == 0 {
		return nil
	}
	for _, v := range f.Scope.Fields.All() {
		proved = taint.Both(proved, rulesOut(v.Where(func(o *value.Option) bool { return o.IsMarked(taint.Hostname) }), listed))
	}
	return proved
}

// requestMethod returns an HTTP client's method whose name is not known, and nil for anything else. Any will do.
func (f *Frame) requestMethod(client, name value.Value, at *ir.Node) value.Value {
	o := client.First(value.External)
	if o == nil || name.Literals() != nil {
		return nil
	}
	if found := f.Models.Lookup(o.Text + ".get"); found == nil || found[0].Sink != models.URL {
		return nil
	}
	return f.MemberOf(o, "get", at)
}
