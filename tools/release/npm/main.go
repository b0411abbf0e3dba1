// Command npm lays out the npm packages in dist/npm, from the binaries that goreleaser left in dist.
// Run it from the repository's root.
package main

import (
	"cmp"

	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
	PreferUnplugged      bool              `json:"preferUnplugged,omitzero"`
}

// artifact is an entry of goreleaser's artifacts.json.
type artifact struct {
	Type   string `json:"type"`
	Path   string `json:"path"`
	Goos   string `json:"goos"`
	Goarch string `json:"goarch"`
}

func main() {
	log.SetFlags(0)
	if err := layOut(); err != nil {
		log.Fatal(err)
	}
}

func layOut() error {
	var launcher manifest
	var artifacts []artifact
	var release struct {
		Version string `json:"version"`
	}
	err := cmp.Or(read("npm/package.json", &launcher), read("dist/artifacts.json", &artifacts), read("dist/metadata.json", &release))
	if err != nil {
		return fmt.Errorf("%w; run goreleaser first, and this from the repository's root", err)
	}
	if err := os.RemoveAll(output); err != nil {
		return err
	}
	launcher.Version = release.Version
	launcher.OptionalDependencies = map[string]string{}
	for _, binary := range artifacts {
		if binary.Type != "Binary" {
			continue
		}
		name, err := writePlatformPackage(launcher, binary)
		if err != nil {
			return err
		}
		launcher.OptionalDependencies[name] = launcher.Version
	}
	if len(launcher.OptionalDependencies) == 0 {
		return errors.New("dist holds no binary; run goreleaser again")
	}
	return launcher.write("launcher", map[string]string{"bin/toolfence.js": "npm/bin/toolfence.js", "README.md": "npm/README.md"})
}

func writePlatformPackage(launcher manifest, binary artifact) (name string, err error) {
	system := cmp.Or(nodeNames[binary.Goos], binary.Goos)
	processor := cmp.Or(nodeNames[binary.Goarch], binary.Goarch)
	platform := system + "-" + processor
	m := manifest{
		Name:            launcher.Name + "-" + platform,
		Version:         launcher.Version,
		Description:     "The " + platform + " binary of " + launcher.Name + ".",
		License:         launcher.License,
		Repository:      launcher.Repository,
		OS:              []string{system},
		CPU:             []string{processor},
		PreferUnplugged: true,
	}
	sources := map[string]string{path.Base(binary.Path): binary.Path, "NOTICES.txt": ".release/NOTICES.txt"}
	return m.Name, m.write(path.Join("platforms", platform), sources)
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
	folder = filepath.Join(output, folder)
	sources["LICENSE"] = "LICENSE"
	for name, source := range sources {
		if err := copyFile(source, filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	text, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "package.json"), append(text, '\n'), 0o644)
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode())
}
