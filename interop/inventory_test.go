//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inventoryDriver opens the page with and without script, works it, and writes down the first letter of each row that was visible.
const inventoryDriver = `<!doctype html><link rel="icon" href="data:,"><pre id="seen"></pre>
<iframe src="/page" width="1200" height="900"></iframe><iframe src="/page" sandbox="allow-same-origin"></iframe><script>
onload = () => {
  let page = frames[0].document;
  const steps = [];
  const note = step => {
    const shown = [...page.querySelectorAll("tbody code")].filter(c => c.checkVisibility());
    steps.push(step + " " + shown.map(c => c.textContent[4]).join(""));
  };
  const sort = title => { [...page.querySelectorAll("th button")].find(b => b.textContent === title).click(); note(title); };
  const tick = id => { page.getElementById(id).click(); note(id); };
  const search = text => {
    page.getElementById("search").value = text;
    page.getElementById("search").dispatchEvent(new Event("input", {bubbles: true}));
    note(page.getElementById("shown").textContent);
  };
  note("first");
  ["Identity", "Identity", "Machines", "Machines", "Approval"].forEach(sort);
  search("LAPTOP-11 npm");
  search("");
  ["unapproved", "unapproved", "bare"].forEach(tick);
  steps.push("elements " + page.querySelectorAll("img, script").length);
  page = frames[1].document;
  note("plain");
  tick("approved");
  steps.push("search " + page.getElementById("search").checkVisibility());
  seen.textContent = steps.join(" | ");
};
</script>`

func TestInventoryPageInChromium(t *testing.T) {
	const markup = `<img src=/loaded onerror=fetch('/ran')></style></script><script src=/loaded></script>`
	const item = `{"kind": "server", "identity": "npm:%s", "approval": "%s", "guarded": %t}`
	folder := t.TempDir()
	for machine := 1; machine <= 11; machine++ {
		items := []string{fmt.Sprintf(item, "a", "approved", true)}
		if machine <= 2 {
			items = append(items, fmt.Sprintf(item, "c"+markup, "unapproved", false))
		}
		if machine <= 9 {
			items = append(items, fmt.Sprintf(item, "b", "changed", machine > 1))
		}
		text := fmt.Appendf(nil, `{"schemaVersion": 1, "machine": "laptop-%d", "items": [%s]}`, machine, strings.Join(items, ","))
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(machine, ".json")), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page, err := exec.Command(build(t), "report", folder, "--html").Output()
	if err != nil {
		t.Fatal(err)
	}
	dom, err := inChromium(t, inventoryDriver, page)
	const want = ">first cba | Identity abc | Identity cba | Machines cba | Machines abc | Approval cba | " +
		"1 of 3 shown a | 3 of 3 shown cba | unapproved ba | unapproved cba | bare cb | elements 1 | " +
		"plain cba | approved cb | search false<"
	if err != nil || !strings.Contains(string(dom), want) {
		t.Errorf("%v: %s", err, dom)
	}
}
