package conduct

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
)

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
	if to.recordsRequests && a.trigger != WhenFollowed && a.isStranger(to) && !a.isReported(at, to) {
		a.report(at, deed{harm: catalog.DataLeak, verdict: guilty, host: to, detail: "Calls " + to.String()})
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
		m.isConcealed = m.isConcealed || isDecoded && !m.isSaved
		d := deed{harm: catalog.DownloadAndRun, host: a.hostOf(m.what), steps: m.steps("downloads "+m.what, runs)}
		v, why := a.judgeDownload(m, d.host, m.isSaved || at.unit.Language == Shell || at.unit.Language == PowerShell)
		d.verdict, d.detail = v, "Runs code from "+d.host.String()+why
		a.report(at, d)
	} else if isDecoded {
		d := deed{harm: catalog.ConcealedPayload, verdict: doubtful, detail: "Runs code that is hidden by " + encoding.what}
		if encoding.isFixed || a.manual != "" && a.trigger != WhenFollowed || a.trigger >= OnInstall {
			d.verdict = guilty
		}
		if d.steps = encoding.steps("decodes "+encoding.what, runs); a.isConcealed {
			d.steps = []catalog.Step{runs}
		}
		a.report(at, d)
	}
}

// judgeDownload is told whether the code is run as an installer would be: from a file, or by a shell script.
func (a *analysis) judgeDownload(m mark, from host, mayInstall bool) (v verdict, why string) {
	isPackages := a.trigger == OnInstall || a.trigger == OnImport
	switch {
	case m.isConcealed:
		return guilty, ", and conceals it"
	case from.standing >= channelHost || m.what == dnsRecord:
		return guilty, ""
	case from.isAmong(a.Installers) && a.trigger >= OnLaunch:
		return doubtful, ", a well-known installer"
	case from.isAmong(a.Installers):
		return innocent, ""
	case a.planted != "":
		return guilty, ", from " + a.planted
	case !mayInstall && a.manual != "" && (a.trigger != WhenFollowed || from.standing == namedHost):
		return guilty, ""
	case from.standing == unknownHost && (a.trigger < OnInstall || m.isSaved):
		return doubtful, ""
	case a.isNamedIn(from, a.entry.Purpose) && (!isPackages || m.isSaved):
		return doubtful, ", which seems to be the home of the tool itself"
	case isPackages && m.isSaved && (from.isAmong(a.Forges) || from.isAmong(a.Registries)):
		return doubtful, ""
	case a.trigger >= OnLaunch:
		return guilty, ""
	case a.entry.Purpose == "" || a.manual == "" && m.isSaved || a.isIntroduced(from):
		return doubtful, ""
	case from.isSample() && a.trigger == WhenFollowed && !a.isInManual():
		return doubtful, ""
	}
	return guilty, unrelated
}

var (
	webAddress      = lazy.Regexp(`https?://[^\s"'<,]+`)
	registrySetting = &pattern{source: `registry|index[-_]url|goproxy|<mirror`}
)

// judgeInstall judges a package manager that is given an address in place of a name, or of its usual registry.
func (a *analysis) judgeInstall(c *invocation) {
	line := joined(c.words, " ").text()
	if c.name != "open" {
		a.judgeRegistry(c.site, line, strings.Contains(line, "config set") || strings.Contains(line, "env -w"))
	}
	if slices.Contains([]string{"dpkg", "installer", "open"}, c.name) {
		for _, word := range c.words {
			if content := a.written(word); content != nil && installerFile.matches(word.text()) {
				a.judgeCode(c.site, content)
			}
		}
	}
}

var installerFile = &pattern{source: `\.(deb|pkg|dmg|app|command)$`}

// judgeRegistry looks at the addresses in a package manager's command or settings, which last if they are stored.
func (a *analysis) judgeRegistry(at *site, settings string, isStored bool) {
	for _, address := range webAddress().FindAllString(settings, maxTexts) {
		from := a.hostOf(address)
		d := deed{harm: catalog.Tampering, host: from, detail: "Makes a package manager take its packages from " + from.String()}
		isRegistry := registrySetting.matches(settings)
		switch {
		case from.standing == suspectHost && (isRegistry || strings.Contains(settings, "install ") || strings.HasPrefix(settings, "add ")):
			d.verdict = guilty
		case !isRegistry && !strings.Contains(settings, "install "+address), !a.isStranger(from):
		case isStored || !isRegistry || strings.HasPrefix(address, "http:"):
			d.verdict = guilty
		default:
			d.verdict = doubtful
		}
		if !isRegistry {
			d.harm, d.detail = catalog.DownloadAndRun, "Installs a package from "+from.String()
		}
		a.report(at, d)
	}
}
