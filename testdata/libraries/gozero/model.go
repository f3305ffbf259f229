package gozero

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/zeromicro/go-zero/core/collection"
	"github.com/zeromicro/go-zero/core/stores/sqlc"
	"github.com/zeromicro/go-zero/core/stores/sqlx"

	"example.com/libraries/articles"
)

type Tag struct {
	ID    string `db:"id"`
	Label string `db:"label"`
}

// TagModel keeps its table in a field, as goctl's models do.
type TagModel struct {
	conn  sqlc.CachedConn
	table string
}

func NewTagModel(conn sqlc.CachedConn) *TagModel { return &TagModel{conn: conn, table: "`tags`"} }

func (m *TagModel) Find(ctx context.Context, id string) (*Tag, error) {
	var tag Tag
	err := m.conn.QueryRowCtx(ctx, &tag, "tag:public:"+id, func(ctx context.Context, conn sqlx.SqlConn, into any) error {
		return conn.QueryRowCtx(ctx, into, fmt.Sprintf("select id, label from %s where id = ?", m.table), id)
	})
	return &tag, err
}

// FindBySlug's entry holds only the id, so Relabel need not evict it.
func (m *TagModel) FindBySlug(ctx context.Context, slug string) (*Tag, error) {
	var tag Tag
	keyOf := func(id any) string { return fmt.Sprint("tag:public:", id) }
	err := m.conn.QueryRowIndexCtx(ctx, &tag, "slug:public:"+slug, keyOf, func(ctx context.Context, conn sqlx.SqlConn, _ any) (any, error) {
		err := conn.QueryRowCtx(ctx, &tag, "select id, label from tags where slug = ?", slug)
		return tag.ID, err
	}, func(ctx context.Context, conn sqlx.SqlConn, into, id any) error {
		return conn.QueryRowCtx(ctx, into, "select id, label from tags where id = ?", id)
	})
	return &tag, err
}

func (m *TagModel) Relabel(ctx context.Context, id, label string) error {
	_, err := m.conn.ExecCtx(ctx, func(ctx context.Context, conn sqlx.SqlConn) (sql.Result, error) {
		return conn.ExecCtx(ctx, fmt.Sprintf("update %s set label = ? where id = ?", m.table), label, id)
	}, "tag:public:"+id)
	return err
}

func (m *TagModel) RelabelWithoutKey(ctx context.Context, id, label string) error {
	_, err := m.conn.ExecCtx(ctx, func(ctx context.Context, conn sqlx.SqlConn) (sql.Result, error) {
		return conn.ExecCtx(ctx, "update tags set label = ? where id = ?", label, id) // want `invalidation: .*tags.label.*"tag:public:{id}"`
	})
	return err
}

func (m *TagModel) DeleteWithoutCache(ctx context.Context, id string) error {
	_, err := m.conn.ExecNoCacheCtx(ctx, "delete from tags where id = ?", id) // want `invalidation: .*tags.*"tag:public:{id}"`
	return err
}

type Titles struct {
	articles *articles.Store
	recent   *collection.Cache
}

func (t *Titles) Title(ctx context.Context, id, locale string) (any, error) {
	return t.recent.Take("title:public:"+id, func() (any, error) { return t.articles.Title(ctx, id, locale) }) // want `keydeps: .*locale`
}
