package ctxvalue

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/keydeps/ctxvalue/auth"
	"example.com/rules/keydeps/ctxvalue/ledger"
)

var leaky, sound mem.Cache[string, int]

func Leaky(ctx context.Context, l ledger.Ledger, account string) (int, error) {
	return leaky.GetOrLoad("balance:admin:"+account, func() (int, error) { return l.Balance(ctx, account) }) // want `keydeps: .*(?i:org)`
}

func Sound(ctx context.Context, l ledger.Ledger, account string) (int, error) {
	return sound.GetOrLoad("balance:org:"+auth.Org(ctx)+":"+account, func() (int, error) { return l.Balance(ctx, account) })
}
