package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Key says which baseline belongs to a server.
type Key struct {
	target string
	// formerTarget is the name under which an earlier release may have kept it.
	formerTarget string
	// familyTarget is the name under which the last scan of any version of the server is kept too.
	familyTarget string
	// relativeKey returns the key of a stored baseline, given its shown target, if that is of the same family.
	relativeKey func(shownTarget string) (Key, bool)
	// nodeTargets are the names under which the Node program may have kept it.
	nodeTargets []string
}

// URLKey returns the key of a URL as it was typed.
func URLKey(url string) Key { return Key{target: url} }

// CommandKey returns the key of a command that runs in a folder. The folder counts only if an argument is
// a relative path, because only then can the same words start another server elsewhere.
func CommandKey(args []string, folder string) Key {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = quote(arg)
	}
	array := "[" + strings.Join(quoted, ",") + "]"
	key := Key{target: array, nodeTargets: []string{strings.Join(args, " "), strings.Join(quoted, " "), array}}
	isRelative := func(arg string) bool { return isRelativePath(arg, folder) }
	// A program without a folder is found through PATH.
	programIsRelative := strings.ContainsAny(args[0], `/\`) && isRelative(args[0])
	if programIsRelative || slices.ContainsFunc(args[1:], isRelative) {
		key.target += " in " + folder
	}
	return key
}

// Formerly returns a key that also finds a baseline that was stored under an earlier key, until it has one of its own.
func (k Key) Formerly(earlier Key) Key {
	k.formerTarget = earlier.target
	return k
}

// InFamily returns a key that, while it has no baseline of its own, finds the last one that was saved in the same family.
// The versions of a package are a family, so that an upgrade shows what it changed.
// An earlier release kept no record of families, so relativeKey is asked about each baseline while there is none.
func (k Key) InFamily(family Key, relativeKey func(shownTarget string) (Key, bool)) Key {
	k.familyTarget, k.relativeKey = "any version of "+family.target, relativeKey
	return k
}

func isRelativePath(arg, folder string) bool {
	if _, value, isFlag := strings.Cut(arg, "="); isFlag && strings.HasPrefix(arg, "-") {
		arg = value
	}
	if arg == "" || filepath.IsAbs(arg) {
		return false
	}
	_, err := os.Lstat(filepath.Join(folder, arg))
	return err == nil || strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../")
}

func fileName(target string) string {
	sum := sha256.Sum256([]byte(target))
	return hex.EncodeToString(sum[:12]) + ".json"
}

// quote returns a JSON string. Invalid UTF-8 is replaced, as it was by the Node program.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}
