package singleflight

import (
	"context"
	"database/sql"

	"golang.org/x/sync/singleflight"
)

type Compliant struct {
	db    *sql.DB
	calls singleflight.Group
}

func (s *Compliant) Title(ctx context.Context, id, locale string) (string, error) {
	title, err, _ := s.calls.Do("title:public:"+locale+":"+id, func() (any, error) {
		var title string
		err := s.db.QueryRowContext(ctx, "SELECT title FROM titles WHERE id = $1 AND locale = $2", id, locale).Scan(&title)
		return title, err
	})
	return title.(string), err
}
