package target

import (
	"context"
	"io"
	"slices"

	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/transport"
)

// Pipe returns the server as a stream of lines, signed in with the stored token if it was given no other.
func (r *Remote) Pipe(ctx context.Context, options Options) (io.ReadWriteCloser, error) {
	pipeOptions := transport.PipeOptions{
		Timeout: options.Timeout,
		Explain: r.explainToAgent,
		Mask:    secret.NewMasker(slices.Concat(r.Credentials(), r.exposed)...).Mask,
	}
	if r.endpoint.Header.Get("Authorization") == "" {
		pipeOptions.Token = func(ctx context.Context, rejected string) (string, error) {
			token, err := r.token(ctx, rejected, options)
			if token != "" {
				options.OnToken(token)
			}
			return token, err
		}
	}
	return r.Endpoint(options).Pipe(ctx, transport.Client{Version: options.Version}, pipeOptions)
}

// explainToAgent leaves out the addresses and names that the server chose, since the agent takes these words for toolfence's.
func (r *Remote) explainToAgent(failure *transport.Error) string {
	const turnedAway, noAnswer = "toolfence guard was turned away: ", "toolfence guard could not get an answer: "
	review := " The user can see more with: toolfence " + r.Shown()
	switch failure.Code {
	case problem.Unauthorized:
		return turnedAway + "the server wants a sign-in. The user can " + r.signInRemedy()
	case problem.Forbidden:
		return turnedAway + "the server forbids this request (HTTP 403). If it wants a sign-in, the user can " + r.signInRemedy()
	case problem.NotMCP:
		return turnedAway + "the server answered with a web page. If that is a sign-in page, the user can " + r.signInRemedy()
	case problem.OtherOrigin:
		return turnedAway + "the server pointed to another origin, where the guard does not follow. " +
			"If that is a sign-in page, the user can " + r.signInRemedy()
	case problem.Certificate:
		return noAnswer + "the server's certificate is not accepted. " + failure.Remedy + review
	case problem.Timeout:
		return noAnswer + failure.Message + ". If the server is only slow, the user can raise the guard's --timeout."
	case problem.Connection, problem.TLS:
		return noAnswer + failure.Message + "." + review
	}
	return noAnswer + failure.Message
}

func (r *Remote) signInRemedy() string {
	login := "run: toolfence login " + r.Shown()
	switch {
	case r.endpoint.Header.Get("Authorization") != "":
		return "renew the token in the client's configuration, or remove it and " + login
	case r.clientCredentials != nil:
		return "check TOOLFENCE_CLIENT_ID, TOOLFENCE_CLIENT_SECRET and TOOLFENCE_ISSUER, or unset them and " + login
	}
	return login
}
