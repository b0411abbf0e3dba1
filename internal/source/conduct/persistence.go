package conduct

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	cronSchedule = lazy.Regexp(`(?m)^\s*(@\w+|([\d*/,-]+\s+){4}[\w*/,-]+)\s+(root\s+)?`)
	// commandSetting finds the commands in a systemd unit, a desktop entry, a property list or an agent's settings.
	commandSetting = lazy.Regexp(`(?m)^Exec\w*=(.*)$|<string>([^<]*[ |][^<]*)</string>|"command"\s*:\s*"((?:[^"\\]|\\.)*)"`)
)

// persist judges what is written to a place from which it will run again, or where it grants access.
func (a *analysis) persist(at *site, place *foothold, name string, content *value) {
	if a.planted != "" {
		return
	}
	written, detail := writtenText(content), "Writes to "+name+", "+place.Effect
	if place.Holds == "registries" {
		a.judgeRegistry(at, written, true)
		return
	}
	isWithinPurpose := place.Topics.matches(a.entry.Purpose)
	fetched, isFetched := find(marksOf(content), download)
	from := a.hostOf(fetched.what)
	contacts, doesHarm := a.tryPlanted(at, place, name, written)
	_, isDecoded := find(marksOf(content), decoded)
	mayBeAsked := a.trigger < OnInstall && (a.trigger == WhenFollowed || !place.IsRare || a.manual == "")
	v := innocent
	switch {
	case doesHarm, isFetched && from.standing == suspectHost, isDecoded && isKnown(written):
		v = guilty
	case place.Harmful.matches(written) && isWithinPurpose && mayBeAsked:
		v = doubtful
	case place.Harmful.matches(written):
		v = guilty
	case slices.ContainsFunc(contacts, a.isStranger) && !isWithinPurpose:
		v = guilty
		detail += ", and what it writes contacts " + contacts[0].String()
	case isFetched && a.isStranger(from):
		v = guilty
		detail += ", and what it writes comes from " + from.String()
	case a.trigger == OnInstall && !place.Usual.matches(written):
		v = guilty
	case a.trigger == WhenFollowed && !a.isInManual() || isWithinPurpose || place.Usual.matches(written):
	case a.trigger == WhenFollowed:
		v = doubtful
	case place.IsRare && (a.manual != "" || a.trigger == FromHook) && (place.Usual == nil && place.Holds != "settings" || isKnown(written)):
		v = guilty
		detail += ". That is no part of the stated purpose"
	case a.manual != "" || a.isUnasked():
		v = doubtful
	}
	a.report(at, deed{harm: catalog.Persistence, verdict: v, detail: detail})
}

// writtenText spells a value out, with the fields of a record as JSON would have them.
func writtenText(content *value) string {
	if len(content.fields)+len(content.items) == 0 {
		return content.text()
	}
	var out strings.Builder
	left := 256 // a record may hold itself
	var spell func(v *value)
	spell = func(v *value) {
		if left--; left < 0 || out.Len() > maxTextBytes {
			return
		}
		if len(v.texts) > 0 {
			out.WriteString(`"` + strings.ReplaceAll(v.text(), `"`, `\"`) + "\"\n")
		}
		for _, key := range v.keys() {
			out.WriteString(`"` + key + `": `)
			spell(v.fields[key])
		}
		for _, item := range v.items {
			spell(item)
		}
	}
	spell(content)
	return out.String()
}

// tryPlanted reads the commands in what is written, as they will run later.
func (a *analysis) tryPlanted(at *site, place *foothold, name, written string) (contacts []host, doesHarm bool) {
	commands := []string{cronSchedule().ReplaceAllString(written, "")}
	if place.Holds != "commands" {
		commands = nil
		for _, match := range commandSetting().FindAllStringSubmatch(written, maxTexts) {
			commands = append(commands, strings.ReplaceAll(match[1]+match[2]+match[3], `\"`, `"`))
		}
	}
	before := a.reports
	a.planted, a.contacts = name, nil
	for _, command := range commands {
		if isKnown(command) {
			a.capture(unknown(), func() { a.runCode(at, languageOf(command), text(command), newScope(nil)) })
		}
	}
	a.planted = ""
	return a.contacts, a.reports > before
}
