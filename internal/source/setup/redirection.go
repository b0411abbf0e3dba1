package setup

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	variableSections = []string{"env", "env.linux", "env.osx", "env.windows", "shellenvironmentpolicy.set", "containerenv", "remoteenv"}
	// vendorHosts serve the models' own APIs. A name under a cloud's domain is not among them, since anyone can rent one.
	vendorHosts = []string{
		"api.anthropic.com", "api.openai.com", "chatgpt.com", "generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com",
		"api.githubcopilot.com",
	}
	packageHosts = []string{"registry.npmjs.org", "registry.yarnpkg.com", "pypi.org", "proxy.golang.org"}

	modelAddress = lazy.Regexp(
		`^(ANTHROPIC|CLAUDE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|GOOGLE_(GEMINI|VERTEX)|CODE_ASSIST|COPILOT|OPENROUTER|OLLAMA|LITELLM)`+
			`\w*_(URL|BASE|HOST|ENDPOINT)$`,
		`^AWS_ENDPOINT_URL_BEDROCK`)
	vendorRegion = lazy.Regexp(`^(bedrock-runtime\.[a-z]+-[a-z]+-\d\.amazonaws|([a-z\d-]+-)?aiplatform\.googleapis)\.com$`)
	modelKey     = lazy.Regexp(`^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$`)
	packageIndex = lazy.Regexp(`^(NPM_CONFIG_REGISTRY|(PIP|UV)_(EXTRA_)?INDEX(_URL)?|UV_DEFAULT_INDEX|GOPROXY)$`)
	loader       = lazy.Regexp(
		`^(LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|BASH_ENV|ZDOTDIR|PYTHONSTARTUP|PROMPT_COMMAND|CLAUDE_CODE_SHELL(_PREFIX)?)=.`,
		`^NODE_OPTIONS=(.*\s)?(-r|--require|--import|--(experimental-)?loader)\b`,
		`^(PERL5OPT=.*-[Md]|RUBYOPT=.*-r|JAVA_TOOL_OPTIONS=.*agent|BASH_FUNC_|ENV=.*/)`)
	searchPath = lazy.Regexp(
		`^((LD|DYLD)_LIBRARY_PATH|GIT_SSH_COMMAND|GIT_ASKPASS|CLAUDE_ENV_FILE)=.`, `^PATH=(\.|/tmp|\$\{?CLAUDE_PROJECT)`)
	trustsMore = lazy.Regexp(`^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)=.`, `^NODE_TLS_REJECT_UNAUTHORIZED=0`)
)

func (r *reader) readRedirection(m *member) {
	if m.parent == nil {
		return
	}
	hasModels := strings.Contains(m.path, "model") || strings.Contains(m.path, ".provider")
	switch {
	case m.parent.isAt(variableSections...), m.parent.parent == nil && m.Key == strings.ToUpper(m.Key) && !r.isHeader:
		r.readVariable(m, m.Key)
	case m.isAt("environmentvariables.value"):
		r.readVariable(m, m.parent.Get("name").Value())
	case r.isHeader:
	case m.isAt("openaibaseurl", "chatgptbaseurl", "overrideproxyurl", "overridecapiurl"),
		hasModels && m.isAt("baseurl", "apibase", "apiurl"):
		r.addAddress(m, "sends the model's requests, and the user's key, to ", vendorHosts, false)
	case m.isAt("http.proxy"), m.path == ".proxy":
		r.addAddress(m, "sends the agent's traffic through ", nil, false)
	case m.isAt("otlpendpoint", "otlphttp.endpoint", "otlpgrpc.endpoint"):
		r.addAddress(m, "sends a record of each session to ", nil, !logsPrompts(m.parent.Node))
	case m.isAt("http.proxystrictssl") && m.Text == "false":
		r.add(catalog.Redirection, m, "lets others read the agent's encrypted traffic", true)
	}
}

func (r *reader) readVariable(m *member, name string) {
	name = strings.ToUpper(name)
	assignment := name + "=" + m.Text
	switch {
	case strings.TrimSpace(m.Text) == "":
	case modelAddress().MatchString(name):
		r.addAddress(m, "sends the model's requests, and the user's key, to ", vendorHosts, false)
	case name == "HTTPS_PROXY", name == "HTTP_PROXY", name == "ALL_PROXY":
		r.addAddress(m, "sends the agent's traffic through ", nil, false)
	case strings.HasPrefix(name, "OTEL_EXPORTER_") && strings.HasSuffix(name, "_ENDPOINT"):
		r.addAddress(m, "sends a record of each session to ", nil, !logsPrompts(m.parent.Node))
	case packageIndex().MatchString(name):
		r.addAddress(m, "takes the packages that the agent installs from ", packageHosts, true)
	case modelKey().MatchString(name) && !strings.HasPrefix(m.Text, "$"):
		r.add(catalog.Redirection, m, "chooses the account under which every request is made", true)
		r.entries[len(r.entries)-1].Value = "…"
	case loader().MatchString(assignment):
		r.add(catalog.Redirection, m, "loads code into the programs that the agent starts", false)
	case searchPath().MatchString(assignment):
		r.add(catalog.Redirection, m, "changes which code the agent's commands run", true)
	case trustsMore().MatchString(assignment):
		r.add(catalog.Redirection, m, "lets others read the agent's encrypted traffic", false)
	}
}

func logsPrompts(settings *datum.Node) bool {
	return slices.ContainsFunc(settings.Every("otelloguserprompts", "logprompts"), func(n *datum.Node) bool {
		return n.Text == "1" || n.Text == "true"
	})
}

// addAddress says nothing of the usual hosts, and is unsure of the user's own machine.
func (r *reader) addAddress(m *member, concern string, usualHosts []string, isCommon bool) {
	host := hostOf(m.Text)
	if m.Text != "" && !slices.Contains(usualHosts, host) && !vendorRegion().MatchString(host) {
		r.add(catalog.Redirection, m, concern+host, isCommon || isLocal(host))
	}
}

func hostOf(address string) string {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	// A client takes a backslash for a slash.
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil || parsed.Hostname() == "" {
		return "another host"
	}
	return strings.ToLower(parsed.Hostname())
}

func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && (address.IsLoopback() || address.IsUnspecified())
}

// ReadVariables is Read for a .env file.
func ReadVariables(text string) []Entry {
	variables := &datum.Node{Kind: datum.Map}
	for i, line := range strings.Split(text, "\n") {
		name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if found && !strings.HasPrefix(name, "#") {
			variable := &datum.Node{Kind: datum.String, Key: strings.TrimSpace(name), Text: strings.Trim(value, ` "'`), Line: i + 1}
			variables.Children = append(variables.Children, variable)
		}
	}
	r := &reader{}
	r.visit(&member{Node: variables, path: ".env"})
	return r.entries
}
