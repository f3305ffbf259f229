package credentials

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"time"

	"example.com/rules/internal/kv"
)

type Account struct{ ID, Email, PasswordHash string }

type Profile struct{ Email, Hint string }

type Page struct {
	Items         []string
	NextPageToken string
}

var accountCache, profileCache sync.Map

func Remember(ctx context.Context, c kv.Cache, a Account, p Page, shelf string) {
	accountCache.Store("user:"+a.ID, a)
	accountCache.Store("public:"+a.ID, a)                              // want `projection: .*PasswordHash`
	profileCache.Store("user:"+a.ID, Profile{a.Email, a.PasswordHash}) // want `projection: .*PasswordHash`
	_ = kv.SetJSON(ctx, c, "user:"+a.ID, a)                            // want `projection: .*PasswordHash`
	_ = kv.SetJSON(ctx, c, "page:public:"+shelf, p)
}

type Issuer interface {
	Subject(token string) string
	AccessToken(tenant string) string
}

func Introspect(ctx context.Context, c kv.Cache, issuer Issuer, token string) {
	subject := []byte(issuer.Subject(token))
	_ = c.Set(ctx, "subject:user:"+token, subject, time.Minute) // want `projection: .*token`
	sum := sha256.Sum256([]byte(token))
	_ = c.Set(ctx, "owner:user:"+hex.EncodeToString(sum[:]), subject, time.Minute)
}

func Renew(ctx context.Context, c kv.Cache, issuer Issuer, tenant string) error {
	token := issuer.AccessToken(tenant)
	return c.Set(ctx, "access-token:"+tenant, []byte(token), time.Minute)
}
