package main

import (
	"bytes"

	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

type pullRequest struct {
	Number int `json:"number"`
	Base   struct {
		SHA string `json:"sha"`
	} `json:"base"`
}

type comment struct {
	ID   int64  `json:"id"`
	Body string `json:"body"`
	User struct {
		Type string `json:"type"`
	} `json:"user"`
}

// Titles and comments are anyone's text, and an odd character in one must not stop the action.
var anyText = jsontext.AllowInvalidUTF8(true)

// pullRequestOfEvent returns nil if the workflow is not running for one.
func pullRequestOfEvent() (*pullRequest, error) {
	var event struct {
		PullRequest *pullRequest `json:"pull_request"`
	}
	data, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(data, &event, anyText)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the workflow's event: %w", err)
	}
	return event.PullRequest, nil
}

var errNotFound = errors.New("GitHub answered 404 Not Found")

func callAPI(method, path, accept string, body []byte) ([]byte, error) {
	repository := os.Getenv("GITHUB_API_URL") + "/repos/" + os.Getenv("GITHUB_REPOSITORY")
	request, err := http.NewRequest(method, repository+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + input("TOKEN")}, "Accept": {accept}, "Content-Type": {"application/json"}}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotFound
	case response.StatusCode/100 != 2:
		return nil, errors.New("GitHub answered " + response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, catalog.MaxServerBytes+1))
}

const (
	asJSON    = "application/vnd.github+json"
	asRawFile = "application/vnd.github.raw+json"
)

func (p *pullRequest) fileInBase(path string) (content []byte, found bool, err error) {
	content, err = callAPI(http.MethodGet, p.contentsInBase(path), asRawFile, nil)
	if errors.Is(err, errNotFound) {
		// A token that may not read gets 404 too, and must not pass for a branch without settings.
		_, err = callAPI(http.MethodGet, p.contentsInBase(""), asJSON, nil)
		return nil, false, err
	}
	return content, err == nil, err
}

type folderEntry struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (p *pullRequest) folderInBase(path string) ([]folderEntry, error) {
	data, err := callAPI(http.MethodGet, p.contentsInBase(path), asJSON, nil)
	if err != nil {
		return nil, err
	}
	var entries []folderEntry
	err = json.Unmarshal(data, &entries, anyText)
	return entries, err
}

func (p *pullRequest) contentsInBase(path string) string {
	return "/contents/" + (&url.URL{Path: path}).EscapedPath() + "?ref=" + url.QueryEscape(p.Base.SHA)
}

// keepComment rewrites this scan's comment, or writes it if there is none.
func (p *pullRequest) keepComment(name, markdown string) error {
	marker := fmt.Sprintf("<!-- toolfence %.80s -->\n", url.QueryEscape(name))
	body, err := json.Marshal(map[string]string{"body": marker + markdown}, anyText)
	if err != nil {
		return err
	}
	id, err := p.findComment(marker)
	if err != nil {
		return err
	}
	if id != 0 {
		_, err = callAPI(http.MethodPatch, fmt.Sprintf("/issues/comments/%d", id), asJSON, body)
	} else {
		_, err = callAPI(http.MethodPost, fmt.Sprintf("/issues/%d/comments", p.Number), asJSON, body)
	}
	return err
}

// findComment passes over comments by people, who could plant the marker and later edit the verdict.
func (p *pullRequest) findComment(marker string) (id int64, err error) {
	const pageSize = 100
	for page := 1; ; page++ {
		path := fmt.Sprintf("/issues/%d/comments?per_page=%d&page=%d", p.Number, pageSize, page)
		data, err := callAPI(http.MethodGet, path, asJSON, nil)
		if err != nil {
			return 0, err
		}
		var comments []comment
		if err := json.Unmarshal(data, &comments, anyText); err != nil {
			return 0, err
		}
		for _, c := range comments {
			if c.User.Type == "Bot" && strings.HasPrefix(c.Body, marker) {
				return c.ID, nil
			}
		}
		if len(comments) < pageSize {
			return 0, nil
		}
	}
}
