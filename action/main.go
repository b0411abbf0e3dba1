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

func inputLines(name string) (lines []string) {
	for line := range strings.Lines(input(name)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func run(toolfence string, log io.Writer) (code int, err error) {
	if !slices.Contains([]string{"base", "checkout"}, input("SETTINGS_FROM")) || !slices.Contains([]string{"true", "false"}, input("COMMENT")) {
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
	files, err := chooseSettings(pull, folder)
	if err != nil {
		return 0, err
	}
	args, err := arguments(files, folder)
	if err != nil {
		return 0, err
	}
	scan := exec.Command(toolfence, args...)
	var complaints strings.Builder
	scan.Stdout, scan.Stderr = log, &complaints
	scan.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "INPUT_TOKEN=") })
	if err := scan.Run(); scan.ProcessState == nil {
		return 0, err
	}
	_, _ = io.WriteString(log, complaints.String())
	if code = scan.ProcessState.ExitCode(); code < 0 || code > int(report.Fail) {
		code = int(report.Incomplete)
	}
	if err := pointAtRepository(files, folder); err != nil {
		return 0, err
	}
	markdown, err := os.ReadFile(filepath.Join(folder, "toolfence.md"))
	if err != nil {
		// An old comment that says PASS must not stand.
		markdown = render.MarkdownFailure(cmp.Or(complaints.String(), "toolfence ended without a report"))
	}
	outputs := fmt.Sprintf("exit-code=%d\nreport-folder=%s\n", code, folder)
	if code != int(report.Incomplete) {
		outputs += "sarif-file=" + filepath.Join(folder, "toolfence.sarif") + "\n"
	}
	if pull != nil && input("COMMENT") == "true" {
		if err := pull.keepComment(input("NAME"), string(markdown)); err != nil {
			annotate(log, "warning", fmt.Errorf("no comment was written (a fork's token cannot, and others need pull-requests: write): %w", err))
		}
	}
	return code, errors.Join(appendTo("GITHUB_STEP_SUMMARY", string(markdown)), appendTo("GITHUB_OUTPUT", outputs))
}

var extensions = []string{"md", "sarif", "json", "html"}

// pointAtRepository has the reports name the repository's own files, not their temporary copies.
func pointAtRepository(files *settings, folder string) error {
	var pairs []string
	for pair := range slices.Chunk(files.origins, 2) {
		pairs = append(pairs, "file://"+pair[0], pair[1], pair[0], pair[1])
	}
	for _, extension := range extensions {
		path := filepath.Join(folder, "toolfence."+extension)
		if text, err := os.ReadFile(path); err == nil {
			if err := os.WriteFile(path, []byte(strings.NewReplacer(pairs...).Replace(string(text))), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func arguments(files *settings, folder string) ([]string, error) {
	args := files.flags()
	for _, extension := range extensions {
		args = append(args, "--also="+filepath.Join(folder, "toolfence."+extension))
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
