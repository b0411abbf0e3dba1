package launch

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/secret"
)

// The variables that make a runtime, a loader, a shell or a runner take code from elsewhere, or trust another party for it.
var (
	steeringNames = []string{
		"PATH", "PATHEXT", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "COMSPEC", "SHELL", "ENV", "BASH_ENV", "ZDOTDIR", "PS4",
		"SHELLOPTS", "PREFIX", "NODE_OPTIONS", "NODE_PATH", "NODE_EXTRA_CA_CERTS", "NODE_TLS_REJECT_UNAUTHORIZED", "NODE_COMPILE_CACHE",
		"ELECTRON_RUN_AS_NODE", "VIRTUAL_ENV", "CONDA_PREFIX", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "CLASSPATH", "JAVA_HOME",
		"JAVA_OPTS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "RUBYOPT", "RUBYLIB", "PERL5OPT", "PERL5LIB", "PERLLIB",
		"PHPRC", "PHP_INI_SCAN_DIR", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN", "GCONV_PATH", "GIT_EXEC_PATH", "GIT_ASKPASS", "HTTP_PROXY",
		"HTTPS_PROXY", "ALL_PROXY",
	}
	steeringPrefixes = []string{
		"LD_", "DYLD_", "XDG_", "BASH_FUNC_", "NPM_CONFIG_", "YARN_", "PNPM_", "BUN_", "COREPACK_", "DENO_", "TS_NODE_", "PYTHON", "UV_",
		"PIP_", "PIPX_", "DOCKER_", "CONTAINER_", "CONTAINERS_", "GEM_", "BUNDLE_", "DOTNET_", "CORECLR_", "OPENSSL_", "SSL_CERT_",
		"GIT_SSH", "GIT_CONFIG",
	}
)

// steers reports whether a variable's value can change what runs.
func steers(name string) bool {
	name = strings.ToUpper(name)
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(steeringNames, name) || slices.ContainsFunc(steeringPrefixes, hasPrefix) && !isSecretVariable(name)
}

var (
	// loginName is that of a login for a registry, which Bundler names after the host.
	loginName     = lazy.Regexp(`(?i)^BUNDLE_\w+__\w+$|_(?:IDENT|OTP)$`)
	bundleSetting = lazy.Regexp(`(?i)^BUNDLE_(?:MIRROR|BUILD|LOCAL|PATH)__`)
	// proxyLogin is that of an address without a scheme.
	proxyLogin = lazy.Regexp(`^([^:/]*:)(?:[^/].*)?@`)
)

func isSecretVariable(name string) bool {
	return secret.IsSetting(name) || loginName().MatchString(name) && !bundleSetting().MatchString(name)
}

// steeringVariable returns NAME=VALUE. A prefix takes in variables of every sort, so whatever looks generated leaves only a digest.
func steeringVariable(name, value string, places Places) string {
	if strings.Contains(strings.ToUpper(name), "PROXY") {
		value = proxyLogin().ReplaceAllString(value, "${1}"+secret.Stars+"@")
	}
	value = masked([]string{places.portable(value)})[0]
	return name + "=" + valuePiece().ReplaceAllStringFunc(value, func(piece string) string {
		if secret.LooksRandom(piece) && !strings.HasPrefix(piece, "-") && !strings.Contains(piece, secret.Stars) && !isLocation(piece) {
			return secret.Stars + digest(piece)
		}
		return piece
	})
}

var valuePiece = lazy.Regexp(`[^\s:@=,;"']+`)

// variables returns the names, with the values of those that steer. A remote server has no use for any other.
func (p *parser) variables() []string {
	var variables []string
	for _, pair := range p.env {
		name, value, hasValue := strings.Cut(pair, "=")
		switch {
		case steers(name) && hasValue:
			variables = append(variables, steeringVariable(name, value, p.Places))
		case steers(name), !p.IsRemote():
			variables = append(variables, name)
		}
	}
	// Of two values for one name the last wins, so those keep their order.
	slices.SortStableFunc(variables, ByName)
	return slices.Compact(variables)
}

// assignments returns the variables that the command's own words set, each with its value unless that is a secret.
func (p *parser) assignments() (pairs []string) {
	for _, pair := range slices.SortedStableFunc(slices.Values(p.Assigned), ByName) {
		switch name, value, hasValue := strings.Cut(pair, "="); {
		case !hasValue:
			pairs = append(pairs, name)
		case isSecretVariable(name):
			pairs = append(pairs, name+"="+secret.Stars)
		default:
			pairs = append(pairs, steeringVariable(name, value, p.Places))
		}
	}
	return pairs
}

// ByName orders NAME=VALUE pairs.
func ByName(a, b string) int {
	a, _, _ = strings.Cut(a, "=")
	b, _, _ = strings.Cut(b, "=")
	return strings.Compare(a, b)
}
