package transport

import (
	"context"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/mcpapp"
)

const (
	methodReadResource = "resources/read"
	maxApps            = 1000
)

var errTooManyApps = &catalog.LimitError{Limit: "1,000 ui:// resources"}

// readApps adds the content of each MCP App, which a client fetches and runs without asking.
func (s *session) readApps(ctx context.Context, c *catalog.Catalog) []failure {
	uris := mcpapp.URIs(c)
	if len(uris) > maxApps {
		return []failure{{step: methodReadResource, err: errTooManyApps}}
	}
	for _, uri := range uris {
		s.client.report("reading apps")
		err := s.readApp(ctx, c, uri)
		switch {
		case isUnsupported(err), isNotFound(err):
			c.Connection.MissingApps = append(c.Connection.MissingApps, uri)
		case err != nil:
			return []failure{{step: methodReadResource + " of " + uri, err: err}}
		}
	}
	return nil
}

func (s *session) readApp(ctx context.Context, c *catalog.Catalog, uri string) error {
	result, err := s.call(ctx, methodReadResource, params{URI: uri})
	if err != nil {
		return err
	}
	if err := checkComplete(result); err != nil {
		return err
	}
	content, err := mcpapp.Describe(uri, result)
	if err != nil {
		return badReply(err)
	}
	return c.Add(content)
}

func isNotFound(err error) bool {
	const codeResourceNotFound = -32002
	rpc := rpcErrorIn(err)
	if rpc == nil {
		return false
	}
	message := strings.ToLower(rpc.Message)
	phrases := []string{"not found", "unknown resource", "no such", "does not exist"}
	saysSo := slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	return saysSo || rpc.Code == codeResourceNotFound
}
