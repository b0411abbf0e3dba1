package mcpserver

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	artifactScheme = "artifact://"
	pageBytes      = 8 << 10
)

type artifactQuery struct {
	Run    string `json:"run" jsonschema:"A run's id, or latest."`
	Name   string `json:"name" jsonschema:"The artifact's name, such as catalog.json."`
	Offset uint   `json:"offset,omitempty" jsonschema:"The byte to start at."`
}

type artifactPage struct {
	Text       string `json:"text"`
	Bytes      int    `json:"bytes" jsonschema:"The size of the whole artifact."`
	NextOffset int    `json:"nextOffset,omitempty"`
}

func (s *service) readArtifact(_ context.Context, query artifactQuery) (artifactPage, error) {
	content, err := s.Runs.Artifact(query.Run, query.Name)
	if err != nil {
		return artifactPage{}, err
	}
	if query.Offset > uint(len(content)) {
		return artifactPage{}, errors.New("the offset is past the artifact's end")
	}
	start := int(query.Offset)
	end := len(content)
	page := artifactPage{Bytes: len(content)}
	if start+pageBytes < end {
		// A page does not end within a character.
		end = start + pageBytes
		for end > start+pageBytes-utf8.UTFMax && !utf8.RuneStart(content[end]) {
			end--
		}
		page.NextOffset = end
	}
	page.Text = untrusted(string(content[start:end]), pageBytes)
	return page, nil
}

func (s *service) artifactResource(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := request.Params.URI
	run, name, _ := strings.Cut(strings.TrimPrefix(uri, artifactScheme), "/")
	page, err := s.readArtifact(ctx, artifactQuery{Run: run, Name: name})
	if err != nil {
		return nil, errors.Join(mcp.ResourceNotFoundError(uri), err)
	}
	if page.NextOffset > 0 {
		page.Text += "\nThere is more: read_artifact gives it page by page."
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: "text/plain", Text: page.Text}}}, nil
}
