package hazard

import "strings"

// Gap is what passes a guard that is there but falls short. The zero Gap stands for no guard at all.
type Gap struct {
	// Passes says so in whole sentences.
	Passes string
	// IsNarrow is set if passing takes more than the right input, or does little harm.
	IsNarrow bool
	// MayBeMeant is set if a tool whose job is to take the whole value may leave the gap on purpose.
	MayBeMeant bool
}

// example names an input that has a hazard.
type example struct {
	hazard Set
	text   string
}

// passing lists the examples of the hazards that are not ruled out.
func (s Set) passing(examples []example) string {
	var texts []string
	for _, e := range examples {
		if !s.Has(e.hazard) {
			texts = append(texts, e.text)
		}
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return strings.Join(texts, "")
}

var addressExamples = []example{
	{Loopback, "loopback addresses such as 127.0.0.2"},
	{LinkLocal, "the link-local 169.254.169.254"},
	{Private10, "10.0.0.0/8"},
	{Private172, "172.16.0.0/12"},
	{Private192, "192.168.0.0/16"},
	{Unspecified, "0.0.0.0"},
	{Loopback6, "the IPv6 loopback ::1"},
	{Private6, "private IPv6 addresses"},
	{Mapped, "IPv4-mapped addresses such as ::ffff:7f00:1"},
}

// InURL judges a string that may choose the host of a request. isHost tells that it is the URL's whole host.
func (s Set) InURL(isHost, followsRedirects bool) (gap Gap, isSafe bool) {
	testsAddresses := s.Has(KnownAddress) || s.Has(Computed|NamedAddress) || s.Has(Loopback) && s&(LinkLocal|PrivateRange|NamedAddress) != 0
	switch {
	case s.Has(OtherHost), s.Has(Slash) && !isHost, s.Has(Scheme|Authority) && !isHost:
		return Gap{}, true
	case testsAddresses:
		gap = s.addressGap(followsRedirects)
		return gap, gap.Passes == ""
	case s.Has(ForeignStart):
		gap.Passes = "Its test of how the host begins has no boundary, so a stranger's host that begins the same passes."
	case s.Has(ForeignEnd):
		gap.Passes = "Its test of how the host ends has no leading dot, so a stranger's domain that ends the same passes."
	case s.Has(ForeignText):
		gap.Passes = "It looks for the allowed host anywhere in the text, so a stranger's URL that mentions that host passes."
	}
	return gap, false
}

func (s Set) addressGap(followsRedirects bool) Gap {
	// Arithmetic on an address is not followed, so it is taken to do what the tests that can be seen leave undone.
	if s.Has(Computed) && !s.Has(Loopback|LinkLocal) && s&PrivateRange == 0 {
		s |= IPv4
	}
	if s.Has(AnyIPv6) {
		s |= IPv6
	}
	var sentences []string
	resolvesNames := s&(NamedAddress|HostName) != 0
	if !resolvesNames {
		sentences = append(sentences, "Its address test resolves no name, so a name that points to a private address passes.")
	}
	if passing := s.passing(addressExamples); passing != "" {
		sentences = append(sentences, "The guard does not refuse "+passing+".")
	}
	if followsRedirects {
		sentences = append(sentences, "The client follows redirects, so a public page that redirects to a private address passes.")
	}
	// The other gaps lead to the server's own machine or to the cloud's metadata.
	return Gap{Passes: strings.Join(sentences, " "), IsNarrow: resolvesNames && !followsRedirects && s.Has(Loopback|LinkLocal)}
}

// InPath judges a string in a file's path. readsFile tells that a link there would give away the file that it points to.
func (s Set) InPath(readsFile bool) (gap Gap, isSafe bool) {
	switch {
	case s.Has(Slash), s.Has(DotDot|Absolute) && !s.Has(LeavingFolder), s.Has(LeavingFolder) && (s.Has(Link) || !readsFile):
		return Gap{}, true
	case s.Has(LeavingFolder):
		gap.Passes = "Its test of the folder resolves no symbolic link, so a link in the folder that points out of it passes."
		gap.IsNarrow = true
	case s.Has(DistantFolder):
		gap.Passes = "Its prefix test has no separator, so a sibling folder whose name begins the same passes."
		gap.IsNarrow = true
	case s.Has(ForeignPath) && !s.Has(DotDot):
		gap.Passes = "It tests the folder without normalising the path, so a path that starts there and climbs out with .. passes."
	case s.Has(DotDot):
		gap = Gap{Passes: "It refuses .. but not an absolute path.", MayBeMeant: true}
	case s.Has(SystemFolder):
		gap = Gap{Passes: "It refuses only listed folders, so a file in any other folder passes.", MayBeMeant: true}
	}
	return gap, false
}

var shellExamples = []example{
	{Semicolon, ";"}, {Pipe, "|"}, {Ampersand, "&"}, {Dollar, "$(...)"}, {Backtick, "backticks"}, {Newline, "a line break"},
}

// InShell judges a string in a command line, within a quotation mark if that is not zero.
func (s Set) InShell(quote byte) (gap Gap, isSafe bool) {
	const separators, substitutions = Semicolon | Pipe | Ampersand, Dollar | Backtick
	switch {
	case s.Has(ShellSyntax), s.Has(separators|substitutions) && (s.Has(Newline) || quoteHazards[quote] != 0),
		quote == '\'' && s.Has(SingleQuote), quote == '"' && s.Has(DoubleQuote|substitutions):
		return Gap{}, true
	case quote == '"' && s.Has(DoubleQuote):
		gap.Passes = "A shell still runs " + (s | separators | Newline).passing(shellExamples) + " within the double quotes."
	case s.Has(Semicolon) && s&(Pipe|Ampersand) != 0:
		gap.Passes = "The guard does not refuse " + s.passing(shellExamples) + "."
		gap.IsNarrow = s.Has(separators | substitutions)
	case s.Has(OtherCommand):
		gap.Passes = "It tests only the first word, so a second command after an allowed one passes."
	case s.Has(ShellWords):
		gap.Passes = "It refuses only listed commands, so any other command passes, and so does a listed one that is spelled differently."
	}
	return gap, false
}

var quoteHazards = map[byte]Set{'\'': SingleQuote, '"': DoubleQuote, '`': Backtick}

func (s Set) staysWithin(quote byte) bool { return s&quoteHazards[quote] != 0 }

// InSQL does the same for a query.
func (s Set) InSQL(quote byte) (gap Gap, isSafe bool) {
	isBare := quoteHazards[quote] == 0
	isEnclosed := s.staysWithin(quote) || quote == '[' && s.Has(Bracket)
	if s.Has(SQLSyntax) || isEnclosed || isBare && s.Has(Semicolon|Parenthesis|SingleQuote) {
		return Gap{}, true
	}
	if s.Has(SQLWords) {
		// The database's account may well be unable to write.
		gap = Gap{Passes: "It refuses only listed keywords, so a statement or a function that is not on the list passes.", MayBeMeant: true}
	}
	return gap, false
}

// InCode does the same for a program's text.
func (s Set) InCode(quote byte) (gap Gap, isSafe bool) {
	hasNoStrings := s.Has(SingleQuote | DoubleQuote | Backtick | Semicolon | Dollar)
	switch {
	case s.Has(CodeSyntax), s.staysWithin(quote), hasNoStrings && s&(Parenthesis|Letters) != 0:
		return Gap{}, true
	case s.Has(CodeWords):
		gap.Passes = "It refuses only listed words, so code that builds such a word from parts, or reaches it by another name, passes."
	case hasNoStrings:
		gap.Passes = "It lets names and parentheses pass, so code can call any function, and build its strings from numbers."
	}
	return gap, false
}
