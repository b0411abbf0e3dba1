package ir

import "strings"

// Language describes a family of source files that can import each other. Each front end declares one. The analysis
// asks how a language behaves, and never which one it is.
type Language struct {
	// Name is also the name of the folder that holds its models.
	Name string
	// Extensions are in lower case, and start with a dot.
	Extensions []string
	// Interpreters are words that, in a "#!" line, show a file without an extension to be in this language.
	Interpreters []string

	// ModuleVariables are set by the runtime in every module.
	ModuleVariables []string
	// HasExportsObject is set if a module's public names are the fields of Exports. Otherwise they are its variables.
	HasExportsObject bool
	// PackageFile names the file that stands for its folder, and has the folder's other modules as its members.
	PackageFile string
	// ImportAllBindsNames is set if the names that ImportAll takes over can be used in the module, not only exported.
	ImportAllBindsNames bool

	// ReceiverIsFirstParameter is set if a method declares its receiver.
	ReceiverIsFirstParameter bool
	// FieldsBindReceiver is set if a function that is read from a field gets the object as its receiver.
	FieldsBindReceiver bool
	// OmittedArgumentsAreNothing is set if leaving an argument out is the same as passing Nothing.
	OmittedArgumentsAreNothing bool
	// DefaultConstructorSetsFields is set if a class without a constructor stores its arguments in its declared fields.
	// Otherwise it passes them to its base.
	DefaultConstructorSetsFields bool
	// DecoratesMethodsAfterClass is set if a decorator's subject is read back from the finished class, and so is bound.
	DecoratesMethodsAfterClass bool
	// HasGenericSubscripts is set if indexing a type, as in list[str], gives it type arguments.
	HasGenericSubscripts bool

	// LoopsOverKeys is set if a loop over a record sees its keys. Otherwise it sees pairs of key and value.
	LoopsOverKeys bool
	// EnvironmentHasProperties is set if environment variables are read as members, as in process.env.HOME.
	EnvironmentHasProperties bool
	// JoinIsStringMethod is set if join is called on the separator, and not on the list.
	JoinIsStringMethod bool
	// ReplacesAllByDefault is set if replace changes every occurrence unless it is given a count.
	ReplacesAllByDefault bool
	// GroupReferences respells the references in a pattern's replacement as $& and $1. It is nil if they are spelled so.
	GroupReferences *strings.Replacer
}
