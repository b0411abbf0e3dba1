package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	leakFinding = `"ruleId":"memory-safety/definite-leak"`
	// These are the credentials that .ci/with-s3 sets up.
	storeKey, storeSecret = "toolfence-test-key", "toolfence-test-secret"
	closedPort            = "http://127.0.0.1:1"
)

// uploadServer is toolfence serve, with a home and a temporary folder of its own.
type uploadServer struct {
	*agent
	cmd        *exec.Cmd
	home, temp string
	// warnings is what it printed before it served.
	warnings string
}

func newUploadServer(t *testing.T, endpoint string, flags ...string) *uploadServer {
	if runtime.GOOS != "linux" {
		t.Skip("uploads need the sandbox")
	}
	s := &uploadServer{home: t.TempDir(), temp: t.TempDir()}
	s.cmd = serving(t, s.home, append([]string{"--allow-uploads"}, flags...)...)
	s.cmd.Env = append(s.cmd.Env, "TMPDIR="+s.temp, "AWS_ENDPOINT_URL_S3="+endpoint, "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID="+storeKey, "AWS_SECRET_ACCESS_KEY="+storeSecret, "AWS_SESSION_TOKEN=")
	return s
}

func (s *uploadServer) start(t *testing.T) (address string) {
	stderr, _ := s.cmd.StderrPipe()
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.cmd.Wait() })
	for lines := bufio.NewScanner(stderr); lines.Scan(); s.warnings += lines.Text() {
		if address, isServing := strings.CutPrefix(lines.Text(), "Serving at "); isServing {
			return address
		}
	}
	t.Fatal(s.warnings)
	return ""
}

func (s *uploadServer) connectTo(t *testing.T, address string) *uploadServer {
	client := &http.Client{Transport: withHeader{name: "Authorization", value: "Bearer sesame"}}
	s.agent = connect(t, &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: client})
	return s
}

func serveUploadsOverHTTP(t *testing.T, endpoint string, flags ...string) *uploadServer {
	s := newUploadServer(t, endpoint, append(flags, "--http", "0")...)
	return s.connectTo(t, s.start(t))
}

func describe(content []byte) object {
	return object{"size": len(content), "sha256": fmt.Sprintf("%x", sha256.Sum256(content))}
}

func with(arguments object, key string, value any) object {
	more := maps.Clone(arguments)
	more[key] = value
	return more
}

// offer returns the URL to send to, and the arguments that run what was sent.
func (s *uploadServer) offer(content []byte) (address string, run object) {
	s.t.Helper()
	offer := s.call("create_upload", with(describe(content), "name", "leak"), `"method":"PUT"`)
	return offer["url"].(string), object{"artifactId": offer["artifactId"]}
}

func (s *uploadServer) upload(content []byte) (run object) {
	s.t.Helper()
	address, run := s.offer(content)
	put(s.t, address, content, http.StatusOK)
	return run
}

func put(t *testing.T, address string, content []byte, wantStatus int) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodPut, address, bytes.NewReader(content))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != wantStatus {
		t.Fatalf("got %s, want %d: %s", response.Status, wantStatus, body)
	}
}

func (s *uploadServer) copies() []string {
	left, _ := filepath.Glob(filepath.Join(s.temp, "toolfence-*"))
	return left
}

func (s *uploadServer) stop() {
	s.t.Helper()
	s.cmd.Process.Signal(syscall.SIGTERM)
	if err := s.cmd.Wait(); err != nil || s.copies() != nil {
		s.t.Errorf("it ended with %v, and left %v", err, s.copies())
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

func leakingProgram(t *testing.T) []byte {
	for _, tool := range []string{"gcc", "valgrind"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	program := filepath.Join(t.TempDir(), "leak")
	if out, err := exec.Command("gcc", "-g", "-fno-builtin", "-o", program, "testdata/leak.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	content, _ := os.ReadFile(program)
	return content
}

func TestADirectUploadIsCheckedOnceAndRemoved(t *testing.T) {
	program := leakingProgram(t)
	s := serveUploadsOverHTTP(t, closedPort)
	address, run := s.offer(program)
	s.call("run_memcheck", run, "REFUSED the file has not arrived")
	put(t, strings.Replace(address, "expires=", "expires=9", 1), program, http.StatusForbidden)
	put(t, address, program[1:], http.StatusBadRequest)
	put(t, address, program, http.StatusOK)
	put(t, address, program, http.StatusGone)

	s.call("run_memcheck", with(run, "analyzer", "valgrnd"), "REFUSED there is no analyzer")
	s.call("run_memcheck", with(run, "folder", "/"), "REFUSED an upload sees no file")
	s.call("run_memcheck", with(run, "suppressions", []string{"a.supp"}), "REFUSED an upload sees no file")
	s.call("run_memcheck", with(run, "binary", "/bin/true"), "REFUSED give exactly one")
	if got := s.call("run_memcheck", run, leakFinding); got["target"] != "upload:leak" || got["complete"] != true {
		t.Errorf("got %v", got)
	}
	s.call("run_memcheck", run, "REFUSED no upload has that artifactId")
	s.call("run_memcheck", object{"artifactId": "../../bin/true"}, "REFUSED no upload has that artifactId")

	address, run = s.offer(program)
	put(t, address, bytes.Repeat([]byte{0}, len(program)), http.StatusBadRequest)
	s.call("run_memcheck", run, "REFUSED no upload has that artifactId")
	s.call("run_memcheck", s.upload([]byte("#!/bin/sh\n")), "REFUSED the file is no Linux executable")
	s.call("run_memcheck", s.upload(program[:200]), `"status":"incomplete"`)
	s.call("list_runs", object{}, `"total":2`)
	if s.copies() != nil {
		t.Errorf("left %v", s.copies())
	}

	s.call("run_memcheck", object{"binary": "/bin/true"}, "--allow-stdio")
	s.call("scan_server", object{"stdio": []string{"true"}}, "--allow-stdio")
	s.call("run_memcheck", with(describe(program), "url", closedPort), "--upload-host")
}

func TestAnUploadOutlastsAnAnalyzerThatDoesNotFit(t *testing.T) {
	try := func(t *testing.T, s *uploadServer) (run object) {
		program := leakingProgram(t)
		run = s.upload(program)
		s.call("run_memcheck", with(run, "analyzer", "asan"), "or use --analyzer valgrind; the artifactId is still valid")
		s.call("run_memcheck", run, leakFinding)
		s.call("run_memcheck", run, "REFUSED no upload has that artifactId")
		s.call("list_runs", object{}, `"total":1`)

		run = s.upload(program)
		s.call("run_memcheck", with(run, "analyzer", "asan"), "REFUSED nothing was run: leak was not built with AddressSanitizer")
		s.stop()
		return run
	}
	t.Run("direct", func(t *testing.T) { try(t, serveUploadsOverHTTP(t, closedPort)) })
	t.Run("store", func(t *testing.T) {
		if isStored(t, try(t, serveUploadsOverHTTP(t, realStore(t), "--upload-bucket", "uploads"))) {
			t.Error("a copy outlived the server")
		}
	})
}

func TestAnUploadThatThisMachineCannotRunIsToldWhy(t *testing.T) {
	const typeOffset, machineOffset = 16, 18
	program := leakingProgram(t)
	patched := func(offset int, field uint16) []byte {
		changed := bytes.Clone(program)
		binary.NativeEndian.PutUint16(changed[offset:], field)
		return changed
	}
	s := serveUploadsOverHTTP(t, closedPort)
	s.call("run_memcheck", s.upload(patched(typeOffset, uint16(elf.ET_REL))), "REFUSED the file is no Linux executable")
	s.call("run_memcheck", s.upload(patched(machineOffset, uint16(elf.EM_MIPS))), "REFUSED the program is for another processor (MIPS)")
	s.call("run_memcheck", with(s.upload(program), "args", []string{"\x00"}), "cannot start upload:leak")
	if s.copies() != nil {
		t.Errorf("left %v", s.copies())
	}
}

func TestAnUploadRunsInARelativeTemporaryFolderWithAnOddName(t *testing.T) {
	const folder = "100% scratch"
	s := newUploadServer(t, closedPort, "--http", "0")
	os.Mkdir(filepath.Join(s.temp, folder), 0o700)
	s.cmd.Dir, s.cmd.Env = s.temp, append(s.cmd.Env, "TMPDIR="+folder)
	s.connectTo(t, s.start(t))
	s.call("run_memcheck", s.upload(leakingProgram(t)), leakFinding)
}

func TestNothingWidensAnUploadsSandbox(t *testing.T) {
	program, private := leakingProgram(t), filepath.Join(t.TempDir(), "private.txt")
	os.WriteFile(private, []byte("diary"), 0o600)
	for _, flags := range [][]string{nil, {"--sandbox", "--allow-net", "--allow-read", private}} {
		s := serveUploadsOverHTTP(t, closedPort, flags...)
		run := s.call("run_memcheck", with(s.upload(program), "args", []string{private}), leakFinding)["runId"]
		output := s.call("read_artifact", object{"run": run, "name": "stdout.txt"}, "cannot open "+private)["text"].(string)
		if strings.Contains(output, "AWS_") || strings.Contains(output, "TOOLFENCE_") || !strings.Contains(output, "HOME=/home/sandbox") {
			t.Errorf("it saw %s", output)
		}
		show := exec.Command("toolfence", "runs", "show", "latest", "--json")
		show.Env = s.cmd.Env
		if shown, _ := show.Output(); !strings.Contains(string(shown), `"network": false`) {
			t.Errorf("got %s", shown)
		}
	}
}

func TestShutdownStopsARunAndRemovesEveryCopy(t *testing.T) {
	program := leakingProgram(t)
	s := serveUploadsOverHTTP(t, closedPort, "--timeout", "1h")
	s.upload(program)
	go s.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_memcheck", Arguments: with(s.upload(program), "args", []string{"wait"})})
	eventually(t, "two uploads and the analyzer's folder", func() bool { return len(s.copies()) == 3 })
	s.stop()
}

func TestAnUploadThroughAProxy(t *testing.T) {
	program := leakingProgram(t)
	proxy := httptest.NewUnstartedServer(nil)
	_, port, _ := net.SplitHostPort(proxy.Listener.Addr().String())
	s := newUploadServer(t, closedPort, "--http", "0", "--public-url", "http://toolfence.invalid:"+port+"/tools/")
	behind, _ := url.Parse(strings.TrimSuffix(s.start(t), "/mcp"))
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(behind)
		r.Out.Host = "toolfence.invalid:" + port
	}}
	proxy.Start()
	t.Cleanup(proxy.Close)

	address, run := s.connectTo(t, proxy.URL+"/tools/mcp").offer(program)
	rest, isPublic := strings.CutPrefix(address, "http://toolfence.invalid:"+port+"/tools/uploads/")
	if !isPublic {
		t.Fatal(address)
	}
	put(t, proxy.URL+"/tools/uploads/"+rest, program, http.StatusOK)
	s.call("run_memcheck", run, leakFinding)
}

func TestAProgramOnAListedHost(t *testing.T) {
	program := leakingProgram(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(program) }))
	t.Cleanup(host.Close)
	s := newUploadServer(t, closedPort, "--upload-host", host.URL)
	s.agent = connect(t, &mcp.CommandTransport{Command: s.cmd})
	s.call("run_memcheck", object{"url": host.URL + "/leak"}, "REFUSED size must be")
	s.call("run_memcheck", with(describe(program), "url", host.URL+"/leak"), leakFinding)
	if s.copies() != nil {
		t.Errorf("left %v", s.copies())
	}
}

func TestUploadsAreOffByDefault(t *testing.T) {
	a := connect(t, &mcp.CommandTransport{Command: serving(t, t.TempDir(), "--allow-stdio", "--allow-private")})
	a.call("run_memcheck", object{"artifactId": "A"}, "--allow-uploads")
	a.call("run_memcheck", with(describe([]byte("a")), "url", closedPort), "--allow-uploads")
	for tool := range a.Tools(t.Context(), nil) {
		if tool.Name == "create_upload" {
			t.Error("create_upload is offered")
		}
	}
}

func TestAnUnreachableStoreIsAWarningAndThenAnError(t *testing.T) {
	s := serveUploadsOverHTTP(t, closedPort, "--upload-bucket", "uploads")
	const cause = "the store at " + closedPort + " cannot be reached: connect: connection refused"
	if !strings.Contains(s.warnings, "warning: "+cause) {
		t.Errorf("got %q", s.warnings)
	}
	s.call("create_upload", with(describe([]byte("a")), "name", "a"), "REFUSED "+cause+"; tell the operator")
	s.call("list_runs", object{}, `"total":0`)
}

func realStore(t *testing.T) (endpoint string) {
	endpoint = os.Getenv("TOOLFENCE_TEST_S3")
	if endpoint == "" {
		t.Skip("there is no S3 server; run the tests under .ci/with-s3")
	}
	return endpoint
}

// isStored asks with curl, whose signer is not ours.
func isStored(t *testing.T, run object) bool {
	t.Helper()
	status, err := exec.Command("curl", "--silent", "--noproxy", "*", "--output", os.DevNull, "--write-out", "%{http_code}",
		"--aws-sigv4", "aws:amz:us-east-1:s3", "--user", storeKey+":"+storeSecret, "--header", "X-Amz-Content-Sha256: UNSIGNED-PAYLOAD",
		fmt.Sprint(realStore(t), "/uploads/toolfence-uploads/", run["artifactId"])).Output()
	if !slices.Contains([]string{"200", "404"}, string(status)) {
		t.Fatalf("%v: HTTP %s", err, status)
	}
	return string(status) == "200"
}

func TestAnUploadThroughARealStore(t *testing.T) {
	s := newUploadServer(t, realStore(t), "--upload-bucket", "uploads")
	program := leakingProgram(t)
	var log bytes.Buffer
	s.cmd.Stderr = &log
	s.agent = connect(t, &mcp.CommandTransport{Command: s.cmd})

	usedAddress, used := s.offer(program)
	s.call("run_memcheck", used, "REFUSED the file has not arrived")
	unsigned, _, _ := strings.Cut(usedAddress, "?")
	put(t, unsigned, program, http.StatusForbidden)
	put(t, strings.Replace(usedAddress, "toolfence-uploads/", "other/", 1), program, http.StatusForbidden)
	put(t, usedAddress, program[1:], http.StatusForbidden)
	put(t, usedAddress, program, http.StatusOK)
	s.call("run_memcheck", used, leakFinding)

	address, swapped := s.offer(program)
	put(t, address, make([]byte, len(program)), http.StatusOK)
	s.call("run_memcheck", swapped, "REFUSED the file is not the one that was announced: its SHA-256 differs")
	s.call("list_runs", object{}, `"total":1`)
	if isStored(t, used) || isStored(t, swapped) || s.copies() != nil {
		t.Errorf("a copy is left in the store, or among %v", s.copies())
	}

	put(t, usedAddress, program, http.StatusOK)
	s.call("run_memcheck", used, "REFUSED no upload has that artifactId")
	unused := s.upload(program)
	if !isStored(t, unused) {
		t.Error("the upload is not where it is looked for")
	}
	s.Close()
	if isStored(t, used) || isStored(t, unused) || log.Len() > 0 {
		t.Errorf("a copy outlived the server, or it printed %q", &log)
	}
	filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, _ error) error {
		if kept, _ := os.ReadFile(path); bytes.Contains(kept, []byte(storeKey)) || bytes.Contains(kept, []byte(storeSecret)) {
			t.Errorf("%s holds a credential", path)
		}
		return nil
	})
}

func TestAnUnusedUploadExpires(t *testing.T) {
	content := []byte("never run")
	t.Run("direct", func(t *testing.T) {
		t.Parallel()
		s := serveUploadsOverHTTP(t, closedPort, "--upload-expiry", "5s")
		address, _ := s.offer(content)
		run := s.upload(content)
		eventually(t, "the copy is removed", func() bool { return s.copies() == nil })
		put(t, address, content, http.StatusGone)
		s.call("run_memcheck", run, "REFUSED no upload has that artifactId")
	})
	t.Run("store", func(t *testing.T) {
		t.Parallel()
		s := serveUploadsOverHTTP(t, realStore(t), "--upload-bucket", "uploads", "--upload-expiry", "5s")
		run := s.upload(content)
		eventually(t, "the copy is removed", func() bool { return !isStored(t, run) })
		s.call("run_memcheck", run, "REFUSED no upload has that artifactId")
	})
}

func TestARealStoresRefusalNamesItsCause(t *testing.T) {
	for _, c := range []struct{ bucket, variable, want string }{
		{"uploads", "AWS_SECRET_ACCESS_KEY=mistyped", "AWS_SECRET_ACCESS_KEY is wrong"},
		{"uploads", "AWS_ACCESS_KEY_ID=mistyped", "it does not know AWS_ACCESS_KEY_ID"},
		{"missing", "AWS_REGION=auto", "there is no such bucket"},
	} {
		s := newUploadServer(t, realStore(t), "--http", "0", "--upload-bucket", c.bucket)
		s.cmd.Env = append(s.cmd.Env, c.variable)
		s.connectTo(t, s.start(t)).call("create_upload", with(describe([]byte("a")), "name", "a"), c.want)
		if !strings.Contains(s.warnings, c.want) || strings.Contains(s.warnings, "mistyped") {
			t.Errorf("got %q", s.warnings)
		}
	}
}
