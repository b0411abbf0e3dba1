package wrap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// The guard's flags that only guard install writes.
const (
	headerEnvFlag = "header-env"
	// WasFlag records how a remote entry was spelled, since no key can be added that every client accepts. The guard ignores it.
	WasFlag = "was"
)

// dialect is a client's way to write an entry.
type dialect struct {
	program, env, url     string
	localType, remoteType string
	// hasOneList is set if the program and its arguments are one list.
	hasOneList bool
}

var (
	usual    = dialect{program: "command", env: "env", url: "url", localType: "stdio", remoteType: "http"}
	goose    = dialect{program: "cmd", env: "envs", url: "uri", localType: "stdio", remoteType: "streamable_http"}
	openCode = dialect{program: "command", env: "environment", url: "url", localType: "local", remoteType: "remote", hasOneList: true}
)

func dialectOf(m clients.Members) dialect {
	switch {
	case m.Type.Value() == openCode.remoteType, m.Type.Value() == openCode.localType && m.Program.Is(datum.List):
		return openCode
	case m.Holder.Get(goose.url, goose.program) != nil:
		return goose
	}
	return usual
}

const (
	// Continue keeps the headers one level down.
	requestOptionsKey = "requestOptions"
	headersKey        = "headers"
)

// checkRemote says why a remote entry would break, or give a secret away, as a command.
func checkRemote(entry clients.Entry, m clients.Members) error {
	signIn := m.All.Get("oauth", "auth", "authprovidertype", "oauthresource", "scopes", "targetaudience", "apikey", "bearertoken")
	helper := m.All.Get("headershelper", "httpheadershelper")
	fromVariable := m.All.Get("bearertokenenvvar", "envhttpheaders")
	switch {
	case clients.HasReference(entry.URL):
		return errors.New("its URL names a variable, whose value would show on a command line")
	case holdsCredential(entry.URL):
		return errors.New("its URL holds a credential, which would show on a command line; move that to a header")
	case signIn != nil:
		return fmt.Errorf("its client signs in with the settings under %s, which the guard cannot use", signIn.Key)
	case helper != nil:
		return fmt.Errorf("its client runs %s for its headers, which the guard does not", helper.Key)
	case fromVariable != nil:
		return fmt.Errorf("its client fills in %s only for a URL", fromVariable.Key)
	case dialectOf(m) == goose && slices.ContainsFunc(entry.Headers, clients.HasReference):
		return errors.New("its headers name a variable, which Goose does not fill in under envs")
	case len(entry.Headers) > 0 && len(m.Env.All()) > 0:
		return fmt.Errorf("it has both headers and %s, whose variables its client may fill into them", m.Env.Key)
	}
	return nil
}

func holdsCredential(address string) bool {
	_, credentials := secret.SplitURL(address)
	return len(credentials) > 0 || len(secret.Suspects(address)) > 0 || len(secret.Find(address)) > 0
}

// wrapRemote turns a remote entry into one that starts the guard. Keys are renamed where they stand, so that no value moves but the URL.
func (e *editor) wrapRemote(entry clients.Entry, options Options) error {
	m := entry.Members()
	d := dialectOf(m)
	if err := checkRemote(entry, m); err != nil {
		return err
	}
	if m.Type != nil {
		e.setWord(m.Type, d.localType)
	}
	if err := e.headersToEnv(m, d); err != nil {
		return err
	}
	words := slices.Concat([]string{options.Program, guardWord}, options.Flags, remoteFlags(m))
	tokens := append(e.quoteAll(words), e.token(m.URL))
	e.rename(m.URL, d.program)
	if d.hasOneList {
		e.setToken(m.URL, flowList(tokens))
		return nil
	}
	e.setToken(m.URL, tokens[0])
	e.addList(m.Holder, m.URL, argsKey, tokens[1:])
	return nil
}

// movedHeaders returns the map of headers that becomes the entry's map of variables, if there is one, and its key.
func movedHeaders(m clients.Members) (headers *datum.Node, key string) {
	if options := m.Holder.Get("requestoptions"); options != nil {
		return options.Get(headersKey), requestOptionsKey
	}
	if m.Headers == nil || m.Env != nil && len(m.Headers.Children) == 0 {
		return nil, ""
	}
	return m.Headers, m.Headers.Key
}

// headersToEnv makes the map of headers the entry's map of variables, and gives each header the name of a variable.
func (e *editor) headersToEnv(m clients.Members, d dialect) error {
	headers, _ := movedHeaders(m)
	switch options := m.Holder.Get("requestoptions"); {
	case options != nil:
		if headers == nil || len(options.Children) > 1 || !e.isBlock(options) || m.Env != nil || m.Headers != nil {
			return fmt.Errorf("its client applies %s only to a URL", options.Key)
		}
		e.replace(e.key(options).Start, e.key(headers).End, d.env)
	case headers == nil:
	case m.Env != nil:
		// It is empty, so the two change places.
		e.rename(m.Env, m.Headers.Key)
		e.rename(m.Headers, m.Env.Key)
	default:
		e.rename(m.Headers, d.env)
	}
	for i, pair := range headerVariables(headers) {
		header := headers.All()[i]
		e.rename(header, strings.TrimPrefix(pair, header.Key+"="))
	}
	return nil
}

// headerVariables returns HEADER=VARIABLE for each header.
func headerVariables(headers *datum.Node) (pairs []string) {
	taken := map[string]bool{}
	for _, header := range headers.All() {
		variable := "TOOLFENCE_HEADER_" + strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
				return r
			}
			return '_'
		}, strings.ToUpper(header.Key))
		for taken[variable] {
			variable += "_"
		}
		taken[variable] = true
		pairs = append(pairs, header.Key+"="+variable)
	}
	return pairs
}

// unwrapRemote is the inverse of wrapRemote. address is the URL's token.
func (e *editor) unwrapRemote(m clients.Members, guard launch.Guard, address string) error {
	d := dialectOf(m)
	was := formOf(guard)
	e.rename(m.Program, cmp.Or(was.URLKey, d.url))
	if m.Program.Is(datum.List) {
		e.replace(e.opening(m.Program), e.end(m.Program), address)
	} else {
		e.setToken(m.Program, address)
		e.removeMembers(m.Holder, m.Args)
	}
	if m.Type != nil {
		e.setWord(m.Type, cmp.Or(was.Type, d.remoteType))
	} else if was.Type != "" {
		e.addMember(m.Holder, m.Program, e.member("type", e.quote(was.Type)))
	}
	return e.envToHeaders(m, was.Headers, was.HeadersKey)
}

// envToHeaders is the inverse of headersToEnv. Each pair is a value of --header-env.
func (e *editor) envToHeaders(m clients.Members, pairs []string, formerKey string) error {
	var names []string
	var variables []*datum.Node
	for _, pair := range pairs {
		header, variable, _ := strings.Cut(pair, "=")
		at := slices.IndexFunc(m.Env.All(), func(n *datum.Node) bool { return n.Key == variable })
		if at < 0 {
			return fmt.Errorf("it does not set %s, from which the guard takes the header %s; edit it by hand", variable, header)
		}
		names, variables = append(names, header), append(variables, m.Env.Children[at])
	}
	if len(variables) == 0 && (m.Env == nil || formerKey == "" || len(m.Env.Children) > 0) {
		return nil
	}
	key := cmp.Or(formerKey, headersKey)
	if formerKey == "" && e.Syntax == datum.TOMLSyntax {
		key = "http_headers"
	}
	if len(variables) < len(m.Env.Children) {
		e.moveToHeaders(m, key, names, variables)
		return nil
	}
	for i, variable := range variables {
		e.rename(variable, names[i])
	}
	switch {
	case key == requestOptionsKey && len(variables) > 0:
		outer, inner := e.lineLead(m.Env), e.lineLead(variables[0])
		halfway := outer + strings.Repeat(" ", max(len(inner)-len(outer), 0)/2)
		e.replace(e.key(m.Env).Start, e.key(m.Env).End, key+":"+halfway+headersKey)
	case m.Headers != nil:
		e.rename(m.Headers, m.Env.Key)
		e.rename(m.Env, key)
	default:
		e.rename(m.Env, key)
	}
	return nil
}

// moveToHeaders leaves behind the variables that the user has added, which must not be sent to the server.
func (e *editor) moveToHeaders(m clients.Members, key string, names []string, variables []*datum.Node) {
	separator := ": "
	if e.Syntax == datum.TOMLSyntax {
		separator = " = "
	}
	var members []string
	for i, variable := range variables {
		members = append(members, e.quote(names[i])+separator+e.quote(variable.Text))
	}
	headers := "{" + strings.Join(members, ", ") + "}"
	if key == requestOptionsKey {
		headers = "{" + e.member(headersKey, headers) + "}"
	}
	e.removeMembers(m.Env, variables...)
	if m.Headers != nil {
		e.replace(e.opening(m.Headers), e.end(m.Headers), headers)
		return
	}
	e.addMember(m.Holder, m.Program, e.member(key, headers))
}
