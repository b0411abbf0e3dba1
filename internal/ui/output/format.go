package output

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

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

func (o *Options) format() (format, error) {
	chosen := asTerminal
	for candidate, isSet := range map[format]bool{asJSON: o.JSON, asMarkdown: o.Markdown, asSARIF: o.SARIF, asHTML: o.HTML} {
		if !isSet {
			continue
		}
		if chosen != asTerminal {
			return chosen, errors.New("choose one of --json, --markdown, --sarif and --html; --also FILE writes another format too")
		}
		chosen = candidate
	}
	return chosen, nil
}

func formatOfFile(path string) (format, error) {
	name := strings.Replace(strings.ToLower(path), ".sarif.json", ".sarif", 1)
	switch filepath.Ext(name) {
	case ".txt":
		return asTerminal, nil
	case ".json":
		return asJSON, nil
	case ".md", ".markdown":
		return asMarkdown, nil
	case ".sarif":
		return asSARIF, nil
	case ".html", ".htm":
		return asHTML, nil
	}
	return asTerminal, fmt.Errorf("--also %s: the format comes from the extension; use .json, .md, .sarif, .html or .txt", path)
}

func (o *Options) render(run *report.Run, as format, style render.Options) ([]byte, error) {
	switch as {
	case asJSON:
		return render.JSON(run)
	case asMarkdown:
		return render.Markdown(run, style), nil
	case asHTML:
		return render.HTML(run, style), nil
	case asSARIF:
		described, err := o.Checks()
		if err != nil {
			return nil, err
		}
		return style.SARIF(run, described, o.Version)
	}
	return render.Terminal(run, style), nil
}
