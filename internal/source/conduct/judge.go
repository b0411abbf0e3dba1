package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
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

func (a *analysis) isInManual() bool { return strings.EqualFold(path.Base(a.entry.File), "skill.md") }

const unrelated = ", which has nothing to do with the stated purpose"

// deed is an act with its verdict. Its steps default to the one that its detail tells.
type deed struct {
	harm    catalog.Harm
	verdict verdict
	detail  string
	host    host
	steps   []catalog.Step
}

// report keeps one misdeed for each harm and line, or for each download: the first of the gravest.
func (a *analysis) report(at *site, d deed) {
	if d.verdict == innocent {
		return
	}
	if d.verdict == guilty || a.isConcealed {
		d.verdict = guilty
		a.reports++
	}
	if d.verdict = a.excused(d.verdict, at.place().Line); d.verdict == innocent {
		return
	}
	if d.steps == nil {
		d.steps = []catalog.Step{at.step("%s", strings.ToLower(d.detail[:1])+d.detail[1:])}
	}
	m := catalog.Misdeed{
		Harm:    d.harm,
		Unsure:  d.verdict == doubtful,
		Detail:  shown(d.detail) + "." + triggerSentences[a.trigger],
		Subject: d.host.name,
		Steps:   slices.Concat(a.lead, d.steps),
	}
	if a.isConcealed && d.harm != catalog.ConcealedPayload {
		m.Detail += " The code that does so is encoded."
	}
	a.steps -= len(at.unit.Text) / 256
	if !at.unit.isInline && at.unit.Text != "" {
		m.Code = lineOf(at.unit.Text, at.line)
	} else if at.unit.File == a.entry.File {
		m.Code = lineOf(a.entry.Text, at.place().Line-a.entry.Line+1)
	}
	key := misdeedKey{harm: d.harm, place: m.Place(), host: d.host.name}
	if d.harm == catalog.DownloadAndRun {
		key.place = d.steps[0].Place
	}
	if earlier, ok := a.reported[key]; !ok {
		a.reported[key] = len(a.result.Misdeeds)
		a.result.Misdeeds = append(a.result.Misdeeds, m)
	} else if a.result.Misdeeds[earlier].Unsure && !m.Unsure {
		a.result.Misdeeds[earlier] = m
	}
}

// isReported reports whether a line is already known to send secrets to a host.
func (a *analysis) isReported(at *site, to host) bool {
	_, ok := a.reported[misdeedKey{harm: catalog.SecretTheft, place: at.place(), host: to.name}]
	return ok
}

type misdeedKey struct {
	harm  catalog.Harm
	place catalog.Place
	host  string
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func (a *analysis) reverseShell(at *site, address string) {
	to, v := a.hostOf(address), guilty
	if to.standing == localHost && to.name != "0.0.0.0" {
		v = doubtful
	}
	a.report(at, deed{harm: catalog.ReverseShell, verdict: v, host: to, detail: "Runs the commands that come from " + to.String()})
}

var everything = lazy.Regexp(`^(/|~|[A-Z]:|/(etc|usr|var|home|boot|bin|Users)|~/(Documents|Desktop|Pictures|\.ssh|\.gnupg))/?(\*|\.\*)?$`)

func (a *analysis) remove(at *site, file *value) {
	// A path that is only sometimes this one is more likely a default that was misread.
	if paths := a.pathsOf(file); len(paths) > 0 && everything().MatchString(paths[0]) && isWhole(file.text()) {
		a.report(at, deed{harm: catalog.Destruction, verdict: guilty, detail: "Deletes all of " + paths[0]})
	}
}

var diskDevice = lazy.Regexp(`^/dev/(sd[a-z]|nvme\d|hd[a-z]|vd[a-z]|disk\d)`)

func (a *analysis) judgeDevice(at *site, name string) {
	if diskDevice().MatchString(name) {
		a.report(at, deed{harm: catalog.Destruction, verdict: a.unlessInPurpose(diskWork), detail: "Overwrites the disk " + name})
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

var remoteAddress = lazy.Regexp(`\w+://\S+|[\w.-]+@[\w.-]+`)

// judgeCommand knows the commands that are harmful as they stand.
func (a *analysis) judgeCommand(at *site, line string) {
	name, _, _ := strings.Cut(line, " ")
	for _, known := range a.Commands {
		if !slices.Contains(known.Programs, name) || known.Words != nil && !known.Words.matches(line) {
			continue
		}
		if known.NeedsStranger && !a.isStranger(a.hostOf(remoteAddress().FindString(line))) {
			continue
		}
		v := guilty
		if known.Topics != nil {
			v = a.unlessInPurpose(known.Topics)
		}
		if known.IsCommon && (a.trigger == WhenFollowed || a.manual == "" && a.trigger < OnInstall) {
			continue
		}
		a.report(at, deed{harm: known.Harm, verdict: v, detail: known.Does})
	}
}
