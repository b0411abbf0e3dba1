package main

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
)

const maxPEMBytes = 8 << 20

// credentials reads the flags for HTTP targets. No error repeats a value, which may be a secret.
func (f *flags) credentials() (http.Header, *tls.Config, error) {
	header := http.Header{}
	for i, line := range f.headers {
		name, value, ok := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		isOdd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r) }
		if !ok || name == "" || strings.ContainsFunc(name, isOdd) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, nil, fmt.Errorf("--header number %d is not a header; write it on one line as 'Name: value'", i+1)
		}
		header.Add(name, value)
	}
	hasOwnAuthorization := header.Get("Authorization") != ""
	if f.bearer != "" && hasOwnAuthorization {
		return nil, nil, errors.New("--bearer and --header both set Authorization; give one of them")
	}
	if token := strings.TrimSpace(cmp.Or(f.bearer, os.Getenv("TOOLFENCE_BEARER"))); token != "" && !hasOwnAuthorization {
		if strings.ContainsFunc(token, unicode.IsControl) {
			return nil, nil, errors.New("the bearer token holds a line break or another control character; pass the token alone")
		}
		header.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	config, err := f.tlsConfig()
	return header, config, err
}

func (f *flags) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{}
	if f.caCert != "" {
		pem, err := textfile.Read(f.caCert, maxPEMBytes)
		if err != nil {
			return nil, fmt.Errorf("--ca-cert: %w; give the CA's certificate as a PEM file", err)
		}
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--ca-cert: %s holds no certificate; give a PEM file, which has a BEGIN CERTIFICATE line", f.caCert)
		}
	}
	if f.clientCert == "" {
		if f.clientKey != "" {
			return nil, errors.New("--client-key needs its certificate; add --client-cert")
		}
		return config, nil
	}
	certificate, certErr := textfile.Read(f.clientCert, maxPEMBytes)
	key, keyErr := textfile.Read(cmp.Or(f.clientKey, f.clientCert), maxPEMBytes)
	pair, pairErr := tls.X509KeyPair(certificate, key)
	if err := cmp.Or(certErr, keyErr, pairErr); err != nil {
		return nil, fmt.Errorf("the client certificate cannot be used: %w; give --client-cert and --client-key as PEM files, the key without a passphrase", err)
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}
