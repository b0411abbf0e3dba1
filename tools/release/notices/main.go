// Command notices writes the licences of all that is linked into toolfence to the file it is given.
// Run it from the repository's root.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed data.txt
var dataCredits string

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|third.party)`)

func main() {
	log.SetFlags(0)
	// Each name leads to the folder that holds its licence.
	folders := map[string]string{"The Go standard library": goCommand("", "env", "GOROOT")}
	const module = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}={{.Dir}}{{end}}{{end}}`
	for _, system := range []string{"linux", "darwin", "windows"} {
		// The generators' libraries are the sources of embedded tables.
		modules := goCommand(system, "list", "-deps", "-f", module, "./cmd/toolfence", "./tools/generate/tokens", "./tools/generate/glyph")
		for line := range strings.Lines(modules) {
			if name, folder, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
				folders[name] = folder
			}
		}
	}
	notices := bytes.NewBufferString(dataCredits)
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		fmt.Fprintf(notices, "\n%s\n%s\n\n%s", name, strings.Repeat("=", len(name)), licencesIn(folders[name]))
	}
	if err := os.WriteFile(os.Args[1], notices.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func goCommand(system string, args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func licencesIn(folder string) (texts []byte) {
	entries, _ := os.ReadDir(folder) // no entries is judged below
	for _, entry := range entries {
		if !licenceName.MatchString(entry.Name()) || entry.IsDir() {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			log.Fatal(err)
		}
		texts = append(texts, text...)
		texts = append(texts, '\n')
	}
	if texts == nil {
		log.Fatalf("%s holds no licence; find out on what terms it may be shipped", folder)
	}
	return texts
}
