package xorm

import (
	"context"

	"xorm.io/xorm"
)

func (s *Site) EvictAfterWrite(ctx context.Context, id, title string) error {
	if _, err := s.db.Context(ctx).ID(id).Update(&Article{Title: title}); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterCallback(ctx context.Context, id, title string) error {
	_, err := s.db.Transaction(func(tx *xorm.Session) (any, error) {
		if _, err := tx.Context(ctx).ID(id).Update(&Article{Title: title}); err != nil {
			return nil, err
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterTransaction(ctx context.Context, id, title string) error {
	tx := s.db.NewSession().Context(ctx)
	defer tx.Close()
	if err := tx.Begin(); err != nil {
		return err
	}
	if _, err := tx.ID(id).Update(&Article{Title: title}); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

type Visit struct{ Title string }

// The second statement does not take the first one's table.
func (s *Site) RecordVisit(ctx context.Context, id string) error {
	session := s.db.NewSession().Context(ctx)
	defer session.Close()
	if _, err := session.Table("articles").ID(id).Exist(); err != nil {
		return err
	}
	_, err := session.Delete(&Visit{Title: id})
	return err
}
