package alias

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"

	"example.com/rules/internal/kv"
)

type Repo struct {
	db    *sql.DB
	cache kv.Cache
}

func (r *Repo) Name(ctx context.Context, id int64) (name string, err error) {
	key := fmt.Sprintf("name:public:%d", id)
	if kv.GetJSON(ctx, r.cache, key, &name) {
		return name, nil
	}
	tx, err := r.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return "", err
	}
	defer tx.Rollback()
	if err := tx.QueryRow("SELECT name FROM brands WHERE id = $1", id).Scan(&name); err != nil {
		return "", err
	}
	return name, kv.SetJSON(ctx, r.cache, key, name)
}

func (r *Repo) forget(ctx context.Context, ids ...int64) {
	for _, id := range ids {
		_ = r.cache.Del(ctx, "name:public:"+strconv.FormatInt(id, 10))
	}
}

func (r *Repo) Merge(ctx context.Context, from, into int64) error {
	_, err := r.db.Exec("DELETE FROM brands WHERE id = $1", from)
	r.forget(ctx, from, into)
	_, logErr := r.db.Exec("INSERT INTO audit (what) VALUES ('merge')")
	return errors.Join(err, logErr)
}

// The cached name does not hold this column.
func (r *Repo) CountVisit(id int64) error {
	_, err := r.db.Exec("UPDATE brands SET visits = visits + 1 WHERE id = $1", id)
	return err
}
