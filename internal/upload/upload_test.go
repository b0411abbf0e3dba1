package upload

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const content = "a program"

func announced() File {
	return File{Name: "a.out", Size: int64(len(content)), SHA256: fmt.Sprintf("%X", sha256.Sum256([]byte(content)))}
}

// open also requires that no copy is left at the end.
func open(t *testing.T, options Options) *Inbox {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	options.Lifetime = time.Hour
	in := Open(t.Context(), options)
	t.Cleanup(func() {
		in.Close()
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
	return in
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestWhatIsAnnouncedIsChecked(t *testing.T) {
	tooLong := strings.Repeat("a", 101)
	for _, name := range []string{"", ".", "..", "../a", "a/b", `a\b`, "-rf", "a b", "a'b", "$(a)", "a\nb", "a\x00", "é", tooLong} {
		wantError(t, File{name, 1, announced().SHA256}.check(), "name must be")
	}
	for _, size := range []int64{-1, 0, MaxBytes + 1} {
		wantError(t, File{"a", size, announced().SHA256}.check(), "size must be")
	}
	for _, digest := range []string{"", "abcd", strings.Repeat("g", 64), announced().SHA256 + "0"} {
		wantError(t, File{"a", 1, digest}.check(), "sha256 must be")
	}
}

func TestHostsAreWholeOrigins(t *testing.T) {
	hosts, err := ParseHosts([]string{"Builds.invalid", "http://ci.invalid:8080/"})
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"https://builds.invalid/a": true, "https://BUILDS.invalid:443/a?b": true, "http://ci.invalid:8080/a": true,
		"http://builds.invalid/a": false, "https://builds.invalid:444/a": false, "https://a.builds.invalid/a": false,
		"https://builds.invalid@other.invalid/a": false, "https://me:pw@builds.invalid/a": false, "file:///bin/true": false,
	} {
		if parsed, _ := url.Parse(address); hosts.allow(parsed) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestAFetchStaysOnTheListAndSendsNoCredentials(t *testing.T) {
	var strayed atomic.Bool
	unlisted := serve(t, func(http.ResponseWriter, *http.Request) { strayed.Store(true) })
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if sent := fmt.Sprint(r.URL, r.Header); strings.Contains(sent, "signed") || strings.Contains(sent, "Authorization") {
			t.Errorf("the mirror was sent %s", sent)
		}
		io.WriteString(w, content)
	})
	listed := serve(t, func(w http.ResponseWriter, r *http.Request) {
		targets := map[string]string{"/mirror": mirror, "/away": unlisted, "/loop": "/loop"}
		if target := targets[r.URL.Path]; target != "" {
			http.Redirect(w, r, target, http.StatusFound)
		} else if r.URL.Path == "/missing" {
			http.NotFound(w, r)
		} else {
			io.WriteString(w, r.URL.Path[1:])
		}
	})
	hosts, _ := ParseHosts([]string{listed, mirror})
	in := open(t, Options{Hosts: hosts})
	var ran []string
	fetch := func(address string) error {
		return in.Fetch(t.Context(), address, announced().Size, announced().SHA256, func(_ context.Context, path string) error {
			got, err := os.ReadFile(path)
			ran = append(ran, string(got))
			return err
		})
	}
	wantError(t, fetch(unlisted), "--upload-host")
	wantError(t, fetch(listed+"/away"), "did not list")
	wantError(t, fetch(listed+"/loop"), "too often")
	wantError(t, fetch(listed+"/missing"), "HTTP 404")
	wantError(t, fetch(listed+"/short"), "size is not 9")
	wantError(t, fetch(listed+"/a program too"), "size is not 9")
	wantError(t, fetch(listed+"/A PROGRAM"), "SHA-256 differs")
	if err := fetch(listed + "/mirror?signed"); err != nil || len(ran) != 1 || ran[0] != content || strayed.Load() {
		t.Errorf("%v; ran %q; strayed: %v", err, ran, strayed.Load())
	}
}

func TestAMalformedAnswerIsNotQuoted(t *testing.T) {
	listed := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		io.WriteString(connection, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nthe host's own words\r\n\r\n")
	})
	hosts, _ := ParseHosts([]string{listed})
	err := open(t, Options{Hosts: hosts}).Fetch(t.Context(), listed, announced().Size, announced().SHA256, nil)
	wantError(t, err, "the transfer broke off: it gave no valid HTTP answer, so nothing was run")
}

func TestPendingUploadsAreLimitedUntilTheyExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := open(t, Options{OwnURL: &url.URL{Scheme: "http", Host: "127.0.0.1:1"}})
		for range 2 {
			for range maxPending {
				if _, err := in.Offer(t.Context(), announced()); err != nil {
					t.Fatal(err)
				}
			}
			_, err := in.Offer(t.Context(), announced())
			wantError(t, err, "16 uploads are waiting")
			time.Sleep(time.Hour + time.Second)
		}
	})
}

func TestASlowSenderIsCutOff(t *testing.T) {
	const size = 4 << 20
	for name, c := range map[string]struct {
		chunk int
		pause time.Duration
		want  error
	}{
		"steady":            {minBytesPerSecond, time.Second, nil},
		"a trickle":         {1 << 10, time.Second, errTooSlow},
		"fast, then silent": {size / 2, maxPause + time.Second, errTooSlow},
	} {
		synctest.Test(t, func(t *testing.T) {
			file := File{Name: "a", Size: size, SHA256: fmt.Sprintf("%x", sha256.Sum256(make([]byte, size)))}
			saved, err := save(t.Context(), file, func(ctx context.Context) (io.ReadCloser, error) {
				reader, writer := io.Pipe()
				go func() {
					for sent := 0; sent < size && ctx.Err() == nil; sent += c.chunk {
						writer.Write(make([]byte, c.chunk))
						select {
						case <-time.After(c.pause):
						case <-ctx.Done():
						}
					}
					writer.CloseWithError(ctx.Err())
				}()
				return reader, nil
			})
			saved.remove()
			if !errors.Is(err, c.want) {
				t.Errorf("%s: got %v", name, err)
			}
		})
	}
}

func TestCloseCutsOffATransfer(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	in := open(t, Options{OwnURL: &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}})
	server.Config.Handler = in
	server.Start()
	defer server.Close()
	offer, _ := in.Offer(t.Context(), announced())
	sender, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer sender.Close()
	fmt.Fprintf(sender, "PUT %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", offer.URL, len(content))
	replies := bufio.NewReader(sender)
	if line, _ := replies.ReadString('\n'); !strings.Contains(line, "100 Continue") {
		t.Fatal(line)
	}
	in.Close()
	if rest, _ := io.ReadAll(replies); !strings.Contains(string(rest), errClosed.Error()) {
		t.Errorf("got %s", rest)
	}
}

func storeAt(t *testing.T, endpoint string) *Store {
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": endpoint, "AWS_ENDPOINT_URL": "http://127.0.0.1:1", "AWS_REGION": "", "AWS_DEFAULT_REGION": "auto",
		"AWS_ACCESS_KEY_ID": "the-key", "AWS_SECRET_ACCESS_KEY": "the-secret", "AWS_SESSION_TOKEN": "the-token/+=",
	} {
		t.Setenv(name, value)
	}
	store, err := StoreFromEnvironment("builds")
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestAPresignedURLNamesTheRegionTheTokenAndTheSize(t *testing.T) {
	from := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	got, _ := storeAt(t, "https://LOCALHOST:443/").presign(http.MethodPut, "ID", 9, from, from.Add(time.Minute))
	for _, want := range []string{
		"https://localhost/builds/toolfence-uploads/ID?", "X-Amz-Credential=the-key%2F20300102%2Fauto%2Fs3%2Faws4_request",
		"X-Amz-Expires=60&", "X-Amz-Security-Token=the-token%2F%2B%3D&", "X-Amz-SignedHeaders=content-length%3Bhost",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "the-secret") {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestAnEndpointMayEndInTheBucket(t *testing.T) {
	address, _ := storeAt(t, "https://store.invalid/builds/").presign(http.MethodPut, "ID", 1, time.Now(), time.Now().Add(time.Hour))
	if !strings.HasPrefix(address, "https://store.invalid/builds/toolfence-uploads/ID?") {
		t.Errorf("got %s", address)
	}
}

func TestAStoresAnswerIsNeitherRepeatedNorFollowed(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", elsewhere)
		w.WriteHeader(http.StatusTemporaryRedirect)
		fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", r.URL.Query().Get("X-Amz-Security-Token"))
	})
	want := "the store at " + endpoint + " refused a request for the bucket builds: HTTP 307"
	if err := storeAt(t, endpoint).Check(t.Context()); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAnIDOutlastsAnOutageAndAFailedRemovalIsTold(t *testing.T) {
	var failing atomic.Value
	failing.Store("")
	store := storeAt(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == failing.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		io.WriteString(w, content)
	}))
	warnings := make(chan string, 2)
	in := open(t, Options{Store: store, Warn: func(message string) { warnings <- message }})
	offer, _ := in.Offer(t.Context(), announced())
	ran := errors.New("it ran")
	run := func(context.Context, string) error { return ran }

	failing.Store(http.MethodGet)
	wantError(t, in.Use(t.Context(), offer.ID, run), "HTTP 503; try again")
	failing.Store(http.MethodDelete)
	wantError(t, in.Use(t.Context(), offer.ID, run), "it ran")
	wantError(t, errors.New(<-warnings), offer.ID+" may be left in the bucket")
	failing.Store("")
}
