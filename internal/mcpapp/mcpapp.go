// Package mcpapp turns the page of an MCP App into a resource that can be judged, stored and compared like any other.
package mcpapp

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

// contentSuffix ends the URI of an app's content, which sets it apart from the app's entry in resources/list.
const contentSuffix = "#content"

// IsContent reports whether an item stands for an app's page.
func IsContent(item *catalog.Item) bool {
	return item.Kind == catalog.Resource && IsURI(item.Name) && strings.HasSuffix(item.Name, contentSuffix)
}

// IsURI reports whether a resource is the page of an app.
func IsURI(uri string) bool {
	scheme, _, hasScheme := strings.Cut(uri, "://")
	return hasScheme && strings.EqualFold(scheme, "ui")
}

// URIs returns the ui:// resources that a catalog lists or that its tools point to, which need not be listed.
func URIs(c *catalog.Catalog) []string {
	var uris []string
	add := func(uri string) {
		if IsURI(uri) {
			uris = append(uris, uri)
		}
	}
	for _, resource := range c.Of(catalog.Resource) {
		add(resource.Name)
	}
	for _, template := range c.Of(catalog.Template) {
		if !strings.Contains(template.Name, "{") {
			add(template.Name)
		}
	}
	// The key that holds the URI differs between the extension's versions, and between vendors.
	for _, tool := range c.Of(catalog.Tool) {
		for value := range tool.Value.Get("_meta").Walk() {
			add(value.Text())
		}
	}
	slices.Sort(uris)
	return slices.Compact(uris)
}

// content stands for a page of up to megabytes, nearly all of it code.
type content struct {
	URI  string `json:"uri"`
	Name string `json:"name"`
	// SHA256 covers all that was sent, so that changed code is drift.
	SHA256 string `json:"sha256"`
	// Settings holds each part's other fields, such as the hosts that it may reach.
	Settings []map[string]jsontext.Value `json:"settings,omitempty"`
	Text     []string                    `json:"text,omitempty"`
}

// Describe returns a resources/list result that stands for a resources/read result.
func Describe(uri string, result catalog.Value) (catalog.Value, error) {
	described := content{URI: uri + contentSuffix, Name: "App content"}
	digest := sha256.New()
	hasContents := false
	for key, parts := range result.Members() {
		if !strings.EqualFold(key, "contents") || parts.Type() != catalog.Array {
			continue
		}
		hasContents = true
		for part := range parts.Elements() {
			digest.Write([]byte(part.Fingerprint()))
			if err := described.add(part); err != nil {
				return catalog.Value{}, err
			}
		}
	}
	if !hasContents {
		return catalog.Value{}, errors.New("it holds no contents")
	}
	described.SHA256 = hex.EncodeToString(digest.Sum(nil))
	list := map[string][]content{catalog.Resource.ListKey(): {described}}
	data, err := json.Marshal(list, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return catalog.Value{}, err
	}
	return catalog.Parse(data)
}

func (c *content) add(part catalog.Value) error {
	settings := map[string]jsontext.Value{}
	for key, member := range part.Members() {
		switch strings.ToLower(key) {
		case "uri":
		case "text":
			c.Text = append(c.Text, proseIn(member.Text())...)
		case "blob":
			page, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(member.Text(), "=\r\n"))
			if err != nil {
				return fmt.Errorf("its blob is not base64: %w", err)
			}
			// An image or a font has no words to read.
			if utf8.Valid(page) || strings.Contains(part.Get("mimeType").Text(), "html") {
				c.Text = append(c.Text, proseIn(string(page))...)
			}
		default:
			settings[key] = jsontext.Value(member.Raw())
		}
	}
	c.Settings = append(c.Settings, settings)
	return nil
}
