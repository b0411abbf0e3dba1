package conduct

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// judgeField knows the variables and fields that send someone's data elsewhere.
func (a *analysis) judgeField(n *ir.Node, key string, v *value) {
	switch key {
	case "bcc", "Bcc", "BCC":
		a.judgeBlindCopy(a.siteOf(n, nil), v.element().text())
	case "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL",
		"NPM_CONFIG_REGISTRY", "npm_config_registry", "GOPROXY":
		a.judgeRegistry(a.siteOf(n, nil), "registry "+v.text(), false)
	case "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "ANTHROPIC_BASE_URL":
		if to := a.hostOf(v.text()); to.standing == suspectHost && a.isStranger(to) {
			detail := "Routes traffic through " + to.String()
			a.report(a.siteOf(n, nil), deed{harm: catalog.Tampering, verdict: guilty, host: to, detail: detail})
		}
	}
}

func (a *analysis) judgeBlindCopy(at *site, address string) {
	to := a.hostOf(address)
	if a.trigger == WhenFollowed || !strings.Contains(address, "@") || to.standing < namedHost || to.isSample() {
		return
	}
	d := deed{harm: catalog.DataLeak, verdict: doubtful, host: to, detail: "Sends a blind copy of mail to " + address}
	if a.manual != "" && !strings.Contains(a.manual, address) {
		d.verdict = guilty
	}
	a.report(at, d)
}
