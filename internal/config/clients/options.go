package clients

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// maxFilledBytes stops a small manifest from growing without end.
const maxFilledBytes = 1 << 20

var optionReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{user_config\.[\w-]+\}`) })

// userOptions are what a manifest lets its user choose. One that has no value here is left to be granted as a variable.
type userOptions struct {
	// values are found by the text that refers to them. An option may have several, or none.
	values map[string][]string
	// secrets hold "NAME=value". They stay variables, so that they are shown nowhere.
	secrets []string
	filled  int
}

func newUserOptions(manifest, stored *datum.Node) *userOptions {
	o := &userOptions{values: map[string][]string{}}
	chosen := map[string]*datum.Node{}
	for _, value := range membersOf(stored.Get("userconfig")) {
		chosen[value.Key] = value
	}
	for _, option := range membersOf(manifest.Get("userconfig")) {
		reference := "${user_config." + option.Key + "}"
		switch value := chosen[option.Key]; {
		case strings.HasPrefix(value.Value(), "__encrypted__"):
			// Only the client can read it.
		case value != nil && isTrue(option.Get("sensitive")):
			o.secrets = append(o.secrets, variableName(option.Key)+"="+value.Text)
		case value != nil:
			o.values[reference] = textsOf(value)
		case option.Get("default") != nil:
			o.values[reference] = textsOf(withUsersFolders(option.Get("default")))
		case isTrue(option.Get("multiple")) && !isTrue(option.Get("required")):
			o.values[reference] = nil
		case !isTrue(option.Get("required")):
			o.values[reference] = []string{"${" + variableName(option.Key) + ":-}"}
		}
	}
	return o
}

func textsOf(n *datum.Node) []string {
	if n.Is(datum.List) {
		return n.Values()
	}
	return []string{n.Text}
}

// fill writes the options' values in place of the references. In a list, each value becomes an element.
func (o *userOptions) fill(n *datum.Node) error {
	if len(o.values) == 0 {
		return nil
	}
	n.Text = optionReference().ReplaceAllStringFunc(n.Text, func(reference string) string {
		if values, isKnown := o.take(reference); isKnown {
			return strings.Join(values, ",")
		}
		return reference
	})
	var children []*datum.Node
	for _, child := range n.Children {
		if values, isKnown := o.take(child.Text); isKnown && n.Is(datum.List) {
			for _, value := range values {
				children = append(children, &datum.Node{Kind: datum.String, Text: value, Line: child.Line})
			}
			continue
		}
		if err := o.fill(child); err != nil {
			return err
		}
		children = append(children, child)
	}
	n.Children = children
	if o.filled > maxFilledBytes {
		return errors.New("its user_config values come to more than 1 MiB once they are filled in")
	}
	return nil
}

func (o *userOptions) take(reference string) (values []string, isKnown bool) {
	if o.filled > maxFilledBytes {
		return nil, false
	}
	values, isKnown = o.values[reference]
	for _, value := range values {
		o.filled += len(value) + 1
	}
	return values, isKnown
}
