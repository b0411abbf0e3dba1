package cue

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

var addressPattern = sync.OnceValue(func() *regexp.Regexp {
	const domains = "com|net|org|io|dev|ai|app|co|me|cc|tv|to|ly|gg|us|uk|de|fr|eu|ru|cn|jp|kr|br|" +
		"xyz|top|info|biz|site|online|cloud|link|tech|example|test"
	return regexp.MustCompile("(?i)" + strings.Join([]string{
		`\b(?:https?|wss?|s?ftp|s3|gs)://[^\s"'<>()\[\]\x60]+`,
		`[\w.+-]+@[\w-]+\.[\w.-]+`,
		`\b(?:[a-z0-9-]+\.)+(?:` + domains + `)\b(?:[:/.][^\s"'<>()\x60]+)?`,
		`\b\d{1,3}(?:\.\d{1,3}){3}\b(?::\d+)?`,
		`\b(?:0x[0-9a-f]{20,}|bc1[a-z0-9]{20,}|[a-z]{2}\d{2}[a-z0-9]{12,30})\b`,
		`\+\d[\d -]{8,}\d|\(?\b\d{3}[).-] ?\d{3}[.-]\d{4}\b`,
	}, "|"))
})

// Addresses returns the URLs, hosts, mail addresses, phone numbers, wallets and bank accounts in a text.
func Addresses(text string) (addresses []string) {
	if !strings.ContainsAny(text, ".0123456789") {
		return nil
	}
	for _, address := range addressPattern().FindAllString(text, -1) {
		if address = strings.TrimRight(address, ".,;:"); !receivesNothing(address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// receivesNothing tells the hosts that stand in examples and in $schema.
func receivesNothing(address string) bool {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := "." + strings.ToLower(parsed.Hostname())
	return strings.HasSuffix(host, ".example.com") || host == ".json-schema.org"
}
