package registry

import (
	"crypto"
	_ "crypto/md5"  // some private indexes give nothing better
	_ "crypto/sha1" // nor does npm for old releases
	"crypto/sha256"
	_ "crypto/sha512" // npm's usual one
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// algorithms has the strongest first.
var algorithms = []struct {
	name string
	hash crypto.Hash
}{
	{"sha512", crypto.SHA512}, {"sha384", crypto.SHA384}, {"sha256", crypto.SHA256}, {"sha224", crypto.SHA224},
	{"sha1", crypto.SHA1}, {"md5", crypto.MD5},
}

// DigestOf returns the digest of a file for which no registry gives one.
func DigestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// strongest returns the best of some digests. If no algorithm is known it returns the first, which verify refuses.
func strongest(digests []string) string {
	for _, algorithm := range algorithms {
		for _, digest := range digests {
			if strings.HasPrefix(digest, algorithm.name+"-") || strings.HasPrefix(digest, algorithm.name+":") {
				return digest
			}
		}
	}
	if len(digests) > 0 {
		return digests[0]
	}
	return ""
}

// verify takes ALGORITHM-BASE64 or ALGORITHM:HEX.
func verify(data []byte, digest string) error {
	const remedy = "do not install it, and tell whoever runs the registry"
	for _, algorithm := range algorithms {
		if !strings.HasPrefix(digest, algorithm.name) {
			continue
		}
		hash := algorithm.hash.New()
		hash.Write(data)
		actual := algorithm.name + "-" + base64.StdEncoding.EncodeToString(hash.Sum(nil))
		if strings.HasPrefix(digest, algorithm.name+":") {
			actual, digest = algorithm.name+":"+hex.EncodeToString(hash.Sum(nil)), strings.ToLower(digest)
		}
		if actual != digest {
			return failure(problem.DigestMismatch, remedy,
				"the download fails its integrity check: its published digest is %.100s, but the file has %s", digest, actual)
		}
		return nil
	}
	return failure(problem.DigestMismatch, remedy, "its digest %.100s is of no known kind, so its integrity cannot be checked", digest)
}
