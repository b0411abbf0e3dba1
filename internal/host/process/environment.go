package process

import "os"

// inherited names what a program needs to find its files and its locale. None of it is a credential.
var inherited = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE",
	"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
	// Windows
	"APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH", "SYSTEMDRIVE", "SYSTEMROOT",
	"COMSPEC", "PATHEXT", "PROGRAMFILES", "PROCESSOR_ARCHITECTURE", "TEMP", "TMP",
}

func minimalEnvironment() []string {
	env := []string{} // a nil environment would pass on everything
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}
