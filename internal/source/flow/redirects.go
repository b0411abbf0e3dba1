package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

var (
	// redirectSwitches are the options that tell a client whether to follow redirects, or how many.
	redirectSwitches = []string{
		"allow_redirects", "follow_redirects", "max_redirects", "retries",
		"redirect", "maxRedirects", "maxRedirections", "followRedirect", "followRedirects", "follow", "follow_max",
	}
	// hopHooks are the options whose code sees each redirect, and so may refuse one.
	hopHooks = []string{
		"beforeRedirect", "hooks", "event_hooks", "trace_configs", "middlewares", "transport", "mounts", "connector", "adapter",
		"dispatcher", "agent", "httpAgent", "httpsAgent", "lookup", interp.Configured,
	}
	// plainConnectors are the libraries' own agents and transports. They look at no address unless they are given code that does.
	plainConnectors = []string{
		"http.Agent()", "https.Agent()", "undici.Agent()", "aiohttp.TCPConnector()", "httpx.HTTPTransport()", "httpx.AsyncHTTPTransport()",
		"requests.adapters.HTTPAdapter()", "urllib3.Retry()", "urllib3.util.Retry()", "urllib3.util.retry.Retry()",
		"ssl.create_default_context()",
	}
)

const maxHookDepth = 4

func mayHoldCode(v value.Value, depth int) bool {
	return slices.ContainsFunc(v, func(o value.Option) bool {
		isPlain := o.Kind == value.External && slices.Contains(plainConnectors, o.Text) || o.Kind == value.Record || o.Kind == value.List
		if isPlain && o.Object != nil && depth > 0 {
			return mayHoldCode(slices.Concat(o.Object.Contents()...), depth-1)
		}
		return !o.IsConstant() && o.Kind != value.Text
	})
}

// followsRedirects reports whether a request is sure to follow a redirect that nothing has looked at.
func followsRedirects(f *interp.Frame, model *models.Model, call *interp.Call) bool {
	if model.Redirects == "" {
		return false
	}
	options, areKnown := optionsOf(f, call)
	hasHook := func(o *value.Object) bool {
		return slices.ContainsFunc(hopHooks, func(name string) bool { return mayHoldCode(o.Fields.Get(name), maxHookDepth) })
	}
	if !areKnown || slices.ContainsFunc(options, hasHook) {
		return false
	}
	for _, o := range options {
		for _, name := range redirectSwitches {
			if setting := o.Fields.Get(name); setting != nil {
				return !slices.ContainsFunc(setting, mayStopRedirects)
			}
		}
	}
	return model.Redirects == models.Followed
}

func mayStopRedirects(o value.Option) bool {
	return o.Truth != value.Yes || o.Kind == value.Text && o.Text != "follow"
}

// optionsOf returns the options of a request, and then those of its client and of its library.
func optionsOf(f *interp.Frame, call *interp.Call) (options []*value.Object, areKnown bool) {
	const maxClients = 4
	given := []*value.Object{call.Args}
	for client := call.Receiver.First(value.External); client != nil && client.Object != nil && len(given) <= maxClients; {
		given = append(given, client.Object)
		client = client.Object.Receiver
	}
	for i, args := range given {
		options = append(options, args)
		for position, arg := range args.Items {
			isURL := i == 0 && arg.IsTainted() && position <= 1
			if !isURL && mayHideOptions(arg) {
				return nil, false
			}
			for _, record := range arg.Only(value.Record) {
				options = append(options, record.Object)
			}
		}
	}
	if method := call.Receiver.First(value.External); method != nil {
		ofClient, ofLibrary := f.AssignedOptions(method)
		options = slices.DeleteFunc(append(options, ofClient, ofLibrary), func(o *value.Object) bool { return o == nil })
	}
	// A client that was not seen being made, but is known by its type, may have been given any options.
	isOnlyTyped := len(given) == 1 && strings.Contains(call.Name, "()")
	return options, !isOnlyTyped && !slices.ContainsFunc(options, func(o *value.Object) bool { return o.Rest != nil })
}

func mayHideOptions(arg value.Value) bool {
	return !arg.Has(value.Text) && arg.Only(value.Unknown, value.External, value.Instance, value.Class) != nil
}

// keepsToItsBase reports whether a client has been told to put even an absolute URL after its own fixed base.
func keepsToItsBase(f *interp.Frame, call *interp.Call) bool {
	options, _ := optionsOf(f, call)
	return slices.ContainsFunc(options, func(o *value.Object) bool {
		setting := o.Fields.Get("allowAbsoluteUrls")
		return setting.IsOneConstant() && setting[0].Truth == value.No && !o.Fields.Get("baseURL").IsTainted()
	})
}
