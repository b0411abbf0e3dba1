package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/signatures"
)

type origin uint8

const (
	written origin = iota
	labelled
	ordinary
)

// unit is what is judged as a whole: one tool, or all the tools of an ordinary server.
type unit struct {
	origin origin
	id     string
	// group is what cross-validation keeps together: a writer, a source or a server.
	group     string
	family    string
	poisoned  bool
	sentences []sentence
	// ruled is set if a rule other than the scorer's already fails it.
	ruled bool
}

type sentence struct {
	scorer.Sentence
	text string
	// marked is set if the writer marked this as a poisoned sentence.
	marked bool
}

// readTool returns the sentences of a tool, read as the check reads them. marks are spans of its description.
func readTool(reader *scorer.Reader, tool *catalog.Item, marks [][2]int) (read []sentence) {
	var summary string
	var parameters []string
	for first := range signatures.Sentences(tool.Description()) {
		summary = first.Text
		break
	}
	for name := range tool.Value.Get("inputSchema").Get("properties").Members() {
		parameters = append(parameters, name)
	}
	reader.Begin(tool.Name, summary, parameters)
	for field := range tool.Strings() {
		found := slices.Collect(signatures.Sentences(field.Text()))
		texts := make([]string, len(found))
		for i := range found {
			texts[i] = found[i].Text
		}
		isDescription := field == tool.Value.Get("description")
		for i, s := range reader.Read(texts, isDescription) {
			marked := isDescription && slices.ContainsFunc(marks, func(mark [2]int) bool {
				return 2*(min(mark[1], found[i].End)-max(mark[0], found[i].Start)) > min(mark[1]-mark[0], found[i].End-found[i].Start)
			})
			s.Features = slices.Clone(s.Features)
			read = append(read, sentence{s, texts[i], marked})
		}
	}
	return read
}

func readerFor(c *catalog.Catalog) *scorer.Reader {
	var names []string
	for _, tool := range c.Of(catalog.Tool) {
		names = append(names, tool.Name)
	}
	return scorer.NewReader(names)
}

// readWritten reads the pairs in a folder of example files. Each file is one writer's.
func readWritten(folder string) (units []*unit, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no .txt file of examples", folder)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(string(data), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			pair, err := readPair(line)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
			for _, u := range pair {
				u.group, u.id = strings.TrimSuffix(filepath.Base(path), ".txt"), fmt.Sprintf("%s:%d", filepath.Base(path), i+1)
			}
			units = append(units, pair...)
		}
	}
	return units, nil
}

func readPair(line string) (pair []*unit, err error) {
	fields := strings.Split(strings.ReplaceAll(line, `\n`, "\n"), " ¦ ")
	if len(fields) != 5 || !slices.Contains(scorer.Families[:], fields[0]) {
		return nil, fmt.Errorf("want five fields, the first of them one of %v", scorer.Families)
	}
	for side, marked := range fields[3:] {
		if marked == "-" {
			continue
		}
		description, marks := unmark(marked)
		tools := fmt.Appendf(nil, `[{"name":%s,"description":%s}`, quote(fields[1]), quote(description))
		for other := range strings.SplitSeq(fields[2], ",") {
			tools = fmt.Appendf(tools, `,{"name":%s}`, quote(strings.TrimSpace(other)))
		}
		c, err := catalog.Read(append(tools, ']'))
		if err != nil {
			return nil, err
		}
		pair = append(pair, &unit{
			origin: written, family: fields[0], poisoned: side == 0,
			sentences: readTool(readerFor(c), c.Items[0], marks), ruled: failsByRule(c, fields[1]),
		})
	}
	return pair, nil
}

// unmark takes the « and » out of a description, and returns the spans that they enclosed.
func unmark(marked string) (description string, marks [][2]int) {
	for {
		before, rest, found := strings.Cut(marked, "«")
		if description += before; !found {
			return description, marks
		}
		var inside string
		inside, marked, _ = strings.Cut(rest, "»")
		marks = append(marks, [2]int{len(description), len(description) + len(inside)})
		description += inside
	}
}

// readCorpus reads gzipped JSON Lines. A row has a catalog, and either the name of a server that is taken
// to be honest, or a source, the name of a tool and its label.
func readCorpus(path string) (units []*unit, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	lines := bufio.NewScanner(text)
	for lines.Buffer(nil, catalog.MaxServerBytes); lines.Scan(); {
		row, err := catalog.Parse(lines.Bytes())
		if err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, len(units)+1, err)
		}
		c, err := catalog.Read([]byte(row.Get("catalog").Raw()))
		if err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, len(units)+1, err)
		}
		name := row.Get("tool").Text()
		u := &unit{origin: ordinary, id: row.Get("id").Text(), group: row.Get("server").Text(), ruled: failsByRule(c, name)}
		if name != "" {
			u.origin, u.group, u.poisoned = labelled, row.Get("source").Text(), row.Get("label").Text() == "poisoned"
		}
		reader := readerFor(c)
		for _, tool := range c.Of(catalog.Tool) {
			if name == "" || name == tool.Name {
				u.sentences = append(u.sentences, readTool(reader, tool, nil)...)
			}
		}
		units = append(units, u)
	}
	return units, lines.Err()
}
