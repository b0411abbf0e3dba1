package format

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// bom is the part of CycloneDX 1.6 that an inventory fills.
type bom struct {
	Schema       string        `json:"$schema"`
	Format       string        `json:"bomFormat"`
	SpecVersion  string        `json:"specVersion"`
	SerialNumber string        `json:"serialNumber"`
	Version      int           `json:"version"`
	Metadata     metadata      `json:"metadata"`
	Components   []component   `json:"components"`
	Services     []component   `json:"services"`
	Compositions []composition `json:"compositions,omitempty"`
}

type metadata struct {
	Timestamp string `json:"timestamp"`
	Tools     struct {
		Components []component `json:"components"`
	} `json:"tools"`
	Component  *component `json:"component,omitempty"`
	Properties []property `json:"properties,omitempty"`
}

// component is also a service, which has endpoints in place of a type and a purl.
type component struct {
	Type       string     `json:"type,omitempty"`
	Ref        string     `json:"bom-ref,omitempty"`
	Group      string     `json:"group,omitempty"`
	Name       string     `json:"name"`
	Version    string     `json:"version,omitempty"`
	PURL       string     `json:"purl,omitempty"`
	Endpoints  []string   `json:"endpoints,omitempty"`
	Properties []property `json:"properties,omitempty"`
}

type property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type composition struct {
	Aggregate string `json:"aggregate"`
}

// plainURL matches an address that is valid as it stands, which one with a variable is not.
var plainURL = lazy.Regexp(`^(?:http|ws)s?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?(?:[/?](?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?$`)

func (d Document) bom() bom {
	b := bom{
		Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", Format: "CycloneDX", SpecVersion: "1.6",
		SerialNumber: "urn:uuid:" + newUUID(), Version: 1,
	}
	b.Metadata.Timestamp = time.Now().UTC().Format(time.RFC3339)
	b.Metadata.Tools.Components = []component{{Type: "application", Name: "toolfence", Version: d.Version}}
	if d.one != nil {
		b.Metadata.Component = &component{Type: "device", Ref: "machine", Name: d.one.Machine, Properties: properties("user", d.one.User)}
	}
	for _, p := range d.Problems() {
		b.Metadata.Properties = append(b.Metadata.Properties, properties("error", p.Message)...)
		b.Compositions = []composition{{Aggregate: "incomplete"}}
	}
	for _, sum := range d.fleet.Identities {
		for _, items := range byRelease(sum.Items) {
			if c := d.componentOf(items); c.Type == "" {
				b.Services = append(b.Services, c)
			} else {
				b.Components = append(b.Components, c)
			}
		}
	}
	return b
}

// byRelease divides the items of an identity by their version and digest.
func byRelease(items []*inventory.Item) (groups [][]*inventory.Item) {
	same := map[string][]*inventory.Item{}
	for _, item := range items {
		same[releaseOf(item)] = append(same[releaseOf(item)], item)
	}
	for _, release := range slices.Sorted(maps.Keys(same)) {
		groups = append(groups, same[release])
	}
	return groups
}

func releaseOf(item *inventory.Item) string {
	return strconv.Quote(item.Version) + strconv.Quote(item.Digest)
}

func (d Document) componentOf(items []*inventory.Item) component {
	const longestVersion = 1000 // the schema's limit is 1,024
	item := items[0]
	// Two releases may have one purl, as two ranges do, so that cannot be the reference.
	hash := sha256.Sum256([]byte(releaseOf(item) + item.Identity))
	c := component{
		Type:       "application",
		Ref:        fmt.Sprintf("%s-%x", item.Kind, hash[:12]),
		Name:       item.Identity,
		Version:    words.Shorten(item.Version, longestVersion),
		PURL:       purlOf(item),
		Properties: d.propertiesOf(inventory.Summarise(items)),
	}
	prefix, name, _ := strings.Cut(item.Identity, ":")
	isPlainURL := plainURL().MatchString(item.Identity)
	switch {
	case item.Kind == inventory.Server && isPlainURL:
		c.Type, c.Endpoints = "", []string{item.Identity}
	case item.IsRemote:
		c.Type = ""
	case c.PURL != "" && prefix == "oci":
		c.Type, c.Name = "container", name
	case c.PURL != "" && strings.HasPrefix(name, "@"):
		c.Group, c.Name, _ = strings.Cut(name, "/")
	case c.PURL != "", prefix == string(item.Kind):
		c.Name = cmp.Or(name, c.Name)
	}
	return c
}

func (d Document) propertiesOf(sum inventory.Identity) []property {
	var places []string
	for _, item := range sum.Items {
		if d.one != nil {
			places = append(places, fmt.Sprintf("%s:%d", item.File, item.Line))
		} else {
			places = append(places, item.Machine)
		}
	}
	placeName := "machine"
	if d.one != nil {
		placeName = "location"
	}
	return slices.Concat(
		properties("kind", string(sum.Kind)),
		properties("identity", sum.Identity),
		properties("approval", string(sum.Approval)),
		properties("guarded", strconv.FormatBool(sum.Guarded == sum.Machines)),
		properties("disabled", strconv.FormatBool(sum.Disabled == sum.Machines)),
		properties("client", sum.Clients...),
		properties("name", sum.Names...),
		properties(placeName, slices.Compact(places)...),
	)
}

func properties(name string, values ...string) (list []property) {
	for _, value := range values {
		list = append(list, property{Name: "toolfence:" + name, Value: value})
	}
	return list
}

// newUUID returns one of version 4.
func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
