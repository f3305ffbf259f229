package locks

import (
	"context"
	"crypto/rand"
	"database/sql"
	"sync"
	"time"

	"example.com/rules/internal/kv"
)

func Settle(ctx context.Context, cache kv.Cache, db *sql.DB, invoice string) error {
	lock := "settling:" + invoice
	if won, err := cache.SetNX(ctx, lock, []byte(rand.Text()), time.Minute); err != nil || !won {
		return err
	}
	defer cache.Del(ctx, lock)
	_, err := db.ExecContext(ctx, "UPDATE invoices SET paid = true WHERE id = ?", invoice)
	return err
}

var mutexCache sync.Map

func Exclusively(invoice string, work func()) {
	mu, _ := mutexCache.LoadOrStore("invoice:"+invoice, new(sync.Mutex))
	mu.(*sync.Mutex).Lock()
	defer mu.(*sync.Mutex).Unlock()
	work()
}
