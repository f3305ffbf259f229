package correct

import (
	"context"
	"database/sql"

	"example.com/rules/internal/shop"
	"github.com/cachevet/cachevet/cache"
)

type Scope string

type Card struct{ Name, Note string }

type Site struct {
	db    *sql.DB
	cards *cache.Cache[Scope, string, Card]
}

func New(db *sql.DB, source cache.Source[Scope, string, shop.Supplier]) (*Site, error) {
	cards, err := cache.New(cache.Options[Scope, string, shop.Supplier, Card]{
		Name:    "supplier",
		Source:  source,
		Project: func(s shop.Supplier, _ Scope) Card { return Card{Name: s.Name} },
	})
	return &Site{db, cards}, err
}

func (s *Site) Card(ctx context.Context, id, greeting string) (Card, error) {
	got, err := s.cards.Get(ctx, "public", id)
	got.Value.Note = greeting
	return got.Value, err
}

func (s *Site) Cards(ctx context.Context, scope Scope, ids []string) ([]cache.Item[string, Card], error) {
	return s.cards.GetMany(ctx, scope, ids)
}

func (s *Site) Rename(ctx context.Context, id, name string) error {
	event := cache.Event[string]{ID: id}
	const query = "UPDATE suppliers SET name = $2, version = version + 1 WHERE id = $1 RETURNING version"
	if err := s.db.QueryRowContext(ctx, query, id, name).Scan(&event.Version); err != nil {
		return err
	}
	s.cards.Apply(event)
	return s.cards.Publish(ctx, event)
}
