package baseline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// The keys of an approval, by the type of their values. Those of a launch stand only beside an identity.
var (
	textKeys       = []string{"owner", "note", "expires"}
	newerTextKeys  = []string{"checksum", "name", "resolved", "integrity"}
	newerListKeys  = []string{"onlyTools", "denyTools", "otherInstructions"}
	launchTextKeys = []string{"identity", "version", "digest", "folder"}
	launchListKeys = []string{"options", "arguments", "variables"}
)

func catalogKeys(version int) map[string]catalog.Type {
	types := map[string]catalog.Type{"masked": catalog.Array, "instructions": catalog.String}
	for _, kind := range catalog.Lists() {
		types[kind.ListKey()] = catalog.Array
	}
	if version > 1 {
		types["otherInstructions"] = catalog.Array
	}
	return types
}

func approvalKeys(version int, hasLaunch bool) map[string]catalog.Type {
	types := catalogKeys(version)
	allow := func(kind catalog.Type, keys ...string) {
		for _, key := range keys {
			types[key] = kind
		}
	}
	allow(catalog.String, textKeys...)
	if version > 1 {
		allow(catalog.String, newerTextKeys...)
		allow(catalog.Array, newerListKeys...)
	}
	if version > 1 && hasLaunch {
		allow(catalog.String, launchTextKeys...)
		allow(catalog.Array, launchListKeys...)
		allow(catalog.Array, "typed")
		allow(catalog.Bool, "anyArguments")
		allow(catalog.Object, "seenByGuard")
	} else {
		allow(catalog.String, "target")
	}
	if version > 1 && !hasLaunch {
		allow(catalog.Object, "files")
	}
	return types
}

func parseApproval(server catalog.Value, version int) (*Approval, *lockFault) {
	identity := server.Get("identity")
	if fault := cmp.Or(checkMembers(server, approvalKeys(version, identity.Exists())), checkListsOfText(server)); fault != nil {
		return nil, fault
	}
	files, fault := parseFiles(server.Get("files"))
	if fault != nil {
		return nil, fault
	}
	target := cmp.Or(identity, server.Get("target"))
	a := &Approval{
		Target:   target.Text(),
		Files:    files,
		Name:     server.Get("name").Text(),
		Owner:    server.Get("owner").Text(),
		Note:     server.Get("note").Text(),
		Expires:  server.Get("expires").Text(),
		Line:     target.Line(),
		Baseline: &Baseline{isLocked: true, entries: parseEntries(server)},
	}
	if identity.Exists() {
		a.Launch = parseLaunch(server)
		if a.Launch.Spellings, fault = parseSpellings(server.Get("typed")); fault != nil {
			return nil, fault
		}
	}
	if release := (Release{Version: server.Get("resolved").Text(), Digest: server.Get("integrity").Text()}); release != (Release{}) {
		a.Release = &release
	}
	if seen := server.Get("seenByGuard"); seen.Exists() {
		if fault := cmp.Or(checkMembers(seen, catalogKeys(version)), checkListsOfText(seen)); fault != nil {
			return nil, fault
		}
		a.SeenByGuard = &Baseline{isLocked: true, entries: parseEntries(seen)}
	}
	rules := ToolRules{Only: textsIn(server.Get("onlyTools")), Deny: textsIn(server.Get("denyTools"))}
	if rules.Only != nil || rules.Deny != nil {
		a.Tools = &rules
	}
	_, dateErr := time.Parse(time.DateOnly, a.Expires)
	switch {
	case a.Target == "" || !server.Get("tools").Exists():
		return nil, faultAt(server, "a server lacks its target or its tools")
	case dateErr != nil && a.Expires != "":
		return nil, faultAt(server.Get("expires"), "expires is not a date such as 2027-06-30")
	case slices.ContainsFunc(slices.Concat(rules.Only, rules.Deny), func(glob string) bool { return !isGlob(glob) }):
		return nil, faultAt(server, "a tool rule is not a glob such as delete_*")
	}
	return a, nil
}

func checkListsOfText(server catalog.Value) *lockFault {
	return checkTexts(server, slices.Concat(newerListKeys, launchListKeys)...)
}

func checkTexts(object catalog.Value, keys ...string) *lockFault {
	for _, key := range keys {
		for element := range object.Get(key).Elements() {
			if element.Type() != catalog.String {
				return faultAt(element, key+" holds a value that is not a string")
			}
		}
	}
	return nil
}

func parseLaunch(server catalog.Value) *Launch {
	return &Launch{
		Version:      server.Get("version").Text(),
		Digest:       server.Get("digest").Text(),
		Options:      textsIn(server.Get("options")),
		Arguments:    textsIn(server.Get("arguments")),
		AnyArguments: server.Get("anyArguments").IsTrue(),
		Variables:    textsIn(server.Get("variables")),
		Folder:       server.Get("folder").Text(),
	}
}

func textsIn(list catalog.Value) (texts []string) {
	for element := range list.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// parseEntries derives each fingerprint from the definition that a reviewer sees. Where that was masked,
// the list "masked" pairs its fingerprint with that of the real definition.
func parseEntries(server catalog.Value) (entries []entry) {
	pairsByShown := map[string][]string{}
	for pair := range server.Get("masked").Elements() {
		shown, _, _ := strings.Cut(pair.Text(), ":")
		pairsByShown[shown] = append(pairsByShown[shown], pair.Text())
	}
	add := func(kind catalog.Kind, name string, definition catalog.Value) {
		shown := definition.Fingerprint()
		e := entry{Kind: kind, Name: name, Fingerprint: shown, Definition: []byte(definition.Raw()), line: definition.Line()}
		if pairs := pairsByShown[shown]; len(pairs) > 0 {
			e.Fingerprint = pairs[0]
			pairsByShown[shown] = pairs[1:]
		}
		entries = append(entries, e)
	}
	if instructions := server.Get("instructions"); instructions.Text() != "" {
		add(catalog.ServerField, "instructions", instructions)
	}
	for instructions := range server.Get("otherInstructions").Elements() {
		add(catalog.ServerField, "instructions", instructions)
	}
	for _, kind := range catalog.Lists() {
		for definition := range server.Get(kind.ListKey()).Elements() {
			add(kind, catalog.NameOf(kind, definition), definition)
		}
	}
	return entries
}
