package checks

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/substr"
	"github.com/toolfence/toolfence/report"
)

var sensitiveResource = check{
	id:        "sensitive-resource",
	summary:   "Resources that expose key, credential or environment files",
	doc:       "Judges the URI of each resource and template. No resource is read, so a file is judged by its name alone.",
	rules:     []*report.Rule{&credentialFile},
	onCatalog: checkResources,
}

var credentialFile = report.Rule{
	ID:       "sensitive-resource/credential-file",
	Severity: report.High,
	Title:    "Offers a file that holds credentials",
	Why:      "Any client of this server may ask for the file, and an agent may put it in its context.",
	Remedy:   "Stop serving the file, and rotate what it holds.",
	Tags:     []string{"CWE-538", "MCP01"},
}

var (
	credentialFileNames = []string{
		".env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".my.cnf", ".vault-token",
		".bash_history", ".zsh_history", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "kubeconfig",
		"credentials.json", "credentials.yaml", "credentials.yml", "credentials.csv",
		"secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml",
		"service-account.json", "service_account.json", "application_default_credentials.json", "wp-config.php", "wallet.dat",
	}
	credentialExtensions = []string{".env", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".tfstate", ".pem"}
	credentialFolders    = []string{
		"/.ssh/", "/.aws/", "/.gnupg/", "/.kube/config/", "/.docker/config.json/", "/.config/gcloud/", "/.azure/",
		"/etc/shadow/", "/etc/passwd/", "/run/secrets/", "/proc/self/environ/",
	}
	harmlessSigns = []string{".pub", "public", "example", "sample", "template", ".dist", "known_hosts", "cert", "chain", "ca.pem", ".md"}
)

func checkResources(p *pass) {
	for _, item := range slices.Concat(p.Catalog.Of(catalog.Resource), p.Catalog.Of(catalog.Template)) {
		if uri := cmp.Or(item.Value.Get("uri"), item.Value.Get("uriTemplate")); isCredentialFile(uri.Text()) {
			p.add(&credentialFile, finding{item: item, field: uri, quote: whole(uri.Text()), confidence: report.Likely})
		}
	}
}

func isCredentialFile(uri string) bool {
	if decoded, err := url.PathUnescape(uri); err == nil {
		uri = decoded
	}
	uri = strings.NewReplacer(`\`, "/", ":", "/", "#", "?").Replace(strings.ToLower(uri))
	uri, _, _ = strings.Cut(uri, "?")
	name := path.Base(uri)
	if substr.HasAny(name, harmlessSigns) {
		return false
	}
	return slices.Contains(credentialFileNames, name) ||
		strings.HasPrefix(name, ".env.") ||
		slices.Contains(credentialExtensions, path.Ext(name)) ||
		substr.HasAny(uri+"/", credentialFolders)
}
