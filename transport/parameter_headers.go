package transport

import (
	"context"
	"encoding/base64"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// parameterHeaders returns the Mcp-Param headers of a call. A server refuses a call that lacks one.
func (c *Conversation) parameterHeaders(ctx context.Context, name string, arguments []byte) (http.Header, error) {
	if c.tools == nil {
		tools, err := c.session.list(ctx, catalog.Tool, &catalog.Connection{})
		if err != nil {
			return nil, err
		}
		c.tools = tools
	}
	header := http.Header{}
	tools := c.tools.Of(catalog.Tool)
	if at := slices.IndexFunc(tools, func(tool *catalog.Item) bool { return tool.Name == name }); at >= 0 {
		values, _ := catalog.Parse(arguments) // the server will refuse what cannot be parsed
		mirror(header, tools[at].Value.Get("inputSchema"), values)
	}
	return header, nil
}

func mirror(header http.Header, schema, arguments catalog.Value) {
	for key, parameter := range schema.Get("properties").Members() {
		argument := arguments.Get(key)
		if argument.Type() == catalog.Object {
			mirror(header, parameter, argument)
		}
		name := parameter.Get("x-mcp-header").Text()
		if text, isPrimitive := primitiveText(argument); isPrimitive && isHeaderName(name) {
			header.Set("Mcp-Param-"+name, headerValue(text))
		}
	}
}

func isHeaderName(name string) bool {
	return name != "" && isVisibleASCII(name) && !strings.ContainsAny(name, `"(),/:;<=>?@[\]{}`)
}

func primitiveText(argument catalog.Value) (text string, isPrimitive bool) {
	switch argument.Type() {
	case catalog.String:
		return argument.Text(), true
	case catalog.Bool:
		return argument.Raw(), true
	case catalog.Number:
		number, err := strconv.ParseFloat(argument.Raw(), 64)
		return strconv.FormatFloat(number, 'f', -1, 64), err == nil && number == math.Trunc(number)
	}
	return "", false
}

// headerValue encodes a text that would not arrive as it is, or that looks encoded already.
func headerValue(text string) string {
	const prefix, suffix = "=?base64?", "?="
	isSafe := isVisibleASCII(strings.ReplaceAll(text, " ", "")) && strings.TrimSpace(text) == text
	looksEncoded := strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix)
	if isSafe && !looksEncoded {
		return text
	}
	return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
}
