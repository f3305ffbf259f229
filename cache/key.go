package cache

import (
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/cache/internal/keytext"
	"github.com/cachevet/cachevet/cache/internal/shape"
)

// A Key is the text that names an entry. In Scope and ID, strings are
// query-escaped and struct fields are joined by colons, so two different
// entries of a cache never spell the same key.
type Key struct {
	Name, Scope, ID string
}

// String returns the key in the form "article:public:guide-42".
func (k Key) String() string {
	return k.Name + ":" + k.Scope + ":" + k.ID
}

// A keyMaker spells the keys of one cache.
type keyMaker[S, K comparable] struct {
	name   string
	scopes keytext.Codec[S]
	ids    keytext.Codec[K]
	ownID  func(K) (K, error) // nil if a K holds no string
}

func newKeyMaker[S, K comparable](name string) (keyMaker[S, K], error) {
	scopes, scopeErr := keytext.For[S]()
	ids, idErr := keytext.For[K]()
	if err := errors.Join(scopeErr, idErr); err != nil {
		return keyMaker[S, K]{}, err
	}
	return keyMaker[S, K]{name, scopes, ids, shape.Owner[K]()}, nil
}

// own returns an id that shares no memory with the caller's.
func (m *keyMaker[S, K]) own(id K) K {
	if m.ownID != nil {
		id, _ = m.ownID(id) // An id holds no reference, so it has no cycle.
	}
	return id
}

func (m *keyMaker[S, K]) key(scope S, id K) (Key, error) {
	var zero S
	if scope == zero {
		return Key{}, ErrNoScope
	}
	scopeText, err := m.scopes.Format(scope)
	if err != nil {
		return Key{}, fmt.Errorf("%w: scope: %w", ErrInvalidKey, err)
	}
	idText, err := m.idText(id)
	if err != nil {
		return Key{}, err
	}
	return Key{m.name, scopeText, idText}, nil
}

func (m *keyMaker[S, K]) idText(id K) (string, error) {
	text, err := m.ids.Format(id)
	if err != nil {
		return "", fmt.Errorf("%w: id: %w", ErrInvalidKey, err)
	}
	return text, nil
}

// Key returns the key for a scope and id, or the error that a read of it gets.
func (c *Cache[S, K, V]) Key(scope S, id K) (Key, error) {
	return c.keys.key(c.audienceOf(scope).scope, id)
}
