package gorm

import (
	"context"

	"gorm.io/gorm"
)

func (s *Site) EvictBeforeWrite(ctx context.Context, id, title string) error {
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if err := s.db.WithContext(ctx).Model(&Article{}).Where("id = ?", id).Update("title", title).Error; err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInCallback(ctx context.Context, id, title string) error {
	err := s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Model(&Article{}).Where("id = ?", id).Update("title", title).Error; err != nil {
			return err
		}
		s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
		return nil
	})
	if err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInTransaction(ctx context.Context, id, title string) error {
	tx := s.db.WithContext(ctx).Begin()
	defer tx.Rollback()
	if err := tx.Save(&Article{ID: id, Title: title}).Error; err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if err := tx.Commit().Error; err != nil {
		return err
	}
	return nil
}

func (s *Site) RetitleAndForget(ctx context.Context, id, title string) error {
	return s.db.WithContext(ctx).Model(&Article{}).Where("id = ?", id).Updates(map[string]any{"title": title}).Error // want `invalidation: .*articles.title.*"article:public:{id}"`
}

func (s *Site) DeleteAndForget(ctx context.Context, id string) error {
	return s.db.WithContext(ctx).Delete(&Article{}, "id = ?", id).Error // want `invalidation: .*articles.*"article:public:{id}"`
}

func (s *Site) ExecAndForget(ctx context.Context, id, title string) error {
	return s.db.WithContext(ctx).Exec("UPDATE articles SET title = ? WHERE id = ?", title, id).Error // want `invalidation: .*articles.title.*"article:public:{id}"`
}
