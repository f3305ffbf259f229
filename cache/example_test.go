package cache_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/cachevet/cachevet/cache"
)

type Scope string

const Public Scope = "public"

type Article struct {
	Title      string
	Version    uint64
	Private    bool
	EditorNote string `cachevet:"forbidden"`
}

type Card struct{ Title string }

// table stands in for a database.
type table map[string]Article

func (t table) Check(ctx context.Context, ids []string) (states []cache.State[Scope, string], err error) {
	records, err := t.Load(ctx, ids)
	for _, record := range records {
		states = append(states, record.State)
	}
	return states, err
}

func (t table) Load(_ context.Context, ids []string) (records []cache.Record[Scope, string, Article], err error) {
	for _, id := range ids {
		if a, ok := t[id]; ok {
			visibleTo := func(scope Scope) bool { return !a.Private || scope != Public }
			state := cache.State[Scope, string]{ID: id, Version: a.Version, VisibleTo: visibleTo}
			records = append(records, cache.Record[Scope, string, Article]{State: state, Data: a})
		}
	}
	return records, nil
}

func ExampleNew() {
	ctx, db := context.Background(), table{"guide-42": {Title: "Getting started", Version: 1}}

	articles, err := cache.New(cache.Options[Scope, string, Article, Card]{
		Name:    "article",
		Source:  db, // Check: versions and visibility. Load: whole records.
		Project: func(a Article, _ Scope) Card { return Card{Title: a.Title} },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer articles.Close()

	// Every read is checked with the source; concurrent reads share one query.
	got, err := articles.Get(ctx, Public, "guide-42")
	switch {
	case errors.Is(err, cache.ErrNotFound), errors.Is(err, cache.ErrRefused):
		fmt.Println("no such article")
	case err != nil:
		fmt.Println("the source failed:", err)
	default:
		fmt.Println(got.Value.Title, got.Version, got.Outcome)
	}
	// Output: Getting started 1 miss
}

// The cache follows its source although every event is late.
func Example() {
	ctx, db := context.Background(), table{}
	articles, err := cache.New(cache.Options[Scope, string, Article, Card]{
		Name:    "article",
		Source:  db,
		Project: func(a Article, _ Scope) Card { return Card{Title: a.Title} },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer articles.Close()

	const id = "guide-42"
	key, _ := articles.Key(Public, id)
	db[id] = Article{Title: "First", Version: 1}
	first, _ := articles.Get(ctx, Public, id)
	fmt.Println(key, "holds version", first.Version)

	// The source moves on, and its event is held back.
	db[id] = Article{Title: "Second", Version: 2}
	second, _ := articles.Get(ctx, Public, id)
	fmt.Println("staleReadRebuiltVersionTwo:", second.Outcome == cache.Rebuilt && second.Version == 2 && second.Value.Title == "Second")

	articles.Apply(cache.Event[string]{ID: id, Version: 2})
	version, _ := articles.CachedVersion(Public, id)
	fmt.Println("delayedEventDidNotEvictCurrentVersion:", version == 2)

	db[id] = Article{Title: "Third", Version: 3, Private: true}
	_, err = articles.Get(ctx, Public, id)
	_, stillCached := articles.CachedVersion(Public, id)
	fmt.Println("privateSourceIsNotVisibleBeforeEvent:", errors.Is(err, cache.ErrRefused) && !stillCached)

	// Output:
	// article:public:guide-42 holds version 1
	// staleReadRebuiltVersionTwo: true
	// delayedEventDidNotEvictCurrentVersion: true
	// privateSourceIsNotVisibleBeforeEvent: true
}
