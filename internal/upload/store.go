package upload

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"
	v4 "github.com/aws/smithy-go/aws-http-auth/v4"
)

const (
	// keyPrefix is followed by an id of our own, so no name of the agent's choosing reaches the store.
	keyPrefix = "toolfence-uploads/"
	// storeTimeout is for a request that moves no file.
	storeTimeout = 5 * time.Second
	// ownURLLifetime is that of the URLs that we use at once. It allows for a store whose clock is ahead.
	ownURLLifetime = 15 * time.Minute
)

// Store is a bucket of an S3-compatible service, addressed by path.
type Store struct {
	endpoint       *url.URL
	bucket, region string
	credentials    credentials.Credentials
	client         *http.Client
}

// StoreFromEnvironment reads the AWS variables and nothing else. No endpoint is assumed, and no file or service is asked for credentials.
func StoreFromEnvironment(bucket string) (*Store, error) {
	variable := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	endpoint, isValid := ParseBaseURL(cmp.Or(variable("AWS_ENDPOINT_URL_S3"), variable("AWS_ENDPOINT_URL")))
	s := &Store{
		endpoint: endpoint,
		bucket:   bucket,
		// R2 takes us-east-1 to mean its own "auto".
		region: cmp.Or(variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"), "us-east-1"),
		credentials: credentials.Credentials{
			AccessKeyID:     variable("AWS_ACCESS_KEY_ID"),
			SecretAccessKey: variable("AWS_SECRET_ACCESS_KEY"),
			SessionToken:    variable("AWS_SESSION_TOKEN"),
		},
		client: newClient(func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }),
	}
	switch {
	case !isPlainName(bucket) || strings.Contains(bucket, "+"):
		return nil, errors.New("give the bucket's name alone, such as builds, with no s3:// or path")
	case !isValid:
		return nil, errors.New("set AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL to the store's address, " +
			"such as https://s3.eu-west-1.amazonaws.com, with no password or query")
	case s.credentials.AccessKeyID == "" || s.credentials.SecretAccessKey == "":
		return nil, errors.New("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; profiles and instance roles are not read")
	}
	// R2's dashboard shows the endpoint with the bucket, which would put the objects outside keyPrefix and its lifecycle rule.
	if endpoint.Path == "/"+bucket {
		endpoint.Path = ""
	}
	return s, nil
}

// Check tries the endpoint, the credentials and the bucket. It deletes an object that is not there, which needs no further right.
func (s *Store) Check(ctx context.Context) error { return s.remove(ctx, "check") }

// everyHeader has the signer cover all the headers that it is given.
type everyHeader struct{}

func (everyHeader) IsSigned(string) bool { return true }

// presign returns a URL for one method on one object. A size other than zero is signed too, so that the store takes no other.
func (s *Store) presign(method, id string, size int64, from, until time.Time) (string, error) {
	request := &http.Request{Method: method, URL: s.endpoint.JoinPath(s.bucket, keyPrefix+id), Header: http.Header{}}
	request.URL.Path = "/" + strings.TrimPrefix(request.URL.Path, "/")
	request.URL.RawQuery = "X-Amz-Expires=" + strconv.Itoa(int(until.Sub(from).Seconds()))
	if size > 0 {
		request.Header.Set("Content-Length", strconv.FormatInt(size, 10))
	}
	signer := sigv4.New(func(options *v4.SignerOptions) {
		options.HeaderRules = everyHeader{}
		options.DisableDoublePathEscape = true
	})
	err := signer.SignRequest(&sigv4.SignRequestInput{
		Request: request, PayloadHash: v4.UnsignedPayload(), SignatureType: v4.SignatureTypeQueryString,
		Credentials: s.credentials, Service: "s3", Region: s.region, Time: from,
	})
	return request.URL.String(), err
}

func (s *Store) object(id string) source {
	return func(ctx context.Context) (io.ReadCloser, error) {
		content, err := s.request(ctx, http.MethodGet, id)
		refused, _ := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			return content, nil
		case refused != nil && refused.code == "NoSuchKey":
			return nil, errNotSent
		case refused != nil && refused.code == "AccessDenied":
			// That is how S3 speaks of a missing object to whoever may not list the bucket.
			return nil, fmt.Errorf("%w. If it was sent, tell the operator: %w", errNotSent, err)
		}
		return nil, fmt.Errorf("%w; try again, or tell the operator", err)
	}
}

func (s *Store) remove(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, storeTimeout, fmt.Errorf("it did not answer in %s", storeTimeout))
	defer cancel()
	content, err := s.request(ctx, http.MethodDelete, id)
	if err == nil {
		return content.Close()
	}
	if refused, isRefusal := errors.AsType[*refusal](err); isRefusal && refused.code == "NoSuchKey" {
		return nil
	}
	return err
}

func (s *Store) request(ctx context.Context, method, id string) (io.ReadCloser, error) {
	now := time.Now()
	address, err := s.presign(method, id, 0, now, now.Add(ownURLLifetime))
	if err != nil {
		return nil, err
	}
	response, err := send(ctx, s.client, method, address)
	if err != nil {
		return nil, fmt.Errorf("the store at %s cannot be reached: %w", s.endpoint, err)
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNoContent {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	return nil, fmt.Errorf("the store at %s refused a request for the bucket %s: %w", s.endpoint, s.bucket, refusalIn(response))
}

// refusal keeps only the code of a store's error, since the rest may repeat the signed request.
type refusal struct {
	status int
	code   string
}

func refusalIn(response *http.Response) *refusal {
	const maxErrorBytes = 64 << 10
	var body struct{ Code string }
	_ = xml.NewDecoder(io.LimitReader(response.Body, maxErrorBytes)).Decode(&body) // the status alone will do
	if explain(body.Code) == "" {
		body.Code = ""
	}
	return &refusal{status: response.StatusCode, code: body.Code}
}

func (r *refusal) Error() string {
	if r.code == "" {
		return fmt.Sprintf("HTTP %d", r.status)
	}
	return fmt.Sprintf("%s (%s)", explain(r.code), r.code)
}

// explain returns "" for a code that it does not know.
func explain(code string) string {
	switch code {
	case "NoSuchBucket":
		return "there is no such bucket"
	case "NoSuchKey":
		return "there is no such object"
	case "AccessDenied", "Unauthorized":
		return "the credentials do not allow it"
	case "InvalidAccessKeyId":
		return "it does not know AWS_ACCESS_KEY_ID"
	case "SignatureDoesNotMatch":
		return "AWS_SECRET_ACCESS_KEY is wrong"
	case "ExpiredToken", "InvalidToken":
		return "AWS_SESSION_TOKEN is wrong or has expired"
	case "AuthorizationQueryParametersError", "InvalidRegionName", "PermanentRedirect", "TemporaryRedirect":
		return "AWS_REGION or the endpoint is not the bucket's"
	case "RequestTimeTooSkewed":
		return "this machine's clock is wrong"
	}
	return ""
}
