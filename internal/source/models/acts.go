package models

// Act names one of the interpreter's built-in behaviours. "It" below is what the model's Arguments select.
type Act string

// Acts on texts.
const (
	DoesNothing   Act = "nothing"        // returns nothing of it
	Constant      Act = "constant"       // is the model's Text
	Keeps         Act = "keeps"          // returns it
	Passes        Act = "passes"         // may return it
	Derives       Act = "derives"        // returns something computed from it
	Guesses       Act = "guesses"        // reads it as code, and returns its syntax tree
	ParsesSQL     Act = "parses-sql"     // returns the syntax trees of its statements
	Reads         Act = "reads"          // returns the text of the file that it names
	Parses        Act = "parses"         // reads it as JSON or YAML
	Serialises    Act = "serialises"     // writes it as a quoted literal
	Decodes       Act = "decodes"        // may bring back characters that guards had ruled out
	EscapesURL    Act = "escapes-url"    // escapes its slashes too, unless the second argument keeps them
	ReadsNumber   Act = "reads-number"   // reads all of it as a number, which is NaN if it is none
	MustBeNumber  Act = "must-be-number" // throws unless all of it is a number
	Formats       Act = "formats"        // fills its % fields
	MakesQuery    Act = "makes-query"    // takes it for SQL
	SplitsWords   Act = "splits-words"   // splits it as a shell does
	Compiles      Act = "compiles"       // takes it for a regular expression
	QuotesPattern Act = "quotes-pattern" // escapes it for a regular expression
	Matches       Act = "matches"        // applies it, a regular expression, as the call's name says
)

// Acts on paths and URLs.
const (
	JoinsPath   Act = "joins-path"   // joins parts, of which an absolute one replaces those before
	JoinsWithin Act = "joins-within" // joins parts, of which none replaces the first
	Resolves    Act = "resolves"     // makes it absolute
	Relates     Act = "relates"      // makes it relative to a folder
	Climbs      Act = "climbs"       // returns a folder that holds it
	ParsesURL   Act = "parses-url"   // takes it apart
	ResolvesURL Act = "resolves-url" // does the same, against a base if a second argument gives one
	JoinsURL    Act = "joins-url"    // resolves the second argument against it
	MatchesGlob Act = "matches-glob" // tests it against the wildcard pattern in the second argument
	NamesRange  Act = "names-range"  // names the range that it, an address, lies in
)

// Acts that keep a path within a folder.
const (
	FollowsLinks  Act = "follows-links"   // makes it absolute, and resolves the symbolic links in it
	SeesLinks     Act = "sees-links"      // tells whether it is a symbolic link
	LiesWithin    Act = "lies-within"     // tests whether it, as it is written, lies within a folder
	MustLieWithin Act = "must-lie-within" // throws unless it does
	SharesStart   Act = "shares-start"    // returns the characters that it and other paths begin with
)

// Acts on hosts and addresses. The first three also rule out what the model's RulesOut names.
const (
	LooksUp       Act = "looks-up"       // resolves it to addresses
	ParsesAddress Act = "parses-address" // reads it as an address, and throws for a name
	Computes      Act = "computes"       // makes numbers of it, if it is an address
	TellsVersion  Act = "tells-version"  // tells whether it is an address, and of which version
	FindsPrivate  Act = "finds-private"  // tests whether it is a private address
	FindsPublic   Act = "finds-public"   // tests whether it is a public one
	FindsListed   Act = "finds-listed"   // tests whether it lies in a network that the receiver was configured with
	SetsHost      Act = "sets-host"      // makes it the host of the receiver, a URL
	Configures    Act = "configures"     // adds it to the receiver's settings
)

// Acts on collections.
const (
	MakesList   Act = "makes-list"   // lists its elements
	MakesRecord Act = "makes-record" // makes a record of pairs, records and keywords
	MakesCell   Act = "makes-cell"   // makes an empty record
	Assigns     Act = "assigns"      // copies the fields of the other arguments into it
	Keys        Act = "keys"         // lists its keys
	Values      Act = "values"       // lists its values
	Entries     Act = "entries"      // lists its pairs
	Zips        Act = "zips"         // pairs the elements of the arguments
	Element     Act = "element"      // returns one of its elements, or the second argument
	Any         Act = "any"          // tests whether any element is true
	All         Act = "all"          // tests whether every element is true
	Maps        Act = "maps"         // maps or filters the second argument with it
	HasKey      Act = "has-key"      // tests whether it has the second argument
)

// Acts on functions.
const (
	Calls    Act = "calls"    // calls it with the arguments after it
	Binds    Act = "binds"    // fixes its first arguments
	Wraps    Act = "wraps"    // gives it the name and signature of another function
	Listens  Act = "listens"  // keeps a callback for an event
	Emits    Act = "emits"    // calls the callbacks of the event that it names
	Promises Act = "promises" // calls it, and returns what it settles with
	Settles  Act = "settles"  // is the function that settles a promise
)

// Acts on the program and its surroundings.
const (
	Environment  Act = "environment"   // is the table of environment variables
	Setting      Act = "setting"       // reads one of them, with a default
	Lifespan     Act = "lifespan"      // is what the server's lifespan function yielded
	RequestState Act = "request-state" // is where middleware leaves things for the handlers
	Exits        Act = "exits"         // ends the program
	NamesType    Act = "names-type"    // returns its type, which stands for it if it is a node of a syntax tree
	Asserts      Act = "asserts"       // throws unless it is true
	TestsTruth   Act = "tests-truth"   // makes it a boolean
	TestsType    Act = "tests-type"    // tests whether it has the type in the second argument
	Gets         Act = "gets"          // reads its member by name
	Sets         Act = "sets"          // sets its member by name
	Super        Act = "super"         // returns the receiver as its bases see it
	Validates    Act = "validates"     // holds the first argument to the receiver, a schema
)
