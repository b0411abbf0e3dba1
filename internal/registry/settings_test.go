package registry

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

const basic = "Basic bWU6c2VjcmV0" // me:secret

// setup is some settings, in which HOST stands for the registry's, and the header that they should send there.
type setup struct {
	files   map[string]string
	environ []string
	grants  []policy.Grant
	want    string
}

func (s setup) check(t *testing.T, registry *site, ref, page string) {
	files, environ := map[string]string{}, []string{"TOKEN=secret"}
	for name, text := range s.files {
		files[name] = strings.ReplaceAll(text, "HOST", registry.host)
	}
	for _, pair := range s.environ {
		environ = append(environ, strings.ReplaceAll(pair, "HOST", registry.host))
	}
	c := clientWith(t, files, environ...)
	c.Grants = s.grants
	release, err := open(t, c, ref)
	if err != nil || registry.sent[page] != s.want {
		t.Errorf("sent %q, want %q: %v", registry.sent[page], s.want, err)
	}
	if slices.Contains(release.Credentials, "secret") != (s.want != "") {
		t.Errorf("would mask %q", release.Credentials)
	}
}

func TestNPMSettings(t *testing.T) {
	const right, wrong, token = "registry=http://HOST/npm/\n", "registry=http://HOST/wrong/\n", "//HOST/npm/:_authToken=${TOKEN}\n"
	home := func(text string) map[string]string { return map[string]string{"home/.npmrc": text} }
	project := func(text string) map[string]string { return map[string]string{"project/.npmrc": text} }
	for name, s := range map[string]setup{
		"the environment first": {files: project(wrong), environ: []string{"NPM_CONFIG_REGISTRY=http://HOST/npm"}},
		"then the project":      {files: map[string]string{"project/.npmrc": right, "home/.npmrc": wrong}},
		"then the user":         {files: map[string]string{"home/.npmrc": right, "global/etc/npmrc": wrong}},
		"then the global file":  {files: map[string]string{"global/etc/npmrc": right}},
		"another user file":     {files: map[string]string{"rc": right}, environ: []string{"npm_config_userconfig=$ROOT/rc"}},
		"a scope":               {files: home("@acme:" + right), environ: []string{"npm_config_registry=http://HOST/wrong"}},
		"the last line":         {files: home(wrong + right)},
		"as it is saved": {
			files: home("\uFEFF; note\r\n# note\r\nfund\r\nregistry = \"http://HOST/npm\"\r\n//HOST/:_authToken = secret ; mine\r\n"),
			want:  "Bearer secret",
		},
		"a variable":         {files: home(right + token), want: "Bearer secret"},
		"the longest path":   {files: home(right + "//HOST/:_authToken=other\n" + token), want: "Bearer secret"},
		"another path":       {files: home(right + "//HOST/np:_authToken=secret")},
		"another port":       {files: home(right + "//127.0.0.1/:_authToken=secret")},
		"_auth":              {files: home(right + "//HOST/npm/:_auth=bWU6c2VjcmV0"), want: basic},
		"_auth with no host": {files: home(right + "_auth=bWU6c2VjcmV0"), want: basic},
		"a password":         {files: home(right + "//HOST/npm/:username=me\n//HOST/npm/:_password=c2VjcmV0"), want: basic},
		"in the URL":         {files: home("registry=http://me:secret@HOST/npm"), want: basic},

		"a project gets no variable": {files: project(right + token)},
		"nor without a host":         {files: project(right + "_authToken=${TOKEN}")},
		"nor the user's token":       {files: map[string]string{"project/.npmrc": right, "home/.npmrc": "_authToken=secret"}},
		"nor one granted to another host": {
			files: project(right + token), grants: []policy.Grant{{Name: "TOKEN", Value: "x", Host: "a.example"}},
		},
		"but one granted to its host": {
			files: project(right + token), grants: []policy.Grant{{Name: "TOKEN", Value: "secret", Host: "127.0.0.1"}},
			want: "Bearer secret",
		},
		"or for the user's registry": {files: map[string]string{"project/.npmrc": token, "home/.npmrc": right}, want: "Bearer secret"},
	} {
		t.Run(name, func(t *testing.T) {
			registry := newSite(t, httptest.NewServer)
			registry.publishNPM("/npm/@acme/mail", distAt("/file.tgz"))
			s.check(t, registry, "npm:@acme/mail", "/npm/@acme/mail")
		})
	}
}

func TestAProjectIsToldHowToGetAVariable(t *testing.T) {
	s := newSite(t, httptest.NewServer)
	for npmrc, want := range map[string]string{
		"registry=" + s.URL + "/${TOKEN}/":                              "--env TOKEN",
		"registry=" + s.URL + "\n//" + s.host + "/:_authToken=${TOKEN}": "--env TOKEN@" + s.host,
	} {
		_, err := open(t, clientWith(t, map[string]string{"project/.npmrc": npmrc}, "TOKEN=secret"), "npm:mail")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(fmt.Sprint(err, s.sent), "secret") {
			t.Errorf("got %v, and sent %v", err, s.sent)
		}
	}
}

func TestAProjectCannotHaveATokenSentInTheClear(t *testing.T) {
	files := map[string]string{"home/.npmrc": "//npm.example/:_authToken=secret", "project/.npmrc": "registry=http://npm.example/"}
	registry, settings, err := clientWith(t, files).npmSettings("mail")
	if err != nil || settings.headerFor(registry) != "" || settings.headerFor(&url.URL{Scheme: "https", Host: "npm.example"}) == "" {
		t.Errorf("got %+v, %v", settings, err)
	}
}

func TestCredentialsStayInTheirPlace(t *testing.T) {
	own, other := newSite(t, httptest.NewServer), newSite(t, httptest.NewServer)
	other.pages["/npm/file.tgz"], own.pages["/npm/file.tgz"] = string(tarball), string(tarball)
	own.pages["/npm/away"], own.pages["/npm/up"], own.pages["/npm/near"] = "-> "+other.URL+"/npm/file.tgz", "-> /file.tgz", "-> file.tgz"
	own.pages["/npm/../file.tgz"] = string(tarball)
	c := clientWith(t, map[string]string{"home/.npmrc": "registry=" + own.URL + "/npm/\n//" + own.host + "/npm/:_authToken=secret"})
	for _, to := range []struct {
		address    string
		site       *site
		path, want string
	}{
		{"/npm/file.tgz", own, "/npm/file.tgz", "Bearer secret"}, {"/npm/near", own, "/npm/file.tgz", "Bearer secret"},
		{"/file.tgz", own, "/file.tgz", ""}, {"/npm/up", own, "/file.tgz", ""}, {"/npm/%2e%2e/file.tgz", own, "/npm/../file.tgz", ""},
		{other.URL + "/npm/file.tgz", other, "/npm/file.tgz", ""}, {"/npm/away", other, "/npm/file.tgz", ""},
	} {
		own.publishNPM("/npm/mail", distAt(to.address))
		to.site.sent[to.path] = "nothing"
		if _, err := open(t, c, "npm:mail"); err != nil || to.site.sent[to.path] != to.want {
			t.Errorf("%s: sent %q: %v", to.address, to.site.sent[to.path], err)
		}
	}
}

func TestAPrivateAuthority(t *testing.T) {
	s := newSite(t, httptest.NewTLSServer)
	s.publishNPM("/mail", distAt("/file.tgz"))
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
	for setting, want := range map[string]string{
		"strict-ssl=false": problem.Certificate, "cafile=$ROOT/ca.pem": "", "cafile=$ROOT/missing.pem": problem.Configuration,
		`ca[]="` + strings.ReplaceAll(authority, "\n", `\n`) + `"`: "",
	} {
		c := clientWith(t, map[string]string{"ca.pem": authority, "home/.npmrc": setting}, "npm_config_registry="+s.URL)
		if _, err := open(t, c, "npm:mail"); CodeOf(err) != want {
			t.Errorf("%.30s: got %v", setting, err)
		}
	}
}

func TestPythonSettings(t *testing.T) {
	const right, wrong = "http://HOST/simple", "http://HOST/wrong"
	const named = "[[index]]\nname = 'my-corp'\nurl = '" + right + "'\ndefault = true\n"
	login := []string{"UV_INDEX_MY_CORP_USERNAME=me", "UV_INDEX_MY_CORP_PASSWORD=secret"}
	in := func(name, text string) map[string]string { return map[string]string{name: text} }
	for name, s := range map[string]setup{
		"uv before pip":      {environ: []string{"UV_INDEX_URL=" + right, "PIP_INDEX_URL=" + wrong}},
		"pip before a file":  {environ: []string{"PIP_INDEX_URL=" + right}, files: in("project/uv.toml", "index-url = '"+wrong+"'")},
		"uv's first index":   {environ: []string{"UV_INDEX=" + wrong + " " + right, "UV_DEFAULT_INDEX=http://HOST/newer"}},
		"pip's best of all":  {environ: []string{"PIP_INDEX_URL=http://HOST/older", "PIP_EXTRA_INDEX_URL=" + wrong + " " + right}},
		"in the URL":         {environ: []string{"PIP_INDEX_URL=http://me:s%65cret@HOST/simple/"}, want: basic},
		"a named variable":   {environ: append(login, "UV_DEFAULT_INDEX=my-corp="+right), want: basic},
		"the user's uv.toml": {environ: login, files: in("home/.config/uv/uv.toml", "\uFEFF"+named), want: basic},
		"not a project's":    {environ: login, files: in("project/uv.toml", named)},
		"unless granted": {
			environ: login, files: in("project/uv.toml", named), want: basic,
			grants: []policy.Grant{{Name: "UV_INDEX_MY_CORP_PASSWORD", Value: "secret"}},
		},
		"pyproject.toml": {files: in("project/pyproject.toml", "[tool.uv]\r\nindex-url = '"+right+"' # ours\r\n")},
		"an explicit index": {
			environ: []string{"UV_DEFAULT_INDEX=" + wrong},
			files: in("project/pyproject.toml",
				"[tool.uv.sources]\nMail = {index = 'a'}\n[[tool.uv.index]]\nname = 'a'\nexplicit = true\nurl = '"+right+"'"),
		},
		"pip.conf": {files: in("home/.config/pip/pip.conf",
			"\uFEFF# ours\r\n[global]\r\nindex_url: "+wrong+
				"\r\n[install]\r\nextra-index-url =\r\n  # old\r\n  "+wrong+"\r\n  "+right+"\r\n")},
		".netrc": {
			environ: []string{"PIP_INDEX_URL=" + right}, want: basic,
			files: in("home/.netrc", "# ours\r\nmachine a.example login a password b\r\n"+
				"machine 127.0.0.1\r\n login me\r\n password secret"),
		},
		"not its default": {environ: []string{"PIP_INDEX_URL=" + right}, files: in("home/.netrc", "default login me password secret")},
	} {
		t.Run(name, func(t *testing.T) {
			index := newSite(t, httptest.NewServer)
			fragment := strings.Replace(DigestOf(wheel), ":", "=", 1)
			index.pages["/simple/mail/"] = `<a href="/files/mail-1.0-py3-none-any.whl#` + fragment + `">`
			index.pages["/older/mail/"], index.pages["/newer/mail/"] = `<a href="mail-0.9.zip">`, `<a href="mail-2.0.zip">`
			index.pages["/files/mail-1.0-py3-none-any.whl"] = string(wheel)
			s.check(t, index, "pypi:mail", "/files/mail-1.0-py3-none-any.whl")
		})
	}
}

func TestAFaultySettingIsNamedAndNotQuoted(t *testing.T) {
	for file, text := range map[string]string{"project/uv.toml": "url = secret", "home/.pip/pip.conf": "[global]\nsecret"} {
		c := clientWith(t, map[string]string{file: text})
		_, _, err := c.pythonSettings("mail")
		if CodeOf(err) != problem.Configuration || !strings.Contains(err.Error(), file) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
