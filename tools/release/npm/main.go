// Command npm lays out the npm packages in dist/npm, from the binaries that goreleaser left in dist.
// Run it from the repository's root.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
)

const output = "dist/npm"

// nodeNames holds the systems and processors that Node spells otherwise than Go.
var nodeNames = map[string]string{"windows": "win32", "amd64": "x64"}

// manifest is a package.json. It lacks the key private, which keeps npm/ itself from being published.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Repository           map[string]string `json:"repository"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	PreferUnplugged      bool              `json:"preferUnplugged,omitempty"`
}

type artifact struct{ Type, Path, Goos, Goarch string }

func main() {
	log.SetFlags(0)
	if err := layOut(); err != nil {
		log.Fatal(err)
	}
}

func layOut() error {
	var launcher manifest
	var artifacts []artifact
	var release struct{ Version string }
	if err := cmp.Or(read("npm/package.json", &launcher), read("dist/artifacts.json", &artifacts), read("dist/metadata.json", &release)); err != nil {
		return fmt.Errorf("%w; run goreleaser first, and this from the repository's root", err)
	}
	if err := os.RemoveAll(output); err != nil {
		return err
	}
	launcher.Version, launcher.OptionalDependencies = release.Version, map[string]string{}
	for _, binary := range artifacts {
		if binary.Type != "Binary" {
			continue
		}
		system, processor := cmp.Or(nodeNames[binary.Goos], binary.Goos), cmp.Or(nodeNames[binary.Goarch], binary.Goarch)
		platform := system + "-" + processor
		m := manifest{
			Name: launcher.Name + "-" + platform, Version: launcher.Version, Description: "The " + platform + " binary of " + launcher.Name + ".",
			License: launcher.License, Repository: launcher.Repository, OS: []string{system}, CPU: []string{processor}, PreferUnplugged: true,
		}
		launcher.OptionalDependencies[m.Name] = m.Version
		if err := m.write(path.Join("platforms", platform), map[string]string{path.Base(binary.Path): binary.Path, "NOTICES.txt": ".release/NOTICES.txt"}); err != nil {
			return err
		}
	}
	if len(launcher.OptionalDependencies) == 0 {
		return errors.New("dist holds no binary; run goreleaser again")
	}
	return launcher.write("launcher", map[string]string{"bin/toolfence.js": "npm/bin/toolfence.js", "README.md": "npm/README.md"})
}

func read[T any](file string, into *T) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// write makes one package. sources maps each file in it to the one that it is a copy of.
func (m manifest) write(folder string, sources map[string]string) error {
	folder, sources["LICENSE"] = filepath.Join(output, folder), "LICENSE"
	for name, source := range sources {
		if err := copyFile(source, filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	text, _ := json.MarshalIndent(m, "", "  ") // it holds only plain values
	return os.WriteFile(filepath.Join(folder, "package.json"), append(text, '\n'), 0o644)
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode())
}
