package upload

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

var (
	errRedirectedAway = errors.New("it redirects to a host that the operator did not list")
	errRedirectLoop   = errors.New("it redirects too often")
)

// newClient returns a client for hosts that the operator named. Those may be private, but never link-local, as a metadata service is.
func newClient(checkRedirect func(*http.Request, []*http.Request) error) *http.Client {
	const maxConnections = 32
	like := &http.Transport{DisableCompression: true, DisableKeepAlives: true, MaxConnsPerHost: maxConnections}
	return &http.Client{Transport: netscope.NewGuard(like, netscope.Loopback), CheckRedirect: checkRedirect}
}

// send makes a request without a body.
func send(ctx context.Context, client *http.Client, method, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, errors.New("the URL is malformed")
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, causeOf(ctx, err)
	}
	response.Body = answerBody{ReadCloser: response.Body, ctx: ctx}
	return response, nil
}

// answerBody fails with a cause alone, since net/http quotes a malformed chunk or trailer.
type answerBody struct {
	io.ReadCloser
	ctx context.Context
}

func (b answerBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = causeOf(b.ctx, err)
	}
	return n, err
}

// causeOf leaves out what net/http quotes: the URL, which may be signed, and the other side's own words.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ownWords := []error{errRedirectedAway, errRedirectLoop, netscope.ErrInternalAddress, http.ErrSchemeMismatch, io.ErrUnexpectedEOF}
	for _, own := range ownWords {
		if errors.Is(err, own) {
			return own
		}
	}
	if failure, isNetwork := errors.AsType[*net.OpError](err); isNetwork {
		return failure.Err
	}
	if _, isCertificate := errors.AsType[*tls.CertificateVerificationError](err); isCertificate {
		return errors.New("its certificate is not trusted, has expired, or is for another name")
	}
	return errors.New("it gave no valid HTTP answer")
}
