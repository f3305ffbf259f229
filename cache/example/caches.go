//go:build unix

package main

import (
	"errors"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

// A User is who reads.
type User string

// everyUser gives all users one entry. Each is still authorised on every read.
func everyUser(User) User { return "any" }

// The ids.
type (
	ArticleID struct {
		Tenant string
		ID     int64
	}
	Slug struct{ Tenant, Slug string }
	// A PageID names the articles below an id.
	PageID struct {
		Tenant string
		Before int64
	}
)

// An Article is for members only, if its row says so.
type Article struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// A Card announces an article to everyone.
type Card struct {
	ID     int64  `json:"id"`
	Title  string `json:"title"`
	Author string `json:"author"`
}

const (
	selectArticles = `SELECT title, body, members_only FROM articles WHERE tenant = :tenant`
	selectCards    = `SELECT a.id, a.title, u.name AS author FROM articles a JOIN authors u ON u.id = a.author_id WHERE a.tenant = :tenant`
	mayRead        = `NOT members_only OR EXISTS (SELECT 1 FROM members WHERE tenant = :tenant AND user_id = :reader)`
)

// A service is one instance's caches.
type service struct {
	byID   *cache.Cache[User, ArticleID, Article]
	bySlug *cache.Cache[User, Slug, Article]
	cards  *cache.Cache[User, ArticleID, Card]
	pages  *cache.Cache[User, PageID, []Card]
}

func newService(db sqlsource.DB, store cache.Store, trace cache.Tracer) (*service, error) {
	byID, byIDErr := cache.New(cache.Options[User, ArticleID, Article, Article]{
		Name: "article",
		Source: sqlsource.Row[User, ArticleID, Article](db, sqlsource.Query{
			SQL:   selectArticles + ` AND id = :id`,
			Allow: mayRead,
		}),
		Project: func(a Article, _ User) Article { return a },
		Share:   everyUser, Store: store, Trace: trace,
	})
	bySlug, bySlugErr := cache.New(cache.Options[User, Slug, Article, Article]{
		Name: "slug",
		Source: sqlsource.Row[User, Slug, Article](db, sqlsource.Query{
			SQL:   selectArticles + ` AND slug = :slug`,
			Allow: mayRead,
		}),
		Project: func(a Article, _ User) Article { return a },
		Share:   everyUser, Store: store, Trace: trace,
		StoreTimeout: 2 * time.Second, // So the story is the same on a busy machine.
	})
	cards, cardsErr := cache.New(cache.Options[User, ArticleID, Card, Card]{
		Name:    "card",
		Source:  sqlsource.Row[User, ArticleID, Card](db, sqlsource.Query{SQL: selectCards + ` AND a.id = :id`}),
		Project: func(c Card, _ User) Card { return c },
		Share:   everyUser, Store: store, Trace: trace,
	})
	pages, pagesErr := cache.New(cache.Options[User, PageID, []Card, []Card]{
		Name: "page",
		Source: sqlsource.List[User, PageID, Card](db, sqlsource.Query{
			SQL:     selectCards + ` AND a.id < :before`,
			OrderBy: `id DESC`,
			Limit:   `2`,
		}),
		Project: func(page []Card, _ User) []Card { return page },
		Share:   everyUser, Store: store, Trace: trace,
	})
	return &service{byID, bySlug, cards, pages}, errors.Join(byIDErr, bySlugErr, cardsErr, pagesErr)
}

func (s *service) close() {
	s.byID.Close()
	s.bySlug.Close()
	s.cards.Close()
	s.pages.Close()
}
