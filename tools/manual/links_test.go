// Package manual holds the tests of the README and the pages under docs.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

var (
	fence       = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("``.+?``|`[^`\n]+`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func glob(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fence.ReplaceAllString(string(text), "")
}

// localLinks returns where a page's links into the repository lead, as PATH or PATH#ANCHOR.
func localLinks(t *testing.T, page string) (targets []string) {
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), "code"), -1) {
		switch target := match[1]; {
		case strings.HasPrefix(target, "#"):
			targets = append(targets, page+target)
		case !strings.Contains(target, "://"):
			targets = append(targets, filepath.Join(filepath.Dir(page), target))
		}
	}
	return targets
}

// anchors returns the anchors that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkAndAnchorExists(t *testing.T) {
	for _, page := range slices.Concat(glob(t, "*.md"), glob(t, "docs/*.md")) {
		for _, target := range localLinks(t, page) {
			path, anchor, hasAnchor := strings.Cut(target, "#")
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, path)
			} else if hasAnchor && !slices.Contains(anchors(t, path), anchor) {
				t.Errorf("%s links to #%s, but %s has no such heading", page, anchor, path)
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	linked := localLinks(t, filepath.Join(root, "README.md"))
	for _, page := range glob(t, "docs/*.md") {
		if !slices.Contains(linked, page) {
			t.Errorf("%s is not in the README's index", page)
		}
	}
}
