package upload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// Hosts are the origins that a program may be fetched from.
type Hosts []string

// ParseHosts reads each name as HOST or HOST:PORT, which mean HTTPS, or as an origin with its scheme.
func ParseHosts(names []string) (Hosts, error) {
	var hosts Hosts
	for _, name := range names {
		if !strings.Contains(name, "://") {
			name = "https://" + name
		}
		address, isValid := ParseBaseURL(name)
		if !isValid || address.Path != "" || strings.ContainsAny(address.Host, "*,") {
			return nil, errors.New("give one host, such as builds.example.com or http://10.0.0.5:8080, with no path, wildcard or password")
		}
		hosts = append(hosts, netscope.Origin(address))
	}
	return hosts, nil
}

// ParseBaseURL reads an http or https URL that has no credentials, query or fragment, and spells its host as a client sends it.
func ParseBaseURL(text string) (address *url.URL, isValid bool) {
	address, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || netscope.Origin(address) == "" || address.User != nil || strings.ContainsAny(text, "?#'") {
		return nil, false
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	address.Host = strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
	return address, true
}

func (h Hosts) allow(address *url.URL) bool {
	return address.User == nil && slices.Contains(h, netscope.Origin(address))
}

// Fetch runs the program at a URL on a listed host. The file takes its name from the URL.
func (in *Inbox) Fetch(ctx context.Context, rawURL string, size int64, sha256 string, run Run) error {
	hosts := in.options.Hosts
	if len(hosts) == 0 {
		return errors.New("a url is refused; the operator lists its host with toolfence serve --upload-host HOST")
	}
	address, err := url.Parse(rawURL)
	if err != nil || !hosts.allow(address) {
		return fmt.Errorf("url must hold no user name or password, and be on a host that the operator listed with --upload-host: %s",
			strings.Join(hosts, ", "))
	}
	file := File{Name: path.Base(address.Path), Size: size, SHA256: sha256}
	if !isPlainName(file.Name) {
		file.Name = "program"
	}
	if err := file.check(); err != nil {
		return err
	}
	ctx, done, err := in.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	saved, err := save(ctx, file, hosts.download(address))
	if err != nil {
		return fmt.Errorf("%w, so nothing was run; check url, size and sha256", err)
	}
	defer saved.remove()
	return run(ctx, string(saved))
}

func (h Hosts) download(address *url.URL) source {
	return func(ctx context.Context) (io.ReadCloser, error) {
		response, err := send(ctx, newClient(h.checkRedirect), http.MethodGet, address.String())
		if err != nil {
			return nil, fmt.Errorf("cannot fetch from %s: %w", address.Host, err)
		}
		if response.StatusCode != http.StatusOK {
			_ = response.Body.Close()
			return nil, fmt.Errorf("%s answered with HTTP %d", address.Host, response.StatusCode)
		}
		return response.Body, nil
	}
}

func (h Hosts) checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	next.Header.Del("Referer") // the URL before may be a signed one
	switch {
	case !h.allow(next.URL):
		return errRedirectedAway
	case len(earlier) > maxRedirects:
		return errRedirectLoop
	}
	return nil
}
