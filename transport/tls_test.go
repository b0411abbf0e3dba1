package transport

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
)

func serveTLS(t *testing.T, config *tls.Config) (server *httptest.Server, trusting *tls.Config) {
	server = httptest.NewUnstartedServer(faulty(nil))
	server.TLS = config
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	trusting = &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AddCert(server.Certificate())
	return server, trusting
}

func TestPrivateCAAndOldTLS(t *testing.T) {
	server, trusting := serveTLS(t, &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11})
	expect(t, Endpoint{URL: server.URL}, "", "certificate")
	facts := expect(t, Endpoint{URL: server.URL, TLS: trusting}, "a", "").Connection.HTTP
	if facts.TLSVersion != tls.VersionTLS11 || !facts.CertificateExpiry.Equal(server.Certificate().NotAfter) {
		t.Errorf("got %+v", facts)
	}
}

func TestMutualTLS(t *testing.T) {
	server, trusting := serveTLS(t, &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12})
	expect(t, Endpoint{URL: server.URL, TLS: trusting}, "", "tls")
	trusting.Certificates = server.TLS.Certificates
	if facts := expect(t, Endpoint{URL: server.URL, TLS: trusting}, "a", "").Connection.HTTP; facts.AnonymousListing != catalog.Refused {
		t.Errorf("got %+v", facts)
	}
}

func TestARedirectToPlainHTTPIsNeverAdvised(t *testing.T) {
	server := httptest.NewTLSServer(http.RedirectHandler("http://127.0.0.1/mcp/", http.StatusTemporaryRedirect))
	defer server.Close()
	_, problems := list(t, Endpoint{URL: server.URL + "/mcp", TLS: server.Client().Transport.(*http.Transport).TLSClientConfig})
	if len(problems) != 1 || !strings.Contains(problems[0].Remedy, server.URL+"/mcp/") || strings.Contains(problems[0].Remedy, "http://") {
		t.Errorf("got %+v", problems)
	}
}
