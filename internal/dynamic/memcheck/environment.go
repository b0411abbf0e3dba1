package memcheck

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/textfile"
)

// Each sanitizer takes its options from a variable of its own.
const (
	asanVariable  = "ASAN_OPTIONS"
	lsanVariable  = "LSAN_OPTIONS"
	ubsanVariable = "UBSAN_OPTIONS"
)

func (a *Analysis) sanitizerEnvironment() ([]string, error) {
	suppressed, err := a.suppressionsByVariable()
	if err != nil {
		return nil, err
	}
	var env []string
	for _, variable := range []string{asanVariable, lsanVariable, ubsanVariable} {
		file := filepath.Join(a.Folder, variable)
		if err := os.WriteFile(file, suppressed[variable], 0o600); err != nil {
			return nil, err
		}
		const defaults = "suppressions=%q:print_suppressions=0:detect_leaks=%t:handle_abort=1:handle_sigill=1"
		detectsLeaks := a.options.Leaks != leaksOff && a.options.Analyzer != ubsan && !a.SkipsLeaks
		settings := slices.Concat([]string{fmt.Sprintf(defaults, file, detectsLeaks)}, a.options.Extra, []string{a.fixedOptions()})
		env = append(env, variable+"="+strings.Join(settings, ":"))
	}
	return env, nil
}

// fixedOptions say where the reports go and how they look. They come last, so that no option can lose them.
func (a *Analysis) fixedOptions() string {
	const options = "log_path=%q:color=never:symbolize=1:stack_trace_format=DEFAULT:print_stacktrace=1"
	return fmt.Sprintf(options, filepath.Join(a.Folder, sanitizerLog))
}

// skipsLeaksOn is true where AddressSanitizer may abort when it is asked for leaks, as Apple's and Microsoft's do.
// It is asked there only by the user's own option.
func (o Options) skipsLeaksOn(system string) bool {
	setsOption := slices.ContainsFunc(o.Extra, func(option string) bool { return strings.Contains(option, "detect_leaks=") })
	return o.Analyzer == asan && o.Leaks != leaksOff && system != "linux" && !setsOption
}

// suppressionsByVariable parts the entries, since each sanitizer takes one file and refuses the others' entries.
func (a *Analysis) suppressionsByVariable() (map[string][]byte, error) {
	suppressed := map[string][]byte{}
	for _, file := range a.options.Suppressions {
		text, err := textfile.Read(file, maxLogBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot read the suppressions in %s: %w", file, textfile.Cause(err))
		}
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line) + "\n"
			variable := asanVariable
			if strings.HasPrefix(line, "leak:") {
				variable = lsanVariable
			} else if a.hasUBSan && !strings.HasPrefix(line, "interceptor_") && !strings.HasPrefix(line, "odr_violation:") {
				variable = ubsanVariable
			}
			suppressed[variable] = append(suppressed[variable], line...)
		}
	}
	return suppressed, nil
}
