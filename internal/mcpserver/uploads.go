package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/upload"
)

type uploadRequest struct {
	Name   string `json:"name" jsonschema:"The file's name, without its folder."`
	Size   int64  `json:"size" jsonschema:"Its length in bytes."`
	SHA256 string `json:"sha256" jsonschema:"Its SHA-256 in hexadecimal."`
}

type uploadOffer struct {
	ArtifactID   string            `json:"artifactId"`
	URL          string            `json:"url"`
	Method       string            `json:"method"`
	Headers      map[string]string `json:"headers"`
	ExpiresAt    string            `json:"expiresAt" jsonschema:"When both the URL and the id end."`
	Command      string            `json:"command" jsonschema:"A shell command that sends the file from the current folder."`
	Instructions string            `json:"instructions"`
}

func (s *service) createUpload(ctx context.Context, request uploadRequest) (uploadOffer, error) {
	offer, err := s.allowed.Uploads.Offer(ctx, upload.File(request))
	if err != nil {
		return uploadOffer{}, err
	}
	return uploadOffer{
		ArtifactID: offer.ID,
		URL:        offer.URL,
		Method:     http.MethodPut,
		Headers:    map[string]string{"Content-Length": strconv.FormatInt(request.Size, 10)},
		ExpiresAt:  offer.Expires.Format(time.RFC3339),
		Command:    fmt.Sprintf("curl --fail-with-body --silent --show-error --upload-file %s '%s'", request.Name, offer.URL),
		Instructions: "Send the file's bytes, as they are, as the body of one PUT to url, with these headers and no Authorization. " +
			"Then call run_memcheck with artifactId, before expiresAt.",
	}, nil
}

// memcheckUpload needs no consent to start commands: it starts nothing but the upload, in a sandbox that nothing widens.
func (s *service) memcheckUpload(ctx context.Context, request memcheckRequest) (result verdict, err error) {
	inbox, options := s.allowed.Uploads, request.options()
	if inbox == nil {
		return verdict{}, errNoUploads
	}
	if request.Folder != "" || len(request.Suppressions) > 0 {
		return verdict{}, errors.New("an upload sees no file of the workspace; leave out folder and suppressions")
	}
	// A mistyped option is not to cost the upload.
	if err := options.Check(); err != nil {
		return verdict{}, err
	}
	if err := s.admit(ctx, request.Labels); err != nil {
		return verdict{}, err
	}
	defer s.release()
	run := func(ctx context.Context, program string) error {
		checked, err := s.MemcheckUpload(ctx, program, request.Args, options, request.Labels)
		switch {
		case err == nil:
			result = s.verdictOf(checked.Run, checked.Stored, maxFindings)
		case errors.Is(err, dynamic.ErrAnalyzerUnfit) && request.ArtifactID != "":
			return fmt.Errorf("%w; %w", err, upload.ErrKept)
		}
		return err
	}
	if request.URL != "" {
		err = inbox.Fetch(ctx, request.URL, request.Size, request.SHA256, run)
	} else {
		err = inbox.Use(ctx, request.ArtifactID, run)
	}
	return result, err
}
