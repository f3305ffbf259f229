package ledger

import (
	"context"
	"database/sql"

	"example.com/rules/keydeps/ctxvalue/auth"
)

type Ledger struct{ DB *sql.DB }

func (l Ledger) Balance(ctx context.Context, account string) (cents int, err error) {
	row := l.DB.QueryRowContext(ctx, "SELECT cents FROM balances WHERE org = $1 AND account = $2", auth.Org(ctx), account)
	return cents, row.Scan(&cents)
}
