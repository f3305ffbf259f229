// Package cursors keeps where each listing stopped, under a token that it hands to the client.
package cursors

import (
	"context"
	"crypto/rand"
	"errors"
)

type Position struct {
	Shelf  string
	Offset int
}

type Shelves interface {
	Page(ctx context.Context, from Position, limit int) ([]string, Position, error)
}

type PositionCache struct{ items map[string]Position }

func (c *PositionCache) Get(token string) *Position {
	if position, ok := c.items[token]; ok {
		return &position
	}
	return nil
}

func (c *PositionCache) Keep(position Position) string {
	token := rand.Text()
	c.items[token] = position
	return token
}

func List(ctx context.Context, shelves Shelves, positions *PositionCache, shelf, from string, limit int) ([]string, string, error) {
	position := Position{Shelf: shelf}
	if from != "" {
		kept := positions.Get(from)
		if kept == nil {
			return nil, "", errors.New("unknown token")
		}
		position = *kept
	}
	page, next, err := shelves.Page(ctx, position, limit)
	if err != nil {
		return nil, "", err
	}
	return page, positions.Keep(next), nil
}
