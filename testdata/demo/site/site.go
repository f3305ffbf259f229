// Package site serves article cards to the public. It has three cache faults; fixedsite mends them.
package site

import (
	"context"

	"example.com/demo/articles"
	"example.com/demo/ttlcache"
)

// Card is what a list of articles shows.
type Card struct {
	ID      string
	Title   string
	Teaser  string
	Version int64
}

// Site answers readers who are not logged in.
type Site struct {
	Articles *articles.Store
	cards    ttlcache.Cache[Card]
}

// Card returns the card of an article.
func (s *Site) Card(ctx context.Context, id string) (Card, error) {
	key := "article:" + id
	if card, ok := s.cards.Get(key); ok {
		return card, nil
	}
	article, err := s.Articles.Find(ctx, id)
	if err != nil {
		return Card{}, err
	}
	card := Card{ID: article.ID, Title: article.Title, Teaser: article.EditorNote, Version: article.Version}
	s.cards.Set(key, card)
	return card, nil
}
