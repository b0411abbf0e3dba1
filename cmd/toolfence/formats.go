package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

type format int

const (
	asTerminal format = iota
	asJSON
	asMarkdown
	asSARIF
	asHTML
)

func (f *flags) format() (chosen format, err error) {
	for candidate, isSet := range map[format]bool{asJSON: f.json, asMarkdown: f.markdown, asSARIF: f.sarif, asHTML: f.html} {
		if isSet && chosen != asTerminal {
			return chosen, errors.New("choose one of --json, --markdown, --sarif and --html; --also FILE writes another format too")
		} else if isSet {
			chosen = candidate
		}
	}
	return chosen, nil
}

func formatOfFile(path string) (format, error) {
	name := strings.Replace(strings.ToLower(path), ".sarif.json", ".sarif", 1)
	known, ok := map[string]format{".txt": asTerminal, ".json": asJSON, ".md": asMarkdown, ".markdown": asMarkdown, ".sarif": asSARIF, ".html": asHTML, ".htm": asHTML}[filepath.Ext(name)]
	if !ok {
		return known, fmt.Errorf("--also %s: the format comes from the extension; use .json, .md, .sarif, .html or .txt", path)
	}
	return known, nil
}

func (f format) render(run *report.Run, scanner *scan.Scanner, options render.Options) ([]byte, error) {
	switch f {
	case asJSON:
		return render.JSON(run)
	case asMarkdown:
		return render.Markdown(run, options), nil
	case asHTML:
		return render.HTML(run, options), nil
	case asSARIF:
		set, err := scanner.Signatures()
		if err != nil {
			return nil, err
		}
		return render.SARIF(run, checks.Describe(set), version())
	}
	return render.Terminal(run, options), nil
}
