// Package hazard says what makes a string dangerous to each kind of sink, and which of that a test or a
// replacement rules out. A guard is thus judged by what it does, whatever it is called.
package hazard

// Set is a set of things that a string may hold or do.
type Set uint64

// The hazards.
const (
	Semicolon Set = 1 << iota
	Pipe
	Ampersand
	Dollar
	Backtick
	SingleQuote
	DoubleQuote
	Space
	Parenthesis
	Backslash
	Slash
	Newline
	Bracket
	DotDot
	Letters

	// These need the string to stand at the start of what the sink gets.
	LeadingDash
	Absolute
	Program
	OtherHost

	// These let a reference name its own host, as https://a and //a do.
	Scheme
	Authority

	// These are addresses as they are written in a URL.
	Loopback
	Private10
	Private172
	Private192
	LinkLocal
	Unspecified
	Loopback6
	Private6
	Mapped
	// NamedAddress is a name that resolves to one of those, and HostName any host that is not written as an address.
	NamedAddress
	HostName
	// AnyIPv6 is ruled out for what has proved to be no IPv6 address at all, and Malformed for what has been read as a URL.
	AnyIPv6
	Malformed
	// Computed stands for whatever a program rules out by arithmetic on an address.
	Computed
	// Link is a symbolic link that leads elsewhere than its path says.
	Link
	// FolderGiven is ruled out in a mode of the server that has no folder to keep paths in.
	FolderGiven

	// These are all that a guard rules out which falls short. They show that there is one.
	KnownAddress // localhost or 127.0.0.1, spelled so
	ForeignText  // a URL that does not mention the allowed host
	ForeignStart // a host that does not begin like it
	ForeignEnd   // a host that does not end like it
	ForeignPath  // a path that, as it is written, does not begin with the allowed folder
	OtherCommand // a command whose first word is not an allowed one
	CodeWords
	ShellWords
	SQLWords
	SystemFolder // a path within a folder that is listed as forbidden
	Unrecorded   // an identifier that a lookup does not find
	Untested     // whatever a test refuses that could not be judged

	// These are ruled out whole, by quoting or containment.
	ShellSyntax
	SQLSyntax
	CodeSyntax
	// OtherStatement is ruled out once each statement of a query has proved to be of a listed kind.
	OtherStatement
	// DistantFolder is all that a prefix without a separator rules out: /data also begins /data-private.
	DistantFolder
	LeavingFolder

	All     = LeavingFolder<<1 - 1
	AtStart = LeadingDash | Absolute | Program | OtherHost

	PrivateRange = Private10 | Private172 | Private192
	IPv4         = Loopback | PrivateRange | LinkLocal | Unspecified
	IPv6         = Loopback6 | Private6 | Mapped
	Literals     = IPv4 | IPv6
	// Addresses are the places that a host or a path may lead to. Code tests for them on separate paths, one for each
	// kind of host or file, so what those paths prove adds up.
	Addresses = Literals | NamedAddress | Computed | Link

	// A whole guard rules out all that a lesser one does, so that the lesser one is left where their paths meet.
	ListedHost = OtherHost | ForeignText | ForeignStart | ForeignEnd
	Contained  = LeavingFolder | DistantFolder | ForeignPath
	Attempts   = KnownAddress | ForeignText | ForeignStart | ForeignEnd | CodeWords | ShellWords | SQLWords |
		SystemFolder | Unrecorded | Untested
)

// Names are how data files spell sets.
var Names = map[string]Set{
	"all":             All,
	"shell":           ShellSyntax,
	"sql":             SQLSyntax,
	"traversal":       Contained,
	"link":            Link,
	"slash":           Slash,
	"absolute":        Absolute,
	"private-address": Literals,
	"loopback":        Loopback | Loopback6,
	"link-local":      LinkLocal,
	"unspecified":     Unspecified,
	"mapped":          Mapped,
	"ipv6":            IPv6,
	"quotes":          SingleQuote | DoubleQuote,
	"url-syntax":      Semicolon | Pipe | Ampersand | Dollar | Backtick | DoubleQuote | Space | Newline,
}

// Has reports whether every one of the hazards is in the set.
func (s Set) Has(hazards Set) bool { return s&hazards == hazards }
