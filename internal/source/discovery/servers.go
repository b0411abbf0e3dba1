package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (r *Registry) addServer(f *interp.Frame, call *interp.Call) {
	options := f.NewRecord(call.At)
	if first := call.Args.Argument(0); first.Has(value.Text) {
		options.Set("name", first)
	}
	f.MergeRecords(options, f.JoinAll(call.Args.Items).Only(value.Record), call.Args.AsRecord().Value())
	if second := call.Args.Argument(1); second.Has(value.Text) {
		options.Set("instructions", second)
	}
	r.servers = append(r.servers, options)

	for _, handler := range f.Elements(options.Fields.Get("tools").Only(value.List)).Only(value.Function) {
		r.define(f, catalog.Tool, &interp.Call{At: call.At, Name: call.Name, Args: f.NewList(call.At, handler.Value())}, false)
	}
	yielded := f.CallBack(options.Fields.Get("lifespan").Only(value.Function), call.At, value.Anything)
	r.lifespan = value.Join(r.lifespan, yielded.Only(value.Instance, value.Record))
	for _, key := range options.Order {
		if method, ok := strings.CutPrefix(key, "on_"); ok {
			r.addHandler(f, method, options.Fields.Get(key).Only(value.Function), call.At)
		}
	}
}

// Lifespan returns what the servers' lifespan functions yielded.
func (r *Registry) Lifespan() value.Value { return r.lifespan }

// describeServer records the name and version of the first server, and the instructions of all.
func (r *Registry) describeServer() {
	r.reader.SawUnread = false
	fields := &datum.Node{Kind: datum.Map}
	var instructions value.Value
	for _, options := range slices.Backward(r.servers) {
		if name := options.Fields.Get("name").First(value.Text); name != nil {
			info := &datum.Node{Kind: datum.Map}
			info.Set("name", r.reader.Prose(name.Value()))
			if version := options.Fields.Get("version").First(value.Text); version != nil {
				info.Set("version", r.reader.Prose(version.Value()))
			}
			fields.Set("serverInfo", info)
		}
		instructions = value.Join(options.Fields.Get("instructions"), instructions)
		fields.Set("instructions", r.reader.Prose(instructions))
	}
	r.found.Info = fields
	r.found.HasUnreadInstructions = r.reader.SawUnread
}
