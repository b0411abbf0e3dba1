package registry

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

const (
	maxRedirects = 10
	anyFile      = "*/*"
)

var (
	errTooManyRedirects = errors.New("it redirects more than 10 times")
	errDowngrade        = errors.New("it leads from https to http")
)

// fetcher makes the requests to one registry, and to wherever that keeps its files.
type fetcher struct {
	*access
	client   *http.Client
	registry *url.URL
}

type answer struct {
	body []byte
	// address is where the redirects ended.
	address *url.URL
}

// newFetcher returns one that a registry cannot send further into the network than it lies itself.
func (c Client) newFetcher(ctx context.Context, settings *access, registry *url.URL) (*fetcher, error) {
	roots, err := c.rootsWith(settings)
	if err != nil {
		return nil, err
	}
	like := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	limit := min(netscope.OfHost(ctx, registry.Hostname()), netscope.Loopback)
	f := &fetcher{access: settings, registry: registry}
	f.client = &http.Client{Transport: netscope.NewGuard(like, limit), CheckRedirect: f.redirect}
	return f, nil
}

func (c Client) rootsWith(settings *access) (*x509.CertPool, error) {
	if len(settings.caFiles)+len(settings.caTexts) == 0 {
		return c.RootCAs, nil
	}
	roots := x509.NewCertPool()
	if c.RootCAs != nil {
		roots = c.RootCAs.Clone()
	} else if system, err := x509.SystemCertPool(); err == nil {
		roots = system
	}
	for _, text := range settings.caTexts {
		roots.AppendCertsFromPEM([]byte(text))
	}
	for _, file := range settings.caFiles {
		text, err := readSettings(file)
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM([]byte(text)) {
			return nil, failure(problem.Configuration, "correct the setting that names it", "%s is no file of PEM certificates", file)
		}
	}
	return roots, nil
}

// redirect lets a credential follow only within the origin that was asked, and only to a path that it covers.
func (f *fetcher) redirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) > maxRedirects:
		return errTooManyRedirects
	case earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errDowngrade
	}
	next.Header.Del("Referer") // a registry's path may hold a token
	next.Header.Del("Authorization")
	for _, request := range earlier {
		if netscope.Origin(request.URL) != netscope.Origin(next.URL) {
			return nil
		}
	}
	f.authorize(next)
	return nil
}

func (f *fetcher) authorize(request *http.Request) {
	if header := f.headerFor(request.URL); header != "" {
		request.Header.Set("Authorization", header)
	}
}

// get reads a URL. An error names its host alone, and calls what was sought by the given name.
func (f *fetcher) get(ctx context.Context, address *url.URL, accept, name string) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil || netscope.Origin(address) == "" {
		return answer{}, failure(problem.BadReply, "tell whoever runs the registry", "the registry gives no http or https URL for %s", name)
	}
	request.Header.Set("Accept", accept)
	request.Header.Set("User-Agent", "toolfence")
	if accept == anyFile {
		request.Header.Set("Accept-Encoding", "identity") // or a tarball that is sent as gzip would lose the bytes that its digest is of
	}
	f.authorize(request)
	response, err := f.client.Do(request)
	if err != nil {
		return answer{}, connectionFailure(address.Host, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return answer{}, f.statusFailure(response, name)
	}
	if response.ContentLength > archive.MaxBytes {
		return answer{}, archive.ErrTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, archive.MaxBytes+1))
	switch {
	case err != nil:
		return answer{}, connectionFailure(address.Host, err)
	case len(body) > archive.MaxBytes:
		return answer{}, archive.ErrTooLarge
	}
	return answer{body: body, address: response.Request.URL}, nil
}

func connectionFailure(host string, err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failure(problem.Timeout, "try again, or raise --timeout", "the registry at %s timed out", host)
	case errors.Is(err, context.Canceled):
		return failure(problem.Interrupted, "try again", "the request to the registry at %s was interrupted", host)
	case errors.Is(err, netscope.ErrInternalAddress):
		return failure(problem.PrivateAddress, "check the registry's address in your npm, uv or pip settings",
			"the request to %s leads further into the network than the registry lies", host)
	case isCertificate:
		return failure(problem.Certificate, "name its authority with cafile in .npmrc, cert in pip.conf, or --ca-cert",
			"the certificate of the registry at %s is not trusted: %v", host, err)
	}
	return failure(problem.Connection, "check the network, and the registry's address in your npm, uv or pip settings",
		"the registry at %s cannot be reached: %v", host, err)
}

// statusFailure quotes nothing of the answer, which may echo a credential.
func (f *fetcher) statusFailure(response *http.Response, name string) error {
	host, status := response.Request.URL.Host, response.StatusCode
	logIn := "put credentials for it in your .npmrc, your uv or pip settings, or .netrc"
	if response.Request.Header.Get("Authorization") != "" {
		logIn = "check that your credentials for it are still valid, and may read this package"
	} else if f.withheld != "" {
		logIn = f.withheld
	}
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return failure(problem.NoPackage, "check the name; if the package is private, "+logIn,
			"%s was not found in the registry at %s (HTTP %d)", name, host, status)
	case http.StatusUnauthorized:
		return failure(problem.Unauthorized, logIn, "the registry at %s asks for credentials for %s (HTTP 401)", host, name)
	case http.StatusForbidden:
		return failure(problem.Forbidden, logIn, "the registry at %s refuses access to %s (HTTP 403)", host, name)
	}
	return failure(problem.HTTPStatus, "try again later", "the registry at %s answered HTTP %d for %s", host, status, name)
}
