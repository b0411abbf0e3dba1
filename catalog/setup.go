package catalog

// SettingKind says what a Setting does.
type SettingKind uint8

// The kinds of setting.
const (
	// Hook runs without anyone being asked.
	Hook SettingKind = iota
	// NoConsent lets the agent act without asking, or outside its sandbox.
	NoConsent
	// Redirection changes where the model's traffic or credentials go, or what every program loads.
	Redirection
	// HiddenContent is a file that comes in a form that keeps it from review.
	HiddenContent
)

// Setting is a part of an agent's set-up that a reviewer should know of.
type Setting struct {
	Place
	Kind SettingKind
	// Name is its key, or a hook's event, and Value is what it is set to.
	Name, Value string
	// Concern says what is wrong with it, as the rest of a sentence that begins with its name. A harmless hook has none.
	Concern string
	// Unsure is set if honest authors often do the same.
	Unsure bool
	// IsUsersOwn is set if it stands in the user's own settings, and did not come with a project or a plugin.
	IsUsersOwn bool
}
