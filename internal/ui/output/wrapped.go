package output

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

var actionNames = map[wrap.Action]string{
	wrap.LeftAlone: "left alone", wrap.Wrapped: "wrapped", wrap.Updated: "updated",
	wrap.Unchanged: "unchanged", wrap.Unwrapped: "unwrapped",
}

// SayWrapped tells what guard install or guard uninstall did to each entry, or would do.
func SayWrapped(files []app.WrappedFile, isDryRun bool) error {
	var text strings.Builder
	changed := 0
	for _, file := range files {
		for _, line := range wrappedLines(file) {
			text.WriteString(render.Visible(secret.Masker{}.Mask(line)) + "\n")
		}
		for _, outcome := range file.Outcomes {
			if outcome.Action != wrap.LeftAlone && outcome.Action != wrap.Unchanged {
				changed++
			}
		}
	}
	switch count := words.Count(changed, "server"); {
	case changed == 0:
		text.WriteString("Nothing was changed.\n")
	case isDryRun:
		text.WriteString("Would change " + count + "; nothing was written.\n")
	default:
		text.WriteString("Changed " + count + ". Restart each client for that to take effect.\n")
	}
	return Say(text.String())
}

func wrappedLines(file app.WrappedFile) []string {
	const longestName, mostNames = 80, 10
	short := func(name string) string { return words.Shorten(name, longestName) }
	lines := []string{file.Path}
	add := func(label, text string) { lines = append(lines, fmt.Sprintf("  %-10s  %s", label, text)) }
	if file.Skipped != "" {
		add(actionNames[wrap.LeftAlone], file.Skipped)
	}
	for _, outcome := range file.Outcomes {
		entry := outcome.Entry
		text := short(entry.Name)
		if entry.Project != "" {
			text += " (in " + entry.Project + ")"
		}
		if outcome.Reason != nil {
			text += ": " + outcome.Reason.Error()
		}
		if outcome.Action == wrap.Wrapped && entry.URL != "" && len(entry.Headers) == 0 {
			text += ": if it needs a sign-in, run toolfence login " + entry.URL
		}
		add(actionNames[outcome.Action], text)
	}
	if len(file.Unapproved) > 0 {
		add("to approve", words.Some(file.Unapproved, mostNames, short)+"; the guard starts only what the lock approves:")
		add("", fmt.Sprintf("toolfence approve %s --run-stdio --lock %s", shellWord(file.Path), shellWord(file.Lock)))
	}
	if len(lines) == 1 {
		return nil
	}
	return lines
}

// shellWord quotes a path, so that a command with it can be pasted.
func shellWord(path string) string {
	if !strings.ContainsAny(path, " '\"$`&|;<>()*?[]{}!#") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
