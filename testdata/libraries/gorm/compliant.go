package gorm

import (
	"context"

	"gorm.io/gorm"
)

func (s *Site) EvictAfterWrite(ctx context.Context, id, title string) error {
	if err := s.db.WithContext(ctx).Model(&Article{}).Where("id = ?", id).Update("title", title).Error; err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterCallback(ctx context.Context, id, title string) error {
	err := s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Model(&Article{}).Where("id = ?", id).Update("title", title).Error; err != nil {
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterTransaction(ctx context.Context, id, title string) error {
	tx := s.db.WithContext(ctx).Begin()
	defer tx.Rollback()
	if err := tx.Save(&Article{ID: id, Title: title}).Error; err != nil {
		return err
	}
	if err := tx.Commit().Error; err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

// No entry holds the column.
func (s *Site) CountView(ctx context.Context, id string) error {
	return s.db.WithContext(ctx).Model(&Article{ID: id}).UpdateColumn("views", gorm.Expr("views + 1")).Error
}
