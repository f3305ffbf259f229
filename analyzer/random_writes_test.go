package analyzer_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
)

// In each piece below, # is the number of the service that it is part of.
const writeService = `
type Page# struct { Title string; Tags []string; Meta map[string]string; Next *Page# }
type Tx# interface { UpdatePage#(id string) error; Commit() error; Rollback() }
type Repository# interface {
	Page#(id string) *Page#
	UpdatePage#(id string) error
	Begin() Tx#
	Transaction(func(Tx#) error) error
}
type PageCache# interface { Get(key string) (*Page#, bool); Set(key string, page *Page#); Delete(keys ...string) }
func inTx#(r Repository#, work func(Tx#) error) error {
	tx := r.Begin()
	defer tx.Rollback()
	if err := work(tx); err != nil { return err }
	return tx.Commit()
}
func drop#(cache PageCache#, keys []string) { for _, key := range keys { cache.Delete(key) } }
func (p *Page#) retitle(title string) { p.Title = title }
func (p *Page#) clone() *Page# { return &Page#{Title: p.Title, Tags: make([]string, 1), Meta: map[string]string{}, Next: &Page#{}} }
type Service# struct { repository Repository#; cache PageCache# }
func (s *Service#) page(id string) *Page# {
	if hit, ok := s.cache.Get("page#:public:" + id); ok { return hit }
	page := s.repository.Page#(id)
	s.cache.Set("page#:public:"+id, page)
	return page
}
func (s *Service#) Show(id, text string) *Page# { page := s.page(id)COPY; MUTATE; return page }
func (s *Service#) Change(id string) error { WRITE }
`

var evictions = []string{
	`s.cache.Delete(KEY)`,
	`s.cache.Delete("front#", KEY)`,
	`drop#(s.cache, []string{KEY})`,
	`var keys []string; keys = append(keys, KEY); s.cache.Delete(keys...)`,
	`evict := func(key string) { s.cache.Delete(key) }; evict(KEY)`,
	`if s.cache != nil { s.cache.Delete(KEY) }`,
	`s.cache.Set(KEY, nil)`,
}

// Each write has a place for an eviction that is too early, and one for an eviction that is in time.
var writes = []string{
	`EARLY; err := s.repository.UpdatePage#(id); INTIME; return err`,
	`EARLY; if err := s.repository.UpdatePage#(id); err != nil { return err }; INTIME; return nil`,
	`defer func() { INTIME }(); EARLY; return s.repository.UpdatePage#(id)`,
	`tx := s.repository.Begin(); defer tx.Rollback(); if err := tx.UpdatePage#(id); err != nil { return err }; EARLY; err := tx.Commit(); INTIME; return err`,
	`err := s.repository.Transaction(func(tx Tx#) error { err := tx.UpdatePage#(id); EARLY; return err }); if err == nil { INTIME }; return err`,
	`err := inTx#(s.repository, func(tx Tx#) error { if err := tx.UpdatePage#(id); err != nil { return err }; EARLY; return nil }); INTIME; return err`,
	`EARLY; var err error; for range 3 { if err = s.repository.UpdatePage#(id); err == nil { break } }; INTIME; return err`,
}

var mutations = []string{
	`page.Title = text`,
	`page.retitle(text)`,
	`page.Tags[0] = text`,
	`page.Meta["viewer"] = text`,
	`delete(page.Meta, text)`,
	`page.Next.Title = text`,
	`for i := range page.Tags { page.Tags[i] += text }`,
	`func() { page.Title = text }()`,
	`for _, p := range []*Page#{page} { p.Title = text }`,
	`title := &page.Title; *title = text`,
	`*page = Page#{Title: text}`,
}

// However a write is spelled, it is reported if and only if its eviction is early or misses, or it changes a hit.
func TestRulesOnRandomWrites(t *testing.T) {
	const services = 300
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	type fault struct {
		function string
		rule     report.Rule
	}
	source, code, planted := "", map[fault]string{}, map[fault]bool{}
	for n := range services {
		change, show := fault{"Service" + word(n) + ".Change", report.Invalidation}, fault{"Service" + word(n) + ".Show", report.SharedMutation}
		key, early, inTime, copied := `"page#:public:" + id`, "", "{"+pick(evictions)+"}", ".clone()"
		switch random.IntN(4) {
		case 0:
			early, inTime, planted[change] = inTime, "", true
		case 1:
			key, planted[change] = `"page#/public/" + id`, true
		}
		if planted[show] = random.IntN(2) == 0; planted[show] {
			copied = ""
		}
		write := strings.ReplaceAll(strings.NewReplacer("EARLY", early, "INTIME", inTime).Replace(pick(writes)), "KEY", key)
		code[change], code[show] = write, copied+"; "+pick(mutations)
		service := strings.NewReplacer("WRITE", write, "COPY; MUTATE", code[show]).Replace(writeService)
		source += strings.ReplaceAll(service, "#", word(n))
	}

	found := map[fault]bool{}
	for _, f := range analyseSource(t, source).Findings {
		at := fault{f.Function, f.Rule}
		if found[at] = true; code[at] == "" {
			t.Errorf("unexpected in %s: %s", f.Function, f.Message)
		}
	}
	for at := range code {
		if found[at] != planted[at] {
			t.Errorf("%s: found %t, planted %t, in %s", at.rule, found[at], planted[at], code[at])
		}
	}
}

// word spells a number in letters, since the names of tables are compared by their words.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n)) + "x"
}
