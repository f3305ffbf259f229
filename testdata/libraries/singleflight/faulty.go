// Package singleflight uses singleflight, to which only the rules on keys apply.
package singleflight

import (
	"context"
	"database/sql"

	"golang.org/x/sync/singleflight"
)

type Faulty struct {
	db    *sql.DB
	calls singleflight.Group
}

func (s *Faulty) Title(ctx context.Context, id, locale string) (string, error) {
	title, err, _ := s.calls.Do("title:public:"+id, func() (any, error) { // want `keydeps: .*locale.*"title:public:{id}"`
		var title string
		err := s.db.QueryRowContext(ctx, "SELECT title FROM titles WHERE id = $1 AND locale = $2", id, locale).Scan(&title)
		return title, err
	})
	return title.(string), err
}
