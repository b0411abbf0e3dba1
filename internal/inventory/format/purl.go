package format

import (
	"net/url"
	"path"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/launch"
)

// purlOf returns the package URL of a server that is started from a registry, or "". A tag or a range is no version in one.
func purlOf(item *inventory.Item) string {
	server := launch.Server{Identity: item.Identity, Launch: baseline.Launch{Version: item.Version}}
	if item.Kind != inventory.Server || !server.IsPackage() {
		return ""
	}
	kind, name, _ := strings.Cut(item.Identity, ":")
	if kind == "oci" {
		return imagePURL(name, item)
	}
	if strings.ContainsAny(item.Version, ":/") {
		return "" // the address of other code stands in the version's place
	}
	purl := "pkg:" + kind + "/" + escapePath(name)
	if server.IsPinned() {
		purl += "@" + escape(item.Version)
	}
	return purl
}

// imagePURL has the digest for a version, and the tag and the repository as qualifiers.
func imagePURL(image string, item *inventory.Item) string {
	image = strings.ToLower(image)
	host, _, hasSlash := strings.Cut(image, "/")
	switch {
	case !hasSlash:
		image = "docker.io/library/" + image
	case !strings.ContainsAny(host, ".:") && host != "localhost":
		image = "docker.io/" + image
	}
	purl := "pkg:oci/" + escape(path.Base(image))
	if item.Digest != "" {
		purl += "@" + escape(strings.ToLower(item.Digest))
	}
	purl += "?repository_url=" + escapePath(image)
	if item.Version != "" && item.Version != item.Digest && !strings.Contains(item.Version, "$") {
		purl += "&tag=" + escape(item.Version)
	}
	return purl
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func escapePath(text string) string { return strings.ReplaceAll(escape(text), "%2F", "/") }
