package analyzer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
)

const readHelpers = `
type Article struct { ID, Title, Summary, EditorNote string; Version int }
type Card struct { Text string; Lines []string; Extra map[string]string; Inner *Card; Version int }
type Source interface {
	Find(id, locale string) (Article, error)
	Scan(id, locale string, into *Article) error
	Version(id string) int
}
type Writer interface{ Send(Card) }
type TypedCache interface { Get(key string) (Card, bool); Set(key string, card Card) }
type PointerCache interface { Get(key string) *Card; Set(key string, card *Card) }
type DecodingCache interface { Get(key string, into any) error; Set(key string, value any) error }
type Service struct {
	source Source; out Writer
	typed TypedCache; pointers PointerCache; boxes base.BoxCache; decoding DecodingCache; cardCache map[string]Card
}
func lookUp[T any](cache base.BoxCache, key string) (value T, ok bool) {
	boxed, found := cache.Get(key)
	if !found { return value, false }
	value, ok = boxed.(T)
	return value, ok
}
func (c Card) isAt(version int) bool { return c.Version == version }
func (c *Card) fill(text string) { c.Text = text }
func newCard(text string, version int) *Card { return &Card{Text: text, Version: version} }
func try(f func() error) error { return f() }
`

// Each lookup sets hit and ok; each store keeps card.
var readStores = []struct{ lookUp, store string }{
	{`hit, ok := s.typed.Get(key)`, `s.typed.Set(key, card)`},
	{`hit, ok := s.cardCache[key]`, `s.cardCache[key] = card`},
	{`boxed, _ := s.boxes.Get(key); hit, ok := boxed.(Card)`, `s.boxes.Set(key, card)`},
	{`hit, ok := lookUp[Card](s.boxes, key)`, `s.boxes.Set(key, card)`},
	{`var hit Card; ok := s.decoding.Get(key, &hit) == nil`, `_ = s.decoding.Set(key, &card)`},
	{`var hit Card; p := s.pointers.Get(key); ok := p != nil; if ok { hit = *p }`, `kept := card; s.pointers.Set(key, &kept)`},
}

// Each sets article and err, from LOCALE.
var readLoads = []string{
	`article, err := s.source.Find(id, LOCALE)`,
	`var article Article; err := s.source.Scan(id, LOCALE, &article)`,
	`var article Article; err := try(func() (err error) { article, err = s.source.Find(id, LOCALE); return err })`,
	`var article Article; var err error; for range 3 { if article, err = s.source.Find(id, LOCALE); err == nil { break } }`,
	`query := &struct{ id, in string }{id, LOCALE}; find := func() (Article, error) { return s.source.Find(query.id, query.in) }; article, err := find()`,
}

// Each sets card, from the article's FIELD.
var readProjections = []string{
	`card = Card{Text: article.FIELD, Version: article.Version}`,
	`card = Card{}; card.Version = article.Version; card.Text = article.Title + " " + article.FIELD`,
	`card = *newCard(article.FIELD, article.Version)`,
	`card = Card{Version: article.Version}; card.fill(article.FIELD)`,
	`card = Card{Version: article.Version, Inner: newCard(article.FIELD, 0)}`,
	`card = Card{Version: article.Version, Extra: map[string]string{}}; card.Extra["more"] = article.FIELD`,
	`card = Card{Version: article.Version}; for _, line := range []string{article.Title, article.FIELD} { card.Lines = append(card.Lines, line) }`,
	`card = Card{Version: article.Version}; if article.Title == "" { card.Text = article.FIELD }`,
}

var readChecks = []string{`hit.Version == current`, `hit.Version >= current`, `!(current != hit.Version)`, `hit.isAt(current)`}

// Each is a function's body. FRESH tests the hit, and BUILD sets card or returns.
var readFlows = []string{
	`LOOKUP; if ok && FRESH { return hit, nil }; var card Card; BUILD; STORE; return card, nil`,
	`LOOKUP; card := hit; if !ok || !(FRESH) { BUILD; STORE }; return card, nil`,
	`LOOKUP; switch { case !ok: case FRESH: return hit, nil }; var card Card; BUILD; STORE; return card, nil`,
	`LOOKUP; var card Card; if ok && FRESH { card = hit } else { BUILD; STORE }; s.out.Send(card); return Card{}, nil`,
	`LOOKUP; usable := false; if ok { usable = FRESH }; if usable { return hit, nil }; var card Card; BUILD; defer func() { STORE }(); return card, nil`,
	`for range 2 { LOOKUP; if ok && FRESH { return hit, nil } }; var card Card; BUILD; STORE; return card, nil`,
	`{ LOOKUP; if ok && FRESH { return hit, nil } }; LOOKUP; if ok && FRESH { return hit, nil }; var card Card; BUILD; STORE; return card, nil`,
	`cached := func() (Card, bool) { LOOKUP; return hit, ok && FRESH }; card, found := cached(); if found { return card, nil }; BUILD; go func() { STORE }(); return card, nil`,
	`LOOKUP; if ok && FRESH { return hit, nil }; build := func() (card Card, _ error) { BUILD; STORE; return card, nil }; return build()`,
}

// However a read is written, it gets a finding for each fault that was put in it, and no other.
func TestRulesOnRandomReads(t *testing.T) {
	const functions = 1500
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	source, code, faults := readHelpers, map[string]string{}, map[string][]report.Rule{}
	for n := range functions {
		name, store := fmt.Sprint("Read", n), readStores[random.IntN(len(readStores))]
		unless := func(rule report.Rule, right, wrong string) string {
			if random.IntN(4) > 0 {
				return right
			}
			faults[name] = append(faults[name], rule)
			return wrong
		}
		build := pick(readLoads) + "; if err != nil { return Card{}, err }; " + pick(readProjections)
		build = strings.NewReplacer(
			"LOCALE", unless(report.KeyDeps, `"en"`, "locale"), "FIELD", unless(report.Projection, "Summary", "EditorNote"),
		).Replace(build)
		fresh := unless(report.VersionCheck, pick(readChecks), "hit.Version > 0")
		body := strings.NewReplacer("LOOKUP", store.lookUp, "STORE", store.store, "BUILD", build, "FRESH", fresh).Replace(pick(readFlows))
		code[name] = fmt.Sprintf("func (s *Service) %s(id, locale string) (Card, error) {\n"+
			"key, current := \"card%d:public:\"+id, s.source.Version(id); _ = current\n%s\n}\n", name, n, body)
		source += code[name]
	}

	found := map[string][]report.Rule{}
	for _, f := range analyseSource(t, source).Findings {
		name := strings.TrimPrefix(f.Function, "Service.")
		found[name] = append(found[name], f.Rule)
	}
	for name := range code {
		if got := slices.Compact(slices.Sorted(slices.Values(found[name]))); !slices.Equal(got, faults[name]) {
			t.Errorf("got %v, want %v, in\n%s", got, faults[name], code[name])
		}
	}
}
