// Package conduct tells what code does to its user: which secrets it sends where, and what it fetches and runs.
package conduct

// Trigger says what makes code run.
type Trigger uint8

// The triggers, from the one that asks most of the user to those that ask nothing.
const (
	// WhenCalled is a script or a function that someone chooses to run.
	WhenCalled Trigger = iota
	// WhenFollowed is a command in a document that an agent or a person is told to run.
	WhenFollowed
	// OnLaunch is the command of a server in a client's configuration.
	OnLaunch
	OnImport
	OnInstall
	// FromHook is a hook, a task or a setting that a client runs unasked.
	FromHook
)

// Script is code that stands in a file of another kind, such as a hook's command or a code block.
type Script struct {
	// File is a path within the tree, and Line is where Text begins in it.
	File string
	Line int
	// Language is shell, powershell, python or javascript.
	Language string
	Text     string
	Trigger  Trigger
	// Purpose is the name and description of the skill, plugin or package that the code is part of, if there is one.
	Purpose string
}
