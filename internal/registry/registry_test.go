package registry

import (
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolfence/toolfence/internal/archive/archivetest"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

var (
	tarball   = archivetest.Tarball(archivetest.Entry{Name: "package/index.js", Text: "code"})
	wheel     = archivetest.ZIP(archivetest.Entry{Name: "mail/index.py", Text: "code"})
	sum512    = sha512.Sum512(tarball)
	integrity = "sha512-" + base64.StdEncoding.EncodeToString(sum512[:])
)

// site is a registry on loopback. A page that begins with "-> " redirects.
type site struct {
	*httptest.Server
	host  string
	pages map[string]string

	mutex sync.Mutex
	// sent holds the Authorization and Referer headers of the last request for each path.
	sent map[string]string
}

func newSite(t *testing.T, start func(http.Handler) *httptest.Server) *site {
	s := &site{pages: map[string]string{}, sent: map[string]string{}}
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.sent[r.URL.Path] = r.Header.Get("Authorization") + r.Header.Get("Referer")
		page, exists := s.pages[r.URL.Path]
		if to, redirects := strings.CutPrefix(page, "-> "); redirects {
			http.Redirect(w, r, to, http.StatusFound)
		} else if exists {
			w.Write([]byte(page))
		} else {
			http.NotFound(w, r)
		}
	}))
	s.host = s.Listener.Addr().String()
	t.Cleanup(s.Close)
	return s
}

func (s *site) publishNPM(path, dist string) {
	s.pages[path] = `{"dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"dist": {` + dist + `}}}}`
	s.pages["/file.tgz"] = string(tarball)
}

func distAt(address string) string {
	return fmt.Sprintf(`"tarball": %q, "integrity": %q`, address, integrity)
}

// clientWith returns a client in the folder "project", beside the folder "home". $ROOT in a variable or a file is the folder above both.
func clientWith(t *testing.T, files map[string]string, environ ...string) Client {
	root := t.TempDir()
	for name, text := range files {
		os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700)
		os.WriteFile(filepath.Join(root, name), []byte(strings.ReplaceAll(text, "$ROOT", root)), 0o600)
	}
	c := Client{Folder: filepath.Join(root, "project")}
	for _, pair := range append([]string{"HOME=$ROOT/home", "PREFIX=$ROOT/global", "PROGRAMDATA=$ROOT/global"}, environ...) {
		c.Environ = append(c.Environ, strings.ReplaceAll(pair, "$ROOT", root))
	}
	return c
}

func open(t *testing.T, c Client, ref string) (Release, error) {
	release, err := c.Resolve(t.Context(), ref)
	if err == nil {
		_, err = release.Open(t.Context())
	}
	return release, err
}

func TestRefs(t *testing.T) {
	for text, want := range map[string]Ref{
		"npm:@acme/mail":             {NPM, "@acme/mail", ""},
		"NPM:@acme/mail@>=1 <2":      {NPM, "@acme/mail", ">=1 <2"},
		"pypi:Mail_Server@latest":    {PyPI, "mail-server", ""},
		"pypi:mail.server[a]>=1,<2":  {PyPI, "mail-server", ">=1,<2"},
		"npm:":                       {},
		"npm:../admin":               {},
		"npm:mail@https://a.example": {},
		"pypi:a/b":                   {},
	} {
		if got, err := ParseRef(text); got != want || (err != nil) != (want == Ref{}) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestNPMVersions(t *testing.T) {
	s := newSite(t, httptest.NewServer)
	var versions []string
	for _, version := range []string{"1.2.0", "1.9.0", "1.10.0", "1.11.0", "2.0.0", "2.1.0", "3.0.0-rc.1"} {
		versions = append(versions, fmt.Sprintf(`%q: {"deprecated": %t, "dist": {%s}}`, version, version == "1.11.0", distAt("/file.tgz")))
	}
	s.pages["/@acme/mail"] = `{"dist-tags": {"latest": "2.0.0", "next": "3.0.0-rc.1"}, "versions": {` + strings.Join(versions, ",") + `}}`
	c := clientWith(t, nil, "npm_config_registry="+s.URL)
	for wanted, want := range map[string]string{
		"": "2.0.0", "next": "3.0.0-rc.1", "1.2.0": "1.2.0", "v1.2.0": "1.2.0", "1": "1.10.0", "^1.2": "1.10.0", "~1.9": "1.9.0",
		"^2": "2.0.0", "1.11.0": "1.11.0", ">2.0.0": "2.1.0", "<1.3 || 1.9.x": "1.9.0", "^3.0.0-rc.0": "3.0.0-rc.1",
		"^3": "", "beta": "",
	} {
		got, err := c.Resolve(t.Context(), "npm:@acme/mail@"+wanted)
		if got.Version != want || (CodeOf(err) == problem.NoPackage) != (want == "") {
			t.Errorf("%q: got %q, %v", wanted, got.Version, err)
		}
	}
}

func TestDigests(t *testing.T) {
	s := newSite(t, httptest.NewServer)
	c := clientWith(t, nil, "npm_config_registry="+s.URL)
	shasum := fmt.Sprintf(`"shasum": "%x"`, sha1.Sum(tarball))
	for given, want := range map[string]string{
		`"integrity": "sha1-AAAA ` + integrity + `"`: integrity,
		shasum:                                  fmt.Sprintf("sha1:%x", sha1.Sum(tarball)),
		`"size": 1`:                             DigestOf(tarball),
		`"integrity": "sha512-AAAA", ` + shasum: "",
		`"integrity": "crc-AAAA"`:               "",
	} {
		s.publishNPM("/mail", `"tarball": "/file.tgz", `+given)
		got, err := open(t, c, "npm:mail")
		if want == "" && (CodeOf(err) != problem.DigestMismatch || !strings.Contains(err.Error(), "-AAAA")) {
			t.Errorf("%s: got %v", given, err)
		} else if want != "" && (err != nil || got.Digest != want || got.IsUnverified != (want == DigestOf(tarball))) {
			t.Errorf("%s: got %+v, %v", given, got, err)
		}
	}
}

func TestScriptsThatOnlyTheRegistryListsAreRead(t *testing.T) {
	s := newSite(t, httptest.NewServer)
	s.publishNPM("/mail", distAt("/file.tgz")+`}, "scripts": {"test": "jest", "install": "echo hello"`)
	release, _ := clientWith(t, nil, "npm_config_registry="+s.URL).Resolve(t.Context(), "npm:mail")
	files, err := release.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, _ := fs.ReadFile(files, "(copy 1)/package.json")
	if string(got) != `{"scripts":{"install":"echo hello"}}` || len(files.Oddities) != 1 {
		t.Errorf("got %s and %+v", got, files.Oddities)
	}
}

func TestPyPIFiles(t *testing.T) {
	var anchors, objects []string
	for _, name := range []string{
		"a_b-0.9.zip", "a-b-1.0.tar.gz", "a_b-1.2.tar.gz", "a_b-1.2-py3-none-any.whl", "a_b-1.2-cp312-abi3-win_amd64.whl",
		"a_b-1.10-cp312-abi3-win_amd64.whl", "a_b-1.10-cp312-abi3-manylinux_2_17_x86_64.whl", "a_b-1.10.post1-py3-none-any.whl",
		"a_b-1.11-py3-none-any.whl", "a_b-2.0rc1-py3-none-any.whl", "a_b-2.1.dev3.tar.gz", "other-9.0-py3-none-any.whl", "a_b-9.0.egg",
	} {
		attribute, reason := "", "false"
		if strings.Contains(name, "1.11") {
			attribute, reason = " data-yanked", `"broken"`
		}
		anchors = append(anchors, fmt.Sprintf(`<A HREF='../../files/%s#sha256=ab'%s>%[1]s</A>`, name, attribute))
		object := fmt.Sprintf(`{"filename": %q, "url": "/files/1", "hashes": {"sha256": "ab"}, "yanked": %s}`, name, reason)
		objects = append(objects, object)
	}
	for _, page := range []string{"<!DOCTYPE html>" + strings.Join(anchors, "<br>"), `{"files": [` + strings.Join(objects, ",") + `]}`} {
		s := newSite(t, httptest.NewServer)
		s.pages["/simple/a-b/"] = page
		c := clientWith(t, nil, "UV_DEFAULT_INDEX="+s.URL+"/simple")
		for wanted, want := range map[string]string{
			"": "a_b-1.10.post1-py3-none-any.whl", "@1.0.0": "a-b-1.0.tar.gz", "==1.2": "a_b-1.2-py3-none-any.whl", "<1": "a_b-0.9.zip",
			"@1.10": "a_b-1.10-cp312-abi3-manylinux_2_17_x86_64.whl", "@1.11": "a_b-1.11-py3-none-any.whl", "~=1.0.0": "a-b-1.0.tar.gz",
			"@1.2.*": "a_b-1.2-py3-none-any.whl", ">=1,<1.5": "a_b-1.2-py3-none-any.whl", "@2.0rc1": "a_b-2.0rc1-py3-none-any.whl",
			">=1.11": "a_b-2.1.dev3.tar.gz", ">=1.0a1": "a_b-2.1.dev3.tar.gz", ">=1": "a_b-1.10.post1-py3-none-any.whl",
			">=1,<2": "a_b-1.10.post1-py3-none-any.whl", "@9.0": "", "@next": "",
		} {
			got, err := c.Resolve(t.Context(), "pypi:A.B"+wanted)
			if got.File != want || (CodeOf(err) == problem.NoPackage) != (want == "") || want != "" && got.Digest != "sha256:ab" {
				t.Errorf("%q: got %q, %q, %v", wanted, got.File, got.Digest, err)
			}
			if (got.Withdrawn == "yanked") != (wanted == "@1.11") || wanted == "==1.2" && len(got.OtherWheels) != 1 {
				t.Errorf("%q: got %+v", wanted, got)
			}
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	s, gone := newSite(t, httptest.NewServer), newSite(t, httptest.NewServer)
	gone.Close()
	s.pages["/t0ken/portal"], s.pages["/t0ken/loop"] = "<html>Sign in", "-> /t0ken/loop"
	s.publishNPM("/t0ken/local", distAt("file:///file.tgz"))
	for _, c := range []struct{ registry, name, want string }{
		{s.URL, "missing", problem.NoPackage}, {s.URL, "portal", problem.BadReply}, {s.URL, "loop", problem.Connection},
		{s.URL, "local", problem.BadReply}, {gone.URL, "mail", problem.Connection}, {"ftp://" + s.host, "mail", problem.Configuration},
	} {
		_, err := open(t, clientWith(t, nil, "npm_config_registry="+c.registry+"/t0ken"), "npm:"+c.name)
		if CodeOf(err) != c.want || strings.Contains(err.Error(), "t0ken") {
			t.Errorf("%+v: got %s, %v", c, CodeOf(err), err)
		}
	}
}
