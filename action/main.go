// Command action is the body of the GitHub Action. It is given the path of toolfence, and takes its inputs
// from the environment, so that none of them passes through a shell.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

func main() {
	code, err := run(os.Args[len(os.Args)-1], os.Stdout)
	if err != nil {
		annotate(os.Stdout, "error", err)
		code = int(report.Incomplete)
	}
	os.Exit(code)
}

func annotate(log io.Writer, level string, err error) {
	_, _ = fmt.Fprintf(log, "::%s::%s\n", level, strings.ReplaceAll(render.Visible(err.Error()), "%", "%25"))
}

func input(name string) string { return strings.TrimSpace(os.Getenv("INPUT_" + name)) }

func inputIsOneOf(name string, values ...string) bool { return slices.Contains(values, input(name)) }

func inputLines(name string) (lines []string) {
	for line := range strings.Lines(input(name)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func run(toolfence string, log io.Writer) (code int, err error) {
	if !inputIsOneOf("SETTINGS_FROM", "base", "checkout") || !inputIsOneOf("COMMENT", "true", "false") {
		return 0, errors.New("settings-from must be base or checkout, and comment true or false")
	}
	folder, err := os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "toolfence-report-")
	if err != nil {
		return 0, err
	}
	pull, err := pullRequestOfEvent()
	if err != nil {
		return 0, err
	}
	files, err := chooseSettings(pull, folder, log)
	if err != nil {
		return 0, err
	}
	args, err := arguments(files, folder)
	if err != nil {
		return 0, err
	}
	code, stderr, err := scan(toolfence, args, log)
	if err != nil {
		return 0, err
	}
	if err := pointAtRepository(files, folder); err != nil {
		return 0, err
	}
	markdown, err := os.ReadFile(reportPath(folder, "md"))
	if err != nil {
		// An old comment that says PASS must not stand.
		markdown = render.MarkdownFailure(cmp.Or(stderr, "toolfence ended without a report"))
	}
	if pull != nil && input("COMMENT") == "true" {
		if err := pull.keepComment(input("NAME"), string(markdown)); err != nil {
			const warning = "no comment was written (a fork's token cannot, and others need pull-requests: write): %w"
			annotate(log, "warning", fmt.Errorf(warning, err))
		}
	}
	return code, errors.Join(appendTo("GITHUB_STEP_SUMMARY", string(markdown)), appendTo("GITHUB_OUTPUT", outputs(code, folder)))
}

// scan runs toolfence without the workflow's token. Any end other than a verdict counts as incomplete.
func scan(toolfence string, args []string, log io.Writer) (code int, stderr string, err error) {
	var captured strings.Builder
	cmd := exec.Command(toolfence, args...)
	cmd.Stdout = log
	cmd.Stderr = &captured
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "INPUT_TOKEN=") })
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, "", err
	}
	_, _ = io.WriteString(log, captured.String())
	code = cmd.ProcessState.ExitCode()
	if code != int(report.Pass) && code != int(report.Fail) {
		code = int(report.Incomplete)
	}
	return code, captured.String(), nil
}

func outputs(code int, folder string) string {
	text := fmt.Sprintf("exit-code=%d\nreport-folder=%s\n", code, folder)
	if code != int(report.Incomplete) {
		text += "sarif-file=" + reportPath(folder, "sarif") + "\n"
	}
	return text
}

func reportPath(folder, extension string) string {
	return filepath.Join(folder, "toolfence."+extension)
}

var extensions = []string{"md", "sarif", "json", "html"}

// pointAtRepository has the reports name the repository's own files, not their temporary copies.
func pointAtRepository(files *settings, folder string) error {
	var pairs []string
	for _, c := range files.copies {
		pairs = append(pairs, "file://"+c.path, c.original, c.path, c.original)
	}
	toOriginals := strings.NewReplacer(pairs...)
	for _, extension := range extensions {
		path := reportPath(folder, extension)
		text, err := os.ReadFile(path)
		if err != nil {
			continue // the scan ended before it wrote this one
		}
		if err := os.WriteFile(path, []byte(toOriginals.Replace(string(text))), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func arguments(files *settings, folder string) ([]string, error) {
	args := slices.Clone(files.flags)
	for _, extension := range extensions {
		args = append(args, "--also="+reportPath(folder, extension))
	}
	for _, target := range inputLines("TARGETS") {
		if strings.HasPrefix(target, "-") {
			return nil, fmt.Errorf("the target %s looks like a flag; flags belong in args", target)
		}
		args = append(args, target)
	}
	return slices.Concat([]string{"scan"}, args, inputLines("ARGS")), nil
}

func appendTo(variable, text string) error {
	file, err := os.OpenFile(os.Getenv(variable), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
