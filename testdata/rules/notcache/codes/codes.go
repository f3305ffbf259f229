package codes

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"example.com/rules/internal/kv"
)

type Verifier struct {
	db    *sql.DB
	cache kv.Cache
}

func (v *Verifier) Issue(ctx context.Context, phone string) (string, error) {
	code := rand.Text()[:6]
	return code, v.cache.Set(ctx, "otp:"+phone, []byte(code), 5*time.Minute)
}

// The code is consumed before the write, so that it cannot be used twice.
func (v *Verifier) Confirm(ctx context.Context, phone, code string) error {
	want, err := v.cache.Get(ctx, "otp:"+phone)
	if err != nil || string(want) != code {
		return errors.New("wrong or expired code")
	}
	if err := v.cache.Del(ctx, "otp:"+phone); err != nil {
		return err
	}
	_, err = v.db.ExecContext(ctx, "UPDATE phones SET confirmed = true WHERE number = ?", phone)
	return err
}
