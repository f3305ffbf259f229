package idempotency

import (
	"net/http"
	"time"

	"example.com/rules/internal/kv"
)

type Gateway interface {
	Charge(card string, cents int) (receipt string, err error)
}

func Pay(r *http.Request, cache kv.Cache, g Gateway, card string, cents int) (string, error) {
	key := "idempotency:" + r.Header.Get("Idempotency-Key")
	if receipt, err := cache.Get(r.Context(), key); err == nil {
		return string(receipt), nil
	}
	receipt, err := g.Charge(card, cents)
	if err != nil {
		return "", err
	}
	return receipt, cache.Set(r.Context(), key, []byte(receipt), 24*time.Hour)
}
