package prepared

import (
	"context"
	"database/sql"

	"example.com/rules/internal/mem"
)

type Queries struct{ db *sql.DB }

const renameShelf = `-- name: RenameShelf :exec
UPDATE shelves SET name = $2 WHERE id = $1`

func (q *Queries) RenameShelf(ctx context.Context, id, name string) error {
	stmt, err := q.db.PrepareContext(ctx, renameShelf)
	if err != nil {
		return err
	}
	defer stmt.Close()
	_, err = stmt.ExecContext(ctx, id, name)
	return err
}

var shelfCache mem.Cache[string, string]

func Name(q *Queries, id string) (string, error) {
	return shelfCache.GetOrLoad(id, func() (name string, err error) {
		return name, q.db.QueryRow("SELECT name FROM shelves WHERE id = $1", id).Scan(&name)
	})
}

func Rename(ctx context.Context, q *Queries, id, name string) error {
	shelfCache.Delete(id) // want `invalidation: .*before`
	return q.RenameShelf(ctx, id, name)
}
