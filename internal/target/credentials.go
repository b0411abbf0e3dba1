package target

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/oauth"
)

const maxPEMBytes = 8 << 20

// Credentials are what the command line gives for its own URLs. No error repeats a value, which may be a secret.
type Credentials struct {
	Bearer string
	// Headers hold "Name: value".
	Headers []string
	// CACert, ClientCert and ClientKey are PEM files.
	CACert, ClientCert, ClientKey string
}

func (c Credentials) header() (http.Header, error) {
	header := http.Header{}
	for i, line := range c.Headers {
		name, value, hasColon := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		value = strings.TrimSpace(value)
		if !hasColon || !isHeaderName(name) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, fmt.Errorf("--header number %d is not a header; write it on one line as 'Name: value'", i+1)
		}
		header.Add(name, value)
	}
	if header.Get("Authorization") != "" {
		if c.Bearer != "" {
			return nil, errors.New("--bearer and --header both set Authorization; give one of them")
		}
		return header, nil
	}
	token := strings.TrimSpace(cmp.Or(c.Bearer, os.Getenv("TOOLFENCE_BEARER")))
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("the bearer token holds a line break or another control character; pass the token alone")
	}
	if token != "" {
		header.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	return header, nil
}

func isHeaderName(name string) bool {
	isForbidden := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r) }
	return name != "" && !strings.ContainsFunc(name, isForbidden)
}

// TLS reads the private CA and the client certificate.
func (c Credentials) TLS() (*tls.Config, error) {
	config := &tls.Config{}
	if c.CACert != "" {
		roots, err := trustedRoots(c.CACert)
		if err != nil {
			return nil, err
		}
		config.RootCAs = roots
	}
	if c.ClientCert == "" {
		if c.ClientKey != "" {
			return nil, errors.New("--client-key needs its certificate; add --client-cert")
		}
		return config, nil
	}
	certificate, certErr := textfile.Read(c.ClientCert, maxPEMBytes)
	key, keyErr := textfile.Read(cmp.Or(c.ClientKey, c.ClientCert), maxPEMBytes)
	pair, pairErr := tls.X509KeyPair(certificate, key)
	if err := cmp.Or(certErr, keyErr, pairErr); err != nil {
		const remedy = "give --client-cert and --client-key as PEM files, the key without a passphrase"
		return nil, fmt.Errorf("the client certificate cannot be used: %w; %s", err, remedy)
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}

// trustedRoots returns the system's certificate authorities and those in a file.
func trustedRoots(path string) (*x509.CertPool, error) {
	pem, err := textfile.Read(path, maxPEMBytes)
	if err != nil {
		return nil, fmt.Errorf("--ca-cert: %w; give the CA's certificate as a PEM file", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-cert: %s holds no certificate; give a PEM file, which has a BEGIN CERTIFICATE line", path)
	}
	return roots, nil
}

// RegisteredClient returns the client of an id, with the environment's secret unless that belongs to another client.
func RegisteredClient(id string) oauth.ClientCredentials {
	if owner := os.Getenv("TOOLFENCE_CLIENT_ID"); owner != "" && owner != id {
		return oauth.ClientCredentials{ID: id}
	}
	return oauth.ClientCredentials{ID: id, Secret: os.Getenv("TOOLFENCE_CLIENT_SECRET"), Issuer: os.Getenv("TOOLFENCE_ISSUER")}
}

// clientCredentialsFromEnvironment returns nil if there are none.
func clientCredentialsFromEnvironment() *oauth.ClientCredentials {
	id := os.Getenv("TOOLFENCE_CLIENT_ID")
	if id == "" {
		return nil
	}
	return new(RegisteredClient(id))
}
