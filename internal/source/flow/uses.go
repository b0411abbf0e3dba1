package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// use is what a call does with the input that reaches it.
type use struct {
	sink     models.Sink
	isUnsure bool
	// followsRedirects and readsFile tell that the call goes on to where a redirect or a symbolic link leads.
	followsRedirects, readsFile bool
	changesFile, deletesFile    bool
	sendsCredentials            bool
	dialect                     dialect
	runsManyStatements          bool
	hidesBuiltIns               bool
}

func useOf(f *interp.Frame, model *models.Model, call *interp.Call) use {
	isAboutFolder := strings.Contains(strings.ToLower(models.LastOf(call.Name)), "dir")
	onlyReads := model.Effect == "" || model.Effect == models.Opens && !strings.ContainsAny(modeOf(call), "wax")
	// Code that opens a path one name at a time guards it in ways that are not followed.
	walksByName := call.Args.Keyword("dir_fd") != nil
	return use{
		sink:               model.Sink,
		isUnsure:           model.Unsure || walksByName,
		followsRedirects:   followsRedirects(f, model, call),
		readsFile:          model.Sink == models.Path && onlyReads && !isAboutFolder && !model.Unsure,
		changesFile:        model.Sink == models.Path && !onlyReads,
		deletesFile:        model.Effect == models.Deletes,
		sendsCredentials:   model.Sink == models.URL && hasKey(call.Args, []string{"Authorization", "authorization", "auth"}, 3),
		dialect:            dialectOf(call.Name),
		runsManyStatements: runsManyStatements(call.Name),
		hidesBuiltIns:      model.Sink == models.Code && hidesBuiltIns(call),
	}
}

// hidesBuiltIns reports whether Python's eval or exec is given a short list of built-in functions, or none.
func hidesBuiltIns(call *interp.Call) bool {
	globals := call.Args.Argument(1, "globals").First(value.Record)
	if globals == nil {
		return false
	}
	given := globals.Object.Fields.Get("__builtins__")
	return given.Is(value.Record) || given.Is(value.Nothing)
}

// hasKey reports whether an object, or a record within it down to some depth, has one of the keys.
func hasKey(holder *value.Object, keys []string, depth int) bool {
	if holder.Keyword(keys...) != nil {
		return true
	}
	return depth > 1 && slices.ContainsFunc(slices.Concat(holder.Contents()...), func(o value.Option) bool {
		return o.Kind == value.Record && hasKey(o.Object, keys, depth-1)
	})
}

// judge says whether a taint's guards have made it harmless to the use, and otherwise what passes them.
func (u use) judge(t *taint.Taint) (gap hazard.Gap, isSafe bool) {
	switch u.sink {
	case models.Shell:
		gap, isSafe = t.RuledOut.InShell(t.Quote)
		if !isSafe && t.Is(taint.Requoted) {
			gap = hazard.Gap{Passes: "It is quoted for the shell and then put within other quotes, which undo that, so $(...) passes."}
		}
		return gap, isSafe
	case models.Process:
		return hazard.Gap{}, t.RuledOut.Has(hazard.Program)
	case models.Option:
		return hazard.Gap{}, t.RuledOut.Has(hazard.LeadingDash)
	case models.Path:
		// A link must be put there first. Nobody else fills a folder whose files the server names itself.
		isOwnStore := t.Is(taint.Suffixed|taint.InScratch) || t.Input.NamesRecord()
		return t.RuledOut.InPath(u.readsFile && !isOwnStore)
	case models.URL:
		return t.RuledOut.InURL(t.Is(taint.AsHost), u.followsRedirects)
	case models.SQL:
		gap, isSafe = u.dialect.judge(t)
		if !isSafe && gap.Passes == "" && !t.Is(taint.Embedded) && testsFirstWord(t) && u.admitsSecondStatement(t) {
			gap = hazard.Gap{Passes: "It tests only the first word, so a second statement after a semicolon passes.", MayBeMeant: true}
		}
		return gap, isSafe
	default:
		gap, isSafe = t.RuledOut.InCode(t.Quote)
		if !isSafe && gap.Passes == "" && u.hidesBuiltIns {
			gap.Passes = "It hides the built-in functions, but code reaches them again through the class of any value."
		}
		return gap, isSafe
	}
}
