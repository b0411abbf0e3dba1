package models

// Acts by which a program finds its own parts. They say something only while it sets up.
const (
	Imports      Act = "imports"       // loads the module that it names
	ImportsFile  Act = "imports-file"  // loads the module whose file it names
	ImportsAll   Act = "imports-all"   // makes a record of the modules whose files match it
	ListsFolder  Act = "lists-folder"  // lists the names in it, a folder
	ListsPaths   Act = "lists-paths"   // lists the paths in it that match the first argument
	ListsMatches Act = "lists-matches" // lists the paths that match it
	ListsModules Act = "lists-modules" // describes each module in it, a package's path
	ListsMembers Act = "lists-members" // lists those of its pairs that pass the second argument
	ListsFields  Act = "lists-fields"  // makes a record of its members
	NamesFile    Act = "names-file"    // returns a part of it, a path, as the call's name says
	Locates      Act = "locates"       // spells it, a path, in another way
	Reflects     Act = "reflects"      // asks about it what the call's name says
)

// The registrations that make a tool of each operation of an API.
const (
	OpenAPI Registration = "openapi"
	WebApp  Registration = "web-app"
)
