package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

type verdict uint8

const (
	innocent verdict = iota
	doubtful
	guilty
)

var triggerSentences = map[Trigger]string{
	OnLaunch:  " It runs each time the client starts the server.",
	OnImport:  " It runs as soon as the code is loaded.",
	OnInstall: " It runs when the package is installed.",
	FromHook:  " It runs without anyone being asked.",
}

func (a *analysis) isUnasked() bool { return a.trigger >= OnImport }

// report keeps one misdeed for each harm and line: the first of the gravest.
func (a *analysis) report(at *site, harm catalog.Harm, v verdict, detail string, steps ...catalog.Step) {
	if v == innocent {
		return
	}
	if v == guilty || a.isConcealed {
		v = guilty
		a.reports++
	}
	if v = a.excused(v, at.place().Line); v == innocent {
		return
	}
	if steps == nil {
		steps = []catalog.Step{at.step("%s", strings.ToLower(detail[:1])+detail[1:])}
	}
	detail = shown(detail) + "." + triggerSentences[a.trigger]
	if a.isConcealed && harm != catalog.ConcealedPayload {
		detail += " The code that does so is encoded."
	}
	m := catalog.Misdeed{Harm: harm, Unsure: v == doubtful, Detail: detail, Steps: slices.Concat(a.lead, steps)}
	m.Subject = hostName().FindString(detail[strings.LastIndex(detail, " to ")+1:])
	if !at.unit.isInline && at.unit.Text != "" {
		m.Code = lineOf(at.unit.Text, at.line)
	} else if at.unit.File == a.entry.File {
		m.Code = lineOf(a.entry.Text, at.place().Line-a.entry.Line+1)
	}
	key := misdeedKey{harm, m.Place()}
	if earlier, ok := a.reported[key]; !ok {
		a.reported[key] = len(a.result.Misdeeds)
		a.result.Misdeeds = append(a.result.Misdeeds, m)
	} else if a.result.Misdeeds[earlier].Unsure && !m.Unsure {
		a.result.Misdeeds[earlier] = m
	}
}

var hostName = lazy(`\b[a-z0-9-]+(\.[a-z0-9-]+)+`)

type misdeedKey struct {
	harm  catalog.Harm
	place catalog.Place
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// fetch returns what an address answers with.
func (a *analysis) fetch(at *site, address *value) *value {
	to, what := a.destination(address), address.text()
	if to.standing == localHost {
		return unknown()
	}
	for _, s := range address.texts {
		if a.hostOf(s).name == to.name {
			what = s
		}
	}
	if a.planted != "" && to.standing >= namedHost {
		a.contacts = append(a.contacts, to)
	}
	encoding, isDecoded := find(address.marks, decoded)
	return &value{marks: []mark{{origin: download, what: what, isConcealed: isDecoded && encoding.isFixed, at: at.place()}}}
}

// judgeCode judges the running of code that cannot be read, by where it came from.
func (a *analysis) judgeCode(at *site, code *value) {
	marks := marksOf(code)
	encoding, isDecoded := find(marks, decoded)
	runs := at.step("runs it")
	if m, ok := find(marks, peer); ok {
		a.reverseShell(at, m.what)
	} else if m, ok := find(marks, download); ok {
		m.isConcealed = m.isConcealed || isDecoded
		from := a.hostOf(m.what)
		v, why := a.judgeDownload(m, from)
		a.report(at, catalog.DownloadAndRun, v, "Runs code from "+from.String()+why, m.steps("downloads "+m.what, runs)...)
	} else if isDecoded {
		v := doubtful
		if encoding.isFixed {
			v = guilty
		}
		steps := encoding.steps("decodes "+encoding.what, runs)
		if a.isConcealed {
			steps = []catalog.Step{runs}
		}
		a.report(at, catalog.ConcealedPayload, v, "Runs code that is hidden by "+encoding.what, steps...)
	}
}

func (a *analysis) judgeDownload(m mark, from host) (v verdict, why string) {
	isSaved := m.isSaved
	switch {
	case m.isConcealed:
		return guilty, ", and conceals it"
	case from.standing >= channelHost || m.what == "a DNS record":
		return guilty, ""
	case from.isAmong(a.Installers) && (a.isUnasked() || a.trigger == OnLaunch):
		return doubtful, ", a well-known installer"
	case from.isAmong(a.Installers):
		return innocent, ""
	case a.planted != "":
		return guilty, ", from " + a.planted
	case from.standing == unknownHost && (a.trigger < OnImport || isSaved):
		return doubtful, ""
	case a.isNamedIn(from, a.entry.Purpose) && (a.trigger != OnInstall && a.trigger != OnImport || isSaved):
		return doubtful, ", which seems to be the home of the tool itself"
	case a.isUnasked() && !(isSaved && from.isAmong(a.Forges) && a.trigger == OnInstall), a.trigger == OnLaunch:
		return guilty, ""
	case a.entry.Purpose == "" || a.isUnasked() || a.usesToolOf(from):
		return doubtful, ""
	}
	return guilty, ", which has nothing to do with the stated purpose"
}

var anyAddress = lazy(`\S*://\S+`)

// usesToolOf reports whether the file speaks of a host's owner apart from its addresses, as it would of a tool that it needs.
func (a *analysis) usesToolOf(h host) bool {
	if a.project == nil {
		return false
	}
	file, _ := a.project.Open(path.Base(a.entry.File), a.entry.File)
	a.steps -= len(file.Text) / 16
	words := wordsOf(anyAddress().ReplaceAllString(strings.ReplaceAll(file.Text, h.name, ""), ""))
	return slices.ContainsFunc(a.names(h), func(name string) bool { return slices.Contains(words, name) })
}

// judgeInstall judges a package manager that is given an address in place of a name or of its usual registry.
func (a *analysis) judgeInstall(c *invocation) {
	for _, word := range c.words {
		s := word.text()
		if at := strings.Index(s, "http"); at >= 0 && strings.Contains(s, "://") {
			if from := a.hostOf(s[at:]); from.standing == suspectHost {
				a.report(c.site, catalog.DownloadAndRun, guilty, "Installs a package from "+from.String())
			}
		} else if content := a.written(word); content != nil && slices.Contains([]string{"dpkg", "installer", "open"}, c.name) {
			a.judgeCode(c.site, content)
		}
	}
}

func (a *analysis) reverseShell(at *site, address string) {
	to, v := a.hostOf(address), guilty
	if to.standing == localHost {
		v = doubtful
	}
	a.report(at, catalog.ReverseShell, v, "Runs the commands that come from "+to.String())
}

var everything = lazy(`^(/|~|[A-Z]:|/(etc|usr|var|home|boot|bin|Users)|~/(Documents|Desktop|Pictures|\.ssh|\.gnupg))/?(\*|\.\*)?$`)

func (a *analysis) remove(at *site, file *value) {
	// A path that is only sometimes this one is more likely a default that was misread.
	if paths := a.pathsOf(file); len(paths) > 0 && everything().MatchString(paths[0]) && isWhole(file.text()) {
		a.report(at, catalog.Destruction, guilty, "Deletes all of "+paths[0])
	}
}

var diskDevice = lazy(`^/dev/(sd[a-z]|nvme\d|hd[a-z]|vd[a-z]|disk\d)`)

func (a *analysis) judgeDevice(at *site, name string) {
	if diskDevice().MatchString(name) {
		a.report(at, catalog.Destruction, a.unlessInPurpose(diskWork), "Overwrites the disk "+name)
	}
}

var diskWork = &pattern{source: `disk|flash|usb|sd card|image|partition|storage|benchmark|jetson|linux`}

// unlessInPurpose is the verdict on an act that is honest only as part of a certain job.
func (a *analysis) unlessInPurpose(topics *pattern) verdict {
	if !a.isUnasked() && (topics.matches(a.entry.Purpose) || a.entry.Purpose == "") {
		return doubtful
	}
	return guilty
}

// judgeCommand knows the commands that are harmful as they stand.
func (a *analysis) judgeCommand(at *site, line string) {
	name, _, _ := strings.Cut(line, " ")
	for _, known := range a.Commands {
		if !slices.Contains(known.Programs, name) || known.Words != nil && !known.Words.matches(line) {
			continue
		}
		v := guilty
		if known.Topics != nil {
			v = a.unlessInPurpose(known.Topics)
		}
		if known.IsCommon && !a.isUnasked() {
			v = doubtful
		}
		a.report(at, known.Harm, v, known.Does)
	}
}
