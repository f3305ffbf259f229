//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

const (
	pageSize = 20
	// Each topic has one page, and together they hold every article.
	topicCount = keyCount / pageSize

	pageSchema = `
CREATE TABLE authors (id integer PRIMARY KEY, name text NOT NULL);
INSERT INTO authors SELECT n, 'Author ' || n FROM generate_series(0, 999) n;
CREATE TABLE posts (id integer PRIMARY KEY, topic integer NOT NULL, author_id integer NOT NULL, title text NOT NULL, summary text NOT NULL);
INSERT INTO posts SELECT n, n / 20, n::bigint * 7919 % 1000, 'The guide ' || n, '` + summary + `' FROM generate_series(0, 99999) n;
CREATE INDEX ON posts (topic, id)`
	pageQuery = `SELECT p.id, p.title, p.summary, a.name AS author FROM posts p JOIN authors a ON a.id = p.author_id WHERE p.topic = :id`
)

type post struct {
	ID      int    `json:"id"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Author  string `json:"author"`
}

func pageKey(topic int) string { return "page:public:" + strconv.Itoa(topic) }

// pages makes a contender of a way to read a topic's page.
func pages(name string, read func(topic int) ([]post, error)) contender {
	return contender{name, func(key int) (row, error) {
		page, err := read(key % topicCount)
		if err == nil && len(page) != pageSize {
			err = fmt.Errorf("the page has %d rows", len(page))
		}
		return row{}, err
	}}
}

// BenchmarkPage reads pages of 20 posts, each joined with its author.
func BenchmarkPage(b *testing.B) {
	f, ctx := startFleet(b), b.Context()
	for _, statement := range []string{pageSchema, `VACUUM ANALYZE`} {
		_, err := f.source.Pool.Exec(ctx, statement)
		must(b, err)
	}
	query := strings.Replace(pageQuery, ":id", "$1", 1) + ` ORDER BY p.id DESC LIMIT 20`
	uncached := func(topic int) ([]post, error) {
		rows, _ := f.source.Pool.Query(ctx, query, topic) // The rows hold the error too.
		return pgx.AppendRows(make([]post, 0, pageSize), rows, func(row pgx.CollectableRow) (p post, err error) {
			err = row.Scan(&p.ID, &p.Title, &p.Summary, &p.Author)
			return p, err
		})
	}
	topics := make([]int, topicCount)
	for topic := range topics {
		topics[topic] = topic
		page, err := uncached(topic)
		must(b, err)
		data, err := json.Marshal(page)
		must(b, err)
		must(b, f.redis.Set(ctx, pageKey(topic), data, time.Hour).Err())
	}
	fromRedis := func(client redis.Cmdable) func(int) ([]post, error) {
		return func(topic int) (page []post, err error) {
			data, err := client.Get(ctx, pageKey(topic)).Bytes()
			if err == nil {
				err = json.Unmarshal(data, &page)
			}
			return page, err
		}
	}
	pipeliner, err := f.redis.AutoPipeline()
	must(b, err)
	c := warmCache(b, cache.Options[scope, int, []post, []post]{
		Name: "page", Project: func(page []post, _ scope) []post { return page },
		Source: sqlsource.List[scope, int, post](sqlsource.Pgx(f.source.Pool), sqlsource.Query{SQL: pageQuery, OrderBy: `id DESC`, Limit: `20`}),
	}, pgsource.Public, topics)
	for _, goroutines := range []int{1, 64, 256} {
		race(b, goroutines,
			pages("ready", func(topic int) ([]post, error) {
				result, err := c.Get(ctx, pgsource.Public, topic)
				return result.Value, err
			}),
			pages("go-redis", fromRedis(f.redis)),
			pages("autopipeline", fromRedis(pipeliner)),
			pages("no-cache", uncached))
	}
}
