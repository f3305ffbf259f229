//go:build unix

package integration

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/history"
)

// A site is the model of one tenant. Titles and names are few, so states come back.
type site struct {
	articles [3]struct {
		title       string // "" if there is none
		membersOnly bool
	}
	author  string
	members [2]bool
}

// An answer is a read's outcome and value, as text.
type answer = string

const (
	notFound answer = "not found"
	refused  answer = "refused"
)

func (s site) row(id int) answer {
	switch a := s.articles[id]; {
	case a.title == "":
		return notFound
	case a.membersOnly:
		return refused
	default:
		return fmt.Sprint(title{a.title})
	}
}

func (s site) join(user, id int) answer {
	switch a := s.articles[id]; {
	case a.title == "":
		return notFound
	case a.membersOnly && !s.members[user]:
		return refused
	default:
		return fmt.Sprint(card{int64(id), a.title, s.author})
	}
}

func (s site) list(user int) answer {
	if !s.members[user] {
		return refused
	}
	var page []card
	for id, a := range slices.Backward(s.articles[:]) {
		if a.title != "" && len(page) < 2 {
			page = append(page, card{int64(id), a.title, s.author})
		}
	}
	return fmt.Sprint(page)
}

// write changes the tenant in one statement, and returns the same change of the model.
func write(ctx context.Context, db database, tenant string, random *rand.Rand) (history.Step[site], error) {
	id, user, text, flag := random.IntN(3), random.IntN(2), strconv.Itoa(random.IntN(3)), random.IntN(3) == 0
	change := func(apply func(*site), statement string, args ...any) (history.Step[site], error) {
		return func(s site) (site, bool) { apply(&s); return s, true }, db.exec(ctx, statement, append(args, tenant)...)
	}
	switch random.IntN(8) {
	case 0:
		return change(func(s *site) { s.articles[id].title, s.articles[id].membersOnly = "", false }, `DELETE FROM articles WHERE id = ? AND tenant = ?`, id)
	case 1:
		return change(func(s *site) { s.author = text }, `UPDATE authors SET name = ? WHERE tenant = ?`, text)
	case 2:
		return change(func(s *site) { s.members[user] = false }, `DELETE FROM members WHERE member = ? AND tenant = ?`, strconv.Itoa(user))
	case 3, 4:
		return change(func(s *site) { s.members[user] = true }, `INSERT INTO members (member, tenant) VALUES (?, ?) ON CONFLICT DO NOTHING`, strconv.Itoa(user))
	default:
		return change(func(s *site) { s.articles[id].title, s.articles[id].membersOnly = text, flag },
			`INSERT INTO articles (id, title, members_only, tenant) VALUES (?, ?, ?, ?)
			ON CONFLICT (tenant, id) DO UPDATE SET title = EXCLUDED.title, members_only = EXCLUDED.members_only`, id, text, flag)
	}
}

// An instance is one copy of a service.
type instance struct {
	rows  *cache.Cache[string, articleID, title]
	joins *cache.Cache[string, articleID, card]
	lists *cache.Cache[string, pageID, []card]
}

func answerOf[V any](result cache.Result[V], err error) (answer, error) {
	switch result.Outcome {
	case cache.NotFound, cache.Refused:
		return result.Outcome.String(), nil
	default:
		return fmt.Sprint(result.Value), err
	}
}

// read returns a step that holds only in the states that explain its answer.
func (in instance) read(ctx context.Context, tenant string, random *rand.Rand) (_ history.Step[site], err error) {
	var (
		got  answer
		want func(site) answer
	)
	switch id, user := random.IntN(3), random.IntN(2); random.IntN(3) {
	case 0:
		got, err = answerOf(in.rows.Get(ctx, strconv.Itoa(user), articleID{tenant, int64(id)}))
		want = func(s site) answer { return s.row(id) }
	case 1:
		got, err = answerOf(in.joins.Get(ctx, strconv.Itoa(user), articleID{tenant, int64(id)}))
		want = func(s site) answer { return s.join(user, id) }
	default:
		got, err = answerOf(in.lists.Get(ctx, strconv.Itoa(user), pageID{tenant, 2, 0}))
		want = func(s site) answer { return s.list(user) }
	}
	return func(s site) (site, bool) { return s, want(s) == got }, err
}

// linearizable runs two writers and four readers on each of three tenants, with
// no events, and reports whether some order of all that explains every read.
func linearizable(t *testing.T, db database, fleet ...instance) bool {
	t.Helper()
	var (
		logs [3]history.Log[site]
		all  sync.WaitGroup
	)
	for n := range logs {
		tenant, log := strconv.Itoa(n), &logs[n]
		must(t, db.exec(t.Context(), `INSERT INTO authors VALUES (?, 0, '')`, tenant))
		var readers sync.WaitGroup
		reading, stop := context.WithCancel(t.Context())
		for worker := range uint64(6) {
			random := rand.New(rand.NewPCG(uint64(n), worker))
			record := func(op func() (history.Step[site], error)) {
				if err := log.Record(op); err != nil {
					t.Error(err)
				}
			}
			if worker < 2 {
				all.Go(func() {
					for ; reading.Err() == nil; time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond) {
						record(func() (history.Step[site], error) { return write(t.Context(), db, tenant, random) })
					}
				})
				continue
			}
			readers.Go(func() {
				for range 400 {
					record(func() (history.Step[site], error) {
						return fleet[random.IntN(len(fleet))].read(t.Context(), tenant, random)
					})
				}
			})
		}
		all.Go(func() { readers.Wait(); stop() })
	}
	all.Wait()
	return logs[0].Linearizable() && logs[1].Linearizable() && logs[2].Linearizable()
}

func TestHistoriesOnPostgres(t *testing.T) {
	t.Parallel()
	server := startPostgres(t)
	start := func(t *testing.T, db database, store cache.Store) instance {
		t.Helper()
		return instance{open(t, "row", rowSource(db), store), open(t, "join", joinSource(db), store), open(t, "list", listSource(db), store)}
	}
	for name, store := range map[string]cache.Store{"without Redis": nil, "with Redis": startRedis(t)} {
		t.Run(name, func(t *testing.T) {
			db := server.open(t, "pgxpool")
			db.run(t, schema)
			first := start(t, db, store)
			if !linearizable(t, db, first, start(t, db, store)) {
				t.Error("no order of the writes explains the reads")
			}
			// The history proves little unless it took every path.
			for _, s := range []cache.Stats{first.rows.Stats(), first.joins.Stats(), first.lists.Stats()} {
				if t.Logf("%+v", s); min(s.Hits, s.Rebuilt, s.Refused) == 0 || store != nil && s.SharedHits == 0 {
					t.Error("a path was not taken")
				}
			}
		})
	}
	t.Run("the checker finds stale reads", func(t *testing.T) {
		db := server.open(t, "pgxpool")
		db.run(t, schema)
		in := start(t, db, nil)
		var err error
		in.lists, err = cache.New(cache.Options[string, pageID, []card, []card]{
			Name: "list", Source: listSource(db), StaleWindow: time.Hour, Project: func(page []card, _ string) []card { return page },
		})
		must(t, err)
		defer in.lists.Close()
		if linearizable(t, db, in) {
			t.Error("a window of an hour went unnoticed")
		}
	})
}
