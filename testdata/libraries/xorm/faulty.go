package xorm

import (
	"context"

	"xorm.io/xorm"
)

func (s *Site) EvictBeforeWrite(ctx context.Context, id, title string) error {
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if _, err := s.db.Context(ctx).ID(id).Update(&Article{Title: title}); err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInCallback(ctx context.Context, id, title string) error {
	_, err := s.db.Transaction(func(tx *xorm.Session) (any, error) {
		if _, err := tx.Context(ctx).ID(id).Update(&Article{Title: title}); err != nil {
			return nil, err
		}
		s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
		return nil, nil
	})
	if err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInTransaction(ctx context.Context, id, title string) error {
	tx := s.db.NewSession().Context(ctx)
	defer tx.Close()
	if err := tx.Begin(); err != nil {
		return err
	}
	if _, err := tx.ID(id).Update(&Article{Title: title}); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if err := tx.Commit(); err != nil {
		return err
	}
	return nil
}
