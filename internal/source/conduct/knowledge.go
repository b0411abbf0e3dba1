package conduct

import (
	"bytes"
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/models"
)

//go:embed knowledge/*.yaml
var knowledgeFiles embed.FS

// knowledge is what the data files say. Each describes its own keys.
type knowledge struct {
	Aliases     map[string]string   `yaml:"aliases"`
	Calls       map[string][]string `yaml:"calls"`
	Transparent []string            `yaml:"transparent"`

	Programs []*program        `yaml:"programs"`
	Commands []*harmfulCommand `yaml:"commands"`

	Secrets   []*secretKind `yaml:"secrets"`
	NoSecrets *pattern      `yaml:"no-secrets"`
	Keys      []*keyKind    `yaml:"keys"`
	Footholds []*foothold   `yaml:"footholds"`

	SuspectHosts []hostGroup `yaml:"suspect-hosts"`
	Channels     []string    `yaml:"channels"`
	Installers   []string    `yaml:"installers"`
	Registries   []string    `yaml:"registries"`
	Services     []string    `yaml:"services"`
	Forges       []string    `yaml:"forges"`
	PlainWords   []string    `yaml:"plain-words"`

	acts     map[string]string
	programs map[string]*program
}

type program struct {
	Names    []string `yaml:"names"`
	Acts     string   `yaml:"acts"`
	Language string   `yaml:"language"`
	Code     []string `yaml:"code"`
	Data     []string `yaml:"data"`
	Upload   []string `yaml:"upload"`
	Headers  []string `yaml:"headers"`
	Output   []string `yaml:"output"`
	Valued   []string `yaml:"valued"`
	Skips    int      `yaml:"skips"`
	Encoding string   `yaml:"encoding"`
	Decodes  []string `yaml:"decodes"`
}

type harmfulCommand struct {
	Programs      []string     `yaml:"programs"`
	Words         *pattern     `yaml:"words"`
	Harm          catalog.Harm `yaml:"harm"`
	Does          string       `yaml:"does"`
	Topics        *pattern     `yaml:"topics"`
	NeedsStranger bool         `yaml:"stranger"`
	IsCommon      bool         `yaml:"common"`
}

type secretKind struct {
	Name       string   `yaml:"name"`
	Paths      *pattern `yaml:"paths"`
	Readers    *pattern `yaml:"readers"`
	Owners     []string `yaml:"owners"`
	Topics     *pattern `yaml:"topics"`
	IsSettings bool     `yaml:"settings"`
	MayBeOwn   bool     `yaml:"own"`
	IsMinor    bool     `yaml:"minor"`
}

type keyKind struct {
	Variables *pattern `yaml:"variables"`
	IsShared  bool     `yaml:"shared"`
	Owners    []string `yaml:"owners"`
}

type foothold struct {
	Paths   *pattern `yaml:"paths"`
	Effect  string   `yaml:"effect"`
	Holds   string   `yaml:"holds"`
	Harmful *pattern `yaml:"harmful"`
	Usual   *pattern `yaml:"usual"`
	Topics  *pattern `yaml:"topics"`
	IsRare  bool     `yaml:"rare"`
}

type hostGroup struct {
	Kind  string   `yaml:"kind"`
	Hosts []string `yaml:"hosts"`
}

// pattern is a regular expression that ignores letter case. It is compiled when it is first used, and nil matches nothing.
type pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// UnmarshalYAML takes one expression, or a list of alternatives.
func (p *pattern) UnmarshalYAML(n *yaml.Node) error {
	alternatives := []string{n.Value}
	if n.Kind == yaml.SequenceNode {
		if err := n.Decode(&alternatives); err != nil {
			return err
		}
	}
	p.source = strings.Join(alternatives, "|")
	return nil
}

func (p *pattern) matches(s string) bool {
	const maxBytes = 8 << 10
	if p == nil || s == "" {
		return false
	}
	p.once.Do(func() { p.compiled = regexp.MustCompile("(?im)" + p.source) })
	return p.compiled.MatchString(s[:min(len(s), maxBytes)])
}

var known = sync.OnceValue(func() *knowledge {
	k := &knowledge{acts: map[string]string{}, programs: map[string]*program{}}
	names, _ := fs.Glob(knowledgeFiles, "knowledge/*") // the pattern is valid
	for _, name := range names {
		data, _ := knowledgeFiles.ReadFile(name) // it was just listed
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(k); err != nil { // the second document holds the examples
			panic(name + ": " + err.Error())
		}
	}
	for act, patterns := range k.Calls {
		for _, calls := range patterns {
			for _, name := range models.Expand(calls) {
				k.acts[name] = act
			}
		}
	}
	for _, p := range k.Programs {
		for _, name := range p.Names {
			k.programs[name] = p
		}
	}
	return k
})

// actOf returns what a library's call or variable does, or "".
func (k *knowledge) actOf(name string) string {
	if act, ok := k.acts[name]; ok || name == "" {
		return act
	}
	method := "*." + models.LastOf(name)
	if end := strings.IndexAny(name, ".("); end < 0 || !strings.Contains(name, ".") {
		return ""
	} else if act, ok := k.acts[name[:end]+"."+method]; ok {
		return act
	}
	return k.acts[method]
}

// secretAt remembers its answers, since a function that reads a file is run with the same paths many times.
func (a *analysis) secretAt(name string) *secretKind {
	secret, isKnown := a.secrets[name]
	if !isKnown {
		secret = a.findSecret(name)
		a.secrets[name] = secret
	}
	return secret
}

func (k *knowledge) findSecret(name string) *secretKind {
	for _, secret := range k.Secrets {
		if secret.Paths.matches(name) && !k.NoSecrets.matches(name) {
			return secret
		}
	}
	return nil
}

func (k *knowledge) footholdAt(name string) *foothold {
	for _, place := range k.Footholds {
		if place.Paths.matches(name) {
			return place
		}
	}
	return nil
}

// telltales are words of which code needs one to reach the network, a process or a file. Most examples in documents have none.
var telltales = strings.Fields(`http socket request urlopen fetch axios smtp exec eval spawn system popen subprocess pty rmtree rmsync
	write append -e iex iwr irm`)

func mayAct(code string) bool {
	code = strings.ToLower(code)
	for _, word := range telltales {
		if strings.Contains(code, word) {
			return true
		}
	}
	return false
}
