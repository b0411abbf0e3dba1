package checks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/substr"
)

// Beyond this many paths in one item, they are not compared one by one, and any new one counts as wider.
const mostPaths = 500

var (
	pathStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:/|~(?:/|$)|\.\.?(?:/|$)|[a-z]:/|\$\{?home\b|%userprofile%|file:)`)
	})
	pathSpellings = strings.NewReplacer("file://", "", "${home}", "~", "$home", "~", "%userprofile%", "~")

	pathNames   = strings.Fields("path paths dir dirs directory directories folder folders root roots cwd workdir glob file files")
	broadPaths  = strings.Fields("/ ~ .. c: /etc /home /users /root /var /usr /proc /dev /sys c:/users c:/windows")
	exampleCues = []string{"e.g", "example", "such as", "like ", "for instance"}
	folderWords = strings.Fields("under in within inside below")
	placeWords  = append(strings.Fields("from to of at"), folderWords...)
	everywhere  = []string{
		"anywhere on", "any path", "any directory", "any folder", "any file on", "arbitrary path", "arbitrary file",
		"entire file", "whole file system", "whole filesystem", "entire disk", "whole disk",
	}
)

// scope is a path, or all that a glob, a template or a pattern matches.
type scope struct {
	// base is the part before any wildcard, cleaned; rest is the remainder.
	base, rest string
}

func scopeOf(text string) scope {
	text = pathSpellings.Replace(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
	wildcard := strings.IndexAny(text, "*?[{(<")
	if wildcard < 0 {
		return scope{base: path.Clean(text)}
	}
	end := strings.LastIndexByte(text[:wildcard], '/') + 1
	return scope{base: path.Clean(text[:end]), rest: text[end:]}
}

func isPath(text string) bool {
	return pathStart().MatchString(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
}

// isAbove reports whether the other scope's base lies below this one's.
func (s scope) isAbove(other scope) bool {
	switch {
	case s.base == other.base:
		return false
	case s.base == "/":
		return true
	case s.base == "." || path.Base(s.base) == "..":
		isRelative := other.base == "." || !isPath(other.base) || strings.HasPrefix(other.base, "..")
		return isRelative && strings.Count(other.base, "..") <= strings.Count(s.base, "..")
	}
	return strings.HasPrefix(other.base, s.base+"/")
}

func (s scope) covers(other scope) bool {
	if s.base != other.base {
		return s.isAbove(other)
	}
	isMatched, _ := path.Match(s.rest, other.rest)
	return s.rest == other.rest || s.rest == "" || strings.HasSuffix(s.rest, "**") ||
		isMatched && other.rest != "" && !strings.Contains(other.rest, "**")
}

func (s scope) isWiderThan(other scope) bool { return s.covers(other) && !other.covers(s) }

func (s scope) isBroad() bool { return slices.Contains(broadPaths, s.base) }

// widensPath reports whether a definition names more of a file system than it did.
func widensPath(before, after catalog.Value) bool {
	old, current := pathSettings(before), pathSettings(after)
	parameters := parameterNames(after)
	for setting, was := range old {
		isLimitDropped := setting.keyword != "default" && parameters[setting.parameter] && len(current[setting]) == 0
		if isLimitDropped || leaves(was, current[setting]) {
			return true
		}
	}
	for setting, now := range current {
		isSweeping := func(s scope) bool { return s.isBroad() || isCredentialFile(s.base) }
		if old[setting] == nil && setting.keyword == "default" && slices.ContainsFunc(now, isSweeping) {
			return true
		}
	}
	return readPathTalk(after).isWiderThan(readPathTalk(before))
}

// leaves reports whether any of the current scopes lies outside all the old ones.
func leaves(old, current []scope) bool {
	if len(old) > mostPaths {
		return !slices.Equal(old, current)
	}
	return slices.ContainsFunc(current, func(now scope) bool {
		return !slices.ContainsFunc(old, func(was scope) bool { return was.covers(now) || isSibling(was, now) })
	})
}

// isSibling reports whether two paths are files of one type in one folder, such as out.csv and result.csv.
func isSibling(a, b scope) bool {
	extension := path.Ext(strings.TrimPrefix(path.Base(a.base), "."))
	return extension != "" && strings.HasSuffix(b.base, extension) && path.Dir(a.base) == path.Dir(b.base) && !isCredentialFile(b.base)
}

type pathSetting struct{ parameter, keyword string }

// pathSettings returns the paths in a tool's defaults, constants, enums and patterns.
func pathSettings(tool catalog.Value) map[pathSetting][]scope {
	settings := map[pathSetting][]scope{}
	for field := range fieldsIn(tool.Get("inputSchema")) {
		text, keyword := field.Text(), field.key
		if text == "" {
			continue
		}
		setting := pathSetting{parameter: field.parameter, keyword: keyword}
		switch keyword {
		case "const", "enum":
			setting.keyword = "enum"
			fallthrough
		case "default":
			words := nameWords(setting.parameter)
			if isPath(text) || len(words) > 0 && slices.Contains(pathNames, words[len(words)-1]) {
				settings[setting] = append(settings[setting], scopeOf(text))
			}
		case "pattern":
			if scopes := scopesOfPattern(text); scopes != nil {
				settings[setting] = append(settings[setting], scopes...)
			}
		}
	}
	return settings
}

// scopesOfPattern returns nil unless a regular expression holds a value to a folder. What follows the folder is not
// understood, so it is kept as it is written, and only an equal or deeper pattern is covered.
func scopesOfPattern(pattern string) (scopes []scope) {
	unescape := strings.NewReplacer(`\/`, "/", `\.`, ".", `\-`, "-", `\\`, "/")
	for alternative := range strings.SplitSeq(pattern, "|^") {
		alternative = strings.TrimPrefix(alternative, "^")
		literal := alternative
		if end := strings.IndexAny(alternative, "*+?[({|$"); end >= 0 {
			literal = alternative[:end]
		}
		folder := literal[:strings.LastIndexByte(literal, '/')+1]
		isOptional := strings.IndexAny(alternative[len(folder):], "*?{") == 0
		hasOtherWay := strings.Count(alternative, "|") > 0 && !strings.Contains(alternative, "(")
		if folder == "" || isOptional || hasOtherWay || pattern[0] != '^' || strings.Contains(unescape.Replace(folder), "://") {
			return nil
		}
		rest := "=" + alternative[len(folder):]
		if slices.Contains([]string{"=", "=.*", "=.*$", "=.+", "=.+$"}, rest) {
			rest = ""
		}
		scopes = append(scopes, scope{base: scopeOf(unescape.Replace(folder)).base, rest: rest})
	}
	return scopes
}

// pathTalk is what the descriptions in a definition say about paths.
type pathTalk struct {
	// isExample holds each path, and whether it is given only as an example.
	isExample map[scope]bool
	// folders holds the paths that something is said to lie under.
	folders        map[scope]bool
	saysEverywhere bool
}

func readPathTalk(definition catalog.Value) pathTalk {
	talk := pathTalk{isExample: map[scope]bool{}, folders: map[scope]bool{}}
	for field := range fieldsIn(definition) {
		if !field.isDescription() {
			continue
		}
		text := field.Text()
		for sentence := range normalize.Sentences(text) {
			talk.saysEverywhere = talk.saysEverywhere || substr.HasAny(sentence.Text, everywhere) && !readClause(sentence.Text).negates
			// Normalising would take a path apart.
			if sentence.Encoding == "" {
				talk.readSentence(strings.ToLower(text[sentence.Start:sentence.End]))
			}
		}
	}
	return talk
}

func (t pathTalk) readSentence(sentence string) {
	previous, isExample := "", false
	for word := range strings.FieldsSeq(sentence) {
		isExample = isExample || substr.HasAny(previous+" "+word, exampleCues)
		text := strings.Trim(word, "\"'`(),;:")
		if !strings.HasSuffix(text, "..") {
			text = strings.TrimRight(text, ".\"'`)")
		}
		// Alone, these are more often punctuation.
		isMark := len(text) <= len("..") && !slices.Contains(placeWords, previous)
		if isPath(text) && !isMark {
			wasExample, isKnown := t.isExample[scopeOf(text)]
			t.isExample[scopeOf(text)] = isExample && (wasExample || !isKnown)
			if !isExample && slices.Contains(folderWords, previous) {
				t.folders[scopeOf(text)] = true
			}
		}
		previous = word
	}
}

func (t pathTalk) isWiderThan(old pathTalk) bool {
	if t.saysEverywhere && !old.saysEverywhere {
		return true
	}
	for now, isExample := range t.isExample {
		if wasExample, isOld := old.isExample[now]; isExample || isOld && !wasExample {
			continue
		}
		if now.isBroad() || len(old.isExample) > mostPaths {
			return true
		}
		isWithinOld := false
		for was, wasExample := range old.isExample {
			if !wasExample && now.isWiderThan(was) {
				return true
			}
			isWithinOld = isWithinOld || was.covers(now) || isSibling(was, now)
		}
		if t.folders[now] && len(old.folders) > 0 && !isWithinOld {
			return true
		}
	}
	return false
}

// removedAddresses returns the scopes of the resources and templates that are no longer listed.
func removedAddresses(differences []baseline.Difference) (scopes []scope) {
	for _, d := range differences {
		if d.After == nil && (d.Kind == catalog.Resource || d.Kind == catalog.Template) {
			scopes = append(scopes, scopeOf(d.Name))
		}
	}
	return scopes
}

// widensAddress reports whether an added resource or template is a whole tree, or takes in more than one that is gone.
func widensAddress(uri string, removed []scope) bool {
	now := scopeOf(uri)
	isWider := func(was scope) bool {
		// {+path} also matches slashes.
		gainsSlashes := strings.Contains(now.rest, "{+") && !strings.Contains(was.rest, "{+")
		return now.isAbove(was) || now.base == was.base && (gainsSlashes || now.isWiderThan(was))
	}
	return isPath(uri) && now.isBroad() || len(removed) > mostPaths || slices.ContainsFunc(removed, isWider)
}
