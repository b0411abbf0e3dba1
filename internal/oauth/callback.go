package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

// awaitRedirect serves until the listener closes. A request without the state ends nothing.
func awaitRedirect(listener net.Listener, state string) <-chan url.Values {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != state {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintln(w, "toolfence has the answer. Close this page and go back to the terminal.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }()
	return answers
}

// awaitCode returns the authorization code that the browser brings back.
func awaitCode(ctx context.Context, answers <-chan url.Values, from *issuer) (string, error) {
	var answer url.Values
	select {
	case answer = <-answers:
	case <-ctx.Done():
		return "", errors.New("nobody signed in before the deadline")
	}
	mustNameIssuer := answer.Has("iss") || from.namesItselfInAnswers
	if mustNameIssuer && answer.Get("iss") != from.name {
		return "", errors.New("the answer came from another issuer than the one that was asked")
	}
	if answer.Get("code") == "" {
		return "", fmt.Errorf("the issuer refused: %.200s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
	}
	return answer.Get("code"), nil
}
