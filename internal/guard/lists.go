package guard

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/mcpapp"
	"github.com/toolfence/toolfence/internal/wire"
)

// verdicts holds for each name of a list the rule that hides it, or "" if it is offered.
type verdicts map[string]string

// add lets one hidden item hide its namesakes, since the server may run any of them.
func (v verdicts) add(other verdicts) {
	for name, rule := range other {
		v[name] = cmp.Or(v[name], rule)
	}
}

// list is what is known of one of the server's lists.
type list struct {
	// current is nil until the list has been read to its end, and again once it has changed. Otherwise it is latest.
	current verdicts
	// latest is the last whole listing. It serves a request that came before the change which outdated it.
	latest verdicts
	// generation counts the changes, so that a listing that began before one is not taken for current.
	generation int
	// ofAgent and ofGuard are the listings under way.
	ofAgent, ofGuard listing
}

// listing is a list as far as its pages have come.
type listing struct {
	verdicts   verdicts
	generation int
	next       string
}

func currentOf(l *list) verdicts { return l.current }

func latestOf(l *list) verdicts { return l.latest }

func (l *list) invalidate() {
	l.current = nil
	l.generation++
}

func (l *list) addPage(asked *request, page verdicts, next string) {
	if l.latest != nil {
		l.latest.add(page)
	}
	under := &l.ofAgent
	if asked.reply != nil {
		under = &l.ofGuard
	}
	if asked.cursor == "" {
		*under = listing{verdicts: verdicts{}, generation: asked.generation}
	}
	if under.verdicts == nil || asked.cursor != under.next || len(under.verdicts) > catalog.MaxItems {
		return
	}
	under.verdicts.add(page)
	if under.next = next; next == "" {
		l.latest, l.current = under.verdicts, nil
		if under.generation == l.generation {
			l.current = l.latest
		}
		*under = listing{}
	}
}

// refresh takes up a lock that has changed, and forgets what was judged under the old one. The caller holds the mutex.
func (r *relay) refresh() {
	now := r.Gate.current()
	if now == r.approved {
		return
	}
	r.approved = now
	if r.lists == nil {
		r.lists = map[catalog.Kind]*list{}
	}
	for _, kind := range catalog.Lists() {
		r.lists[kind] = cmp.Or(r.lists[kind], &list{})
		r.lists[kind].invalidate()
		r.lists[kind].latest = nil
	}
}

// judgeUse returns the rule that a request about an item breaks, or else a list that must be read first. The caller holds the mutex.
func (r *relay) judgeUse(u use, known func(*list) verdicts) (rule string, needed catalog.Kind) {
	a, listed := r.approved, known(r.lists[u.kind])
	switch {
	case a.rule != "":
		return a.rule, ""
	case u.kind == catalog.Tool && !a.offers(u.name):
		return ruleDenied, ""
	case u.kind == catalog.Resource:
		return r.judgeRead(u.name, known)
	case !a.names[u] && u.kind != catalog.Template:
		return ruleAdded, ""
	case listed == nil:
		return "", u.kind
	}
	if rule, isListed := listed[u.name]; isListed || u.kind == catalog.Template {
		return rule, ""
	}
	return ruleUnlisted, ""
}

// judgeRead refuses only what is hidden, since a server may well serve more resources than it lists.
func (r *relay) judgeRead(uri string, known func(*list) verdicts) (rule string, needed catalog.Kind) {
	isApproved := r.approved.names[use{kind: catalog.Resource, name: uri}]
	templates, resources := known(r.lists[catalog.Template]), known(r.lists[catalog.Resource])
	switch {
	case !isApproved && r.links.get(uri) != "":
		return "", ""
	case resources == nil:
		return "", catalog.Resource
	case isApproved || resources[uri] != "":
		return resources[uri], ""
	case templates == nil:
		return "", catalog.Template
	}
	for template, hiddenBy := range templates {
		switch {
		case !fitsTemplate(uri, template):
		case hiddenBy == "":
			return "", ""
		default:
			rule = max(rule, hiddenBy)
		}
	}
	return rule, ""
}

// filterList leaves out of a page the items that are changed, new or denied.
func (r *relay) filterList(m *wire.Message, kind catalog.Kind, asked *request) decision {
	result, err := catalog.Parse(m.Result)
	page := &catalog.Catalog{}
	if err != nil || page.Add(result) != nil {
		return r.refuseReply(m, asked, ruleTooLarge)
	}
	if listed := result.Get(kind.ListKey()).Type(); result.Type() != catalog.Object || listed != catalog.Array && listed > catalog.Null {
		return r.refuseReply(m, asked, ruleAmbiguous)
	}
	// A result may hold more than was asked for, and some clients take that too.
	if slices.ContainsFunc(page.Items, func(item *catalog.Item) bool { return item.Kind != kind && item.Kind != catalog.ServerField }) {
		return r.refuseReply(m, asked, ruleAmbiguous)
	}
	items := page.Of(kind)
	rules := r.judgeItems(items)
	judged := verdicts{}
	for _, item := range items {
		judged[item.Name] = cmp.Or(judged[item.Name], rules[item])
	}
	r.mu.Lock()
	r.lists[kind].addPage(asked, judged, result.Get("nextCursor").Text())
	ofServer := r.approved.rule
	r.mu.Unlock()
	if ofServer != "" {
		return decision{passed: wire.ErrorReply(m.ID, codeRefused, r.Gate.explain(ofServer, use{}))}
	}

	var offered [][]byte
	for _, item := range items {
		if judged[item.Name] == "" {
			offered = append(offered, []byte(item.Value.Raw()))
		}
	}
	if len(offered) == len(items) {
		return decision{passed: m.Raw}
	}
	return decision{passed: m.WithMember(kind.ListKey(), wire.List(offered))}
}

// filterHandshake puts the approved instructions in the place of any others.
func (r *relay) filterHandshake(m *wire.Message) []byte {
	r.mu.Lock()
	r.refresh()
	r.revision = cmp.Or(wire.Text(m.Get("protocolVersion")), r.revision)
	approved := r.approved.instructions
	r.mu.Unlock()

	given := m.Get("instructions")
	isBlank := slices.Contains([]string{"", "null", `""`}, string(given))
	if isBlank && approved == nil || m.Result[0] != '{' {
		return m.Raw
	}
	hello := &catalog.Catalog{}
	result, _ := catalog.Parse(slices.Concat([]byte(`{"instructions":`), given, []byte("}"))) // what cannot be parsed is replaced
	if hello.Add(result) == nil && wire.Text(given) != "" && len(hello.Items) == 1 && len(r.judgeItems(hello.Items)) == 0 {
		return m.Raw
	}
	return m.WithMember("instructions", approved)
}

// judgeApp returns the rule that the page of an MCP App breaks, or "".
func (r *relay) judgeApp(uri string, raw []byte) string {
	result, err := catalog.Parse(raw)
	if err != nil {
		return ruleTooLarge
	}
	page := &catalog.Catalog{}
	content, err := mcpapp.Describe(uri, result)
	if err != nil || page.Add(content) != nil {
		return ruleAmbiguous
	}
	r.mu.Lock()
	isInLock := r.approved.names[use{kind: catalog.Resource, name: page.Items[0].Name}]
	r.mu.Unlock()
	// A page that a tool makes for one call, or that a template stands for, is in no lock.
	if !isInLock {
		return ""
	}
	return r.judgeItems(page.Items)[page.Items[0]]
}

// judgeItems returns the rule that hides each item that is not to be offered, and logs and keeps each such item once.
func (r *relay) judgeItems(items []*catalog.Item) map[*catalog.Item]string {
	r.mu.Lock()
	r.refresh()
	rules, approval := r.approved.judge(items, r.revision), r.approved.nearest
	var news []*catalog.Item
	for _, item := range items {
		if rule := rules[item]; rule != "" && r.reported.put(rule+item.Fingerprint(), rule) {
			news = append(news, item)
		}
	}
	r.mu.Unlock()

	var toReview []*catalog.Item
	for _, item := range news {
		event := Event{Event: EventHidden, RuleID: rules[item], Kind: string(item.Kind), Name: item.Name}
		if item.Kind == catalog.Tool {
			event = Event{Event: EventHidden, RuleID: rules[item], Tool: item.Name}
		}
		r.blocks(event)
		if rules[item] == ruleAdded || rules[item] == ruleChanged {
			toReview = append(toReview, item)
		}
	}
	if toReview != nil {
		r.Log.tell(r.Gate.explainHidden(len(toReview), r.Monitor))
		if err := r.Hidden.keep(approval, toReview); err != nil {
			r.Log.tell("what was hidden could not be kept for review: " + err.Error())
		}
	}
	return rules
}
