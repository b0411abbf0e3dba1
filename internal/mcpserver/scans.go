package mcpserver

import "context"

// admit checks a request's labels, and waits until there is room for its work. release must follow.
func (s *service) admit(ctx context.Context, labels []string) error {
	if err := checkLabels(labels); err != nil {
		return err
	}
	select {
	case s.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *service) release() { <-s.slots }

type scanRequest struct {
	URL    string   `json:"url,omitempty" jsonschema:"The MCP endpoint of a remote server. Give one of url, path and stdio."`
	Path   string   `json:"path,omitempty" jsonschema:"A catalog, a source folder or a package file within the workspace."`
	Stdio  []string `json:"stdio,omitempty" jsonschema:"The program and arguments of a local server, if the operator allows that."`
	Labels []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

func (s *service) scanServer(ctx context.Context, request scanRequest) (verdict, error) {
	return s.scan(ctx, request, maxFindings)
}

func (s *service) quickScan(ctx context.Context, request scanRequest) (verdict, error) {
	const worst = 5
	return s.scan(ctx, request, worst)
}

func (s *service) scan(ctx context.Context, request scanRequest, limit int) (verdict, error) {
	t, err := s.allowed.targetOf(request)
	if err != nil {
		return verdict{}, err
	}
	if err := s.admit(ctx, request.Labels); err != nil {
		return verdict{}, err
	}
	defer s.release()
	result, err := s.Scan(ctx, t, request.Labels)
	if err != nil {
		return verdict{}, err
	}
	return s.verdictOf(result.Run, result.Stored, limit), nil
}
