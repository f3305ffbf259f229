package logins

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"

	"example.com/rules/internal/kv"
)

type Session struct{ Email, CSRFToken string }

type Logins struct{ cache kv.Cache }

func (l *Logins) Start(ctx context.Context, email string) (string, error) {
	id := rand.Text()
	return id, kv.SetJSON(ctx, l.cache, "sid:"+id, Session{email, rand.Text()})
}

func (l *Logins) Current(r *http.Request) (s Session, err error) {
	cookie, err := r.Cookie("sid")
	if err != nil || !kv.GetJSON(r.Context(), l.cache, "sid:"+cookie.Value, &s) {
		return s, errors.New("not signed in")
	}
	return s, nil
}

func (l *Logins) End(ctx context.Context, id string) error { return l.cache.Del(ctx, "sid:"+id) }
