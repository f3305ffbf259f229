package sqltext

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// accesses spells each as "verb table", and an update's columns after it.
func accesses(s Statement) string {
	var all []string
	for _, a := range s.Accesses {
		text := strings.TrimSpace([]string{"read", "insert", "update", "delete", "define"}[a.Verb] + " " + a.Table)
		if a.Verb == Update && a.Columns != nil {
			text += "(" + strings.Join(a.Columns, " ") + ")"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

var statements = []struct{ sql, want string }{
	// Verbs.
	{"SELECT id FROM posts", "read posts"},
	{"SELECT 1", ""},
	{"insert into posts (id, title) values (?, ?)", "insert posts"},
	{"INSERT INTO posts(id) VALUES (1)", "insert posts"},
	{"INSERT OR IGNORE INTO posts (id) VALUES (1)", "insert posts"},
	{"INSERT INTO archive SELECT * FROM posts", "insert archive; read posts"},
	{"UPDATE posts SET title = $1, views = views + 1 WHERE id = $2", "update posts(title views)"},
	{"UPDATE posts SET title=?,views=views+1 WHERE id=?", "update posts(title views)"},
	{"UPDATE posts p SET p.title = coalesce(?, title)", "update posts(title)"},
	{"UPDATE posts SET title = :title, body = @body WHERE id = :id", "update posts(title body)"},
	{"UPDATE posts SET rank = CASE WHEN views = 0 THEN 1 ELSE 2 END", "update posts(rank)"},
	{"UPDATE posts SET (title, body) = (?, ?)", "update posts"},
	{"UPDATE OR REPLACE posts SET title = ?", "update posts(title)"},
	{"UPDATE ONLY posts SET title = ?", "update posts(title)"},
	{"DELETE FROM posts WHERE id = ?", "delete posts"},
	{"DELETE p FROM posts p JOIN users u ON u.id = p.author", "delete posts; read users"},
	{"DELETE u FROM posts p JOIN users u ON u.id = p.author", "read posts; delete users"},
	{"TRUNCATE TABLE posts", "delete posts"},
	{"TRUNCATE posts, tags", "delete posts; delete tags"},
	{"SELECT truncate(price, 2) FROM posts", "read posts"},
	{"CREATE TABLE IF NOT EXISTS posts (id int, author int REFERENCES users ON UPDATE CASCADE)", "define"},
	{"CREATE UNIQUE INDEX by_title ON posts (title)", "define"},
	{"ALTER TABLE posts ADD views int", "define"},
	{"DELETE FROM tags; UPDATE posts SET tagged = false; SELECT 1 FROM users", "delete tags; update posts(tagged); read users"},

	// Joins and subqueries.
	{"SELECT * FROM posts p LEFT JOIN users AS u ON u.id = p.author", "read posts; read users"},
	{"SELECT * FROM posts p, users u, tags WHERE u.id = p.author", "read posts; read users; read tags"},
	{"SELECT * FROM posts JOIN users USING (id)", "read posts; read users"},
	{"SELECT * FROM posts a JOIN posts b ON a.parent = b.id", "read posts"},
	{"SELECT * FROM (SELECT id FROM posts) AS p WHERE id IN (SELECT post FROM tags)", "read posts; read tags"},
	{"SELECT id FROM posts UNION SELECT id FROM pages", "read posts; read pages"},
	{"SELECT * FROM unnest($1)", ""},
	{"UPDATE posts SET name = u.name FROM users u WHERE u.id = author", "update posts(name); read users"},
	{"DELETE FROM posts USING users WHERE users.id = author", "delete posts; read users"},
	{"JOIN users ON users.id = ?", "read users"},

	// Words that only look like clauses.
	{"SELECT extract(year FROM created) FROM posts WHERE a IS DISTINCT FROM b", "read posts"},
	{"SELECT id FROM posts FOR UPDATE", "read posts"},
	{"SELECT id FROM posts FOR NO KEY UPDATE", "read posts"},
	{"SELECT 'DELETE FROM users' FROM posts -- JOIN tags", "read posts"},
	{"/* UPDATE users SET a = 1 */ SELECT id FROM posts", "read posts"},

	// Upserts.
	{"INSERT INTO posts VALUES (?) ON CONFLICT (id) DO UPDATE SET title = excluded.title", "insert posts; update posts(title)"},
	{"INSERT INTO posts VALUES (?) ON CONFLICT DO NOTHING", "insert posts"},
	{"INSERT INTO posts VALUES (?) ON DUPLICATE KEY UPDATE title = VALUES(title), views = 0", "insert posts; update posts(title views)"},
	{"REPLACE INTO posts VALUES (?)", "insert posts; update posts"},
	{"INSERT OR REPLACE INTO posts VALUES (?)", "insert posts; update posts"},
	{"MERGE INTO posts USING drafts ON posts.id = drafts.id WHEN MATCHED THEN UPDATE SET title = drafts.title", "insert posts; update posts; read drafts"},

	// Common tables.
	{"WITH recent AS (SELECT * FROM posts) SELECT * FROM recent", "read posts"},
	{"WITH a AS (SELECT 1 FROM posts), b AS MATERIALIZED (SELECT 1 FROM a) SELECT * FROM b JOIN users ON true", "read posts; read users"},
	{"WITH a AS (SELECT 1 FROM posts), b (id) AS (SELECT 1 FROM a) SELECT * FROM b", "read posts"},
	{"WITH RECURSIVE tree(id) AS (SELECT id FROM posts UNION SELECT id FROM tree) SELECT * FROM tree", "read posts"},
	{"WITH gone AS (DELETE FROM posts RETURNING id) INSERT INTO archive SELECT id FROM gone", "delete posts; insert archive"},
	{"WITH moved AS (UPDATE posts SET author = $1 RETURNING id) SELECT id FROM moved", "update posts(author)"},

	// Quoting.
	{`SELECT * FROM "Posts"`, "read posts"},
	{`SELECT * FROM "public"."posts" JOIN auth.users ON true`, "read posts; read users"},
	{`SELECT * FROM public."posts"`, "read posts"},
	{"UPDATE `blog`.`posts` SET `title` = ?, `from` = ?", "update posts(title from)"},
	{`SELECT * FROM "order" "left"`, "read order"},
	{"UPDATE [dbo].[posts] SET [title] = @p1", "update posts(title)"},

	// Pieces that are not known.
	{"SELECT * FROM " + Hole, "read"},
	{"DELETE FROM posts_" + Hole, "delete"},
	{"SELECT * FROM " + Hole + ".posts", "read posts"},
	{"UPDATE posts SET title = " + Hole, "update posts(title)"},
	{"UPDATE posts SET title = ?, " + Hole + " WHERE id = ?", "update posts"},
	{"update post " + Hole, ""}, // with no SET, it may be a message
}

func TestTables(t *testing.T) {
	for _, c := range statements {
		if got := accesses(Parse(c.sql)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

func TestColumnsOfARead(t *testing.T) {
	// Keywords are among the names too, which does no harm; so only these are compared.
	spell := func(names []string) string {
		if names == nil {
			return "*"
		}
		return strings.Join(slices.DeleteFunc(strings.Fields("id title author name"), func(c string) bool { return !slices.Contains(names, c) }), " ")
	}
	for _, c := range []struct {
		sql, columns, compared string
		aggregates             bool
	}{
		{"SELECT title FROM posts WHERE id = ?", "id title", "id", false},
		{"SELECT id FROM posts ORDER BY title", "id title", "title", false},
		{"SELECT * FROM posts WHERE id = ?", "*", "id", false},
		{"SELECT DISTINCT * FROM posts", "*", "", false},
		{"SELECT id * 2 FROM posts", "id", "", false},
		{"SELECT count(*) FROM posts WHERE author = ?", "author", "author", true},
		{"SELECT p.title, u.name FROM posts p JOIN users u ON u.id = p.author", "title author", "author", false},
		{"SELECT p.*, u.name FROM posts p JOIN users u ON u.id = p.author", "*", "author", false},
		{"SELECT p.title, u.* FROM posts p JOIN users u ON u.id = p.author", "title author", "author", false},
		{`SELECT "p"."title" FROM "posts" "p" WHERE "p"."id" = $1`, "id title", "id", false},
		{"SELECT " + Hole + " FROM posts WHERE id = ?", "*", "id", false},
		{"SELECT title FROM posts WHERE id IN (" + Hole + ")", "id title", "id", false},
	} {
		a := Parse(c.sql).Accesses[0]
		if spell(a.Columns) != c.columns || spell(a.Compared) != c.compared || a.Aggregates != c.aggregates {
			t.Errorf("%s: got %+v", c.sql, a)
		}
	}
}

func TestComparisons(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT 1 FROM posts WHERE id = ? AND author = ?":          "id=0 author=1",
		"SELECT 1 FROM posts WHERE id=? AND author=?":              "id=0 author=1",
		"SELECT 1 FROM posts WHERE id = $2 AND author = $1":        "id=1 author=0",
		"SELECT 1 FROM posts WHERE id = ?2 AND author = ?1":        "id=1 author=0",
		"SELECT 1 FROM posts WHERE id = $1::uuid":                  "id=0",
		"SELECT 1 FROM posts WHERE views > ? AND id IN (?)":        "id=1",
		"SELECT 1 FROM posts WHERE id = ANY($1)":                   "id=0",
		"SELECT 1 FROM posts WHERE title = '?' AND id = ?":         "id=0",
		"SELECT 1 FROM posts WHERE id != ? AND id NOT IN (?)":      "",
		"SELECT 1 FROM posts p JOIN users u ON u.id = ?":           "users.id=0",
		"UPDATE posts SET title = $2 WHERE id = $1":                "title:=1 id=0",
		"UPDATE posts SET title=?,body=? WHERE `posts`.`id` = (?)": "title:=0 body:=1 posts.id=2",
		"author = ?": "author=0",
	} {
		var got []string
		for _, c := range Parse(sql).Comparisons {
			sign := "="
			if c.Sets {
				sign = ":="
			}
			got = append(got, strings.TrimPrefix(fmt.Sprint(c.Table, ".", c.Column, sign, c.Argument), "."))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestOutputs(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id, p.title, body AS text FROM posts p":           "id,title,text",
		"SELECT coalesce(title, ''), 1, id FROM posts":            "title,,id",
		"SELECT id::text, title FROM posts":                       "id,title",
		"WITH a AS (SELECT body FROM posts) SELECT id FROM a":     "id",
		"INSERT INTO posts (title) VALUES (?) RETURNING id, slug": "id,slug",
		"DELETE FROM posts":                                       "",
	} {
		if got := strings.Join(Parse(sql).Outputs, ","); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func TestStarts(t *testing.T) {
	for text, want := range map[string]bool{
		"SELECT 1": true, "\n\t(select id": true, "truncate posts": true, "-- name: Find\nSELECT id FROM posts": true,
		"": false, "select": false, "selected posts": false, "post:1": false, "-- nothing": false,
	} {
		if Starts(text) != want {
			t.Errorf("Starts(%q) is %t", text, !want)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string][]string{"id, `p`.`title`": {"id", "title"}, "": {}, "*": nil, "p.*": nil, Hole: nil} {
		if got := Names(text); !slices.Equal(got, want) || (got == nil) != (want == nil) {
			t.Errorf("Names(%q) = %#v, want %#v", text, got, want)
		}
	}
}

func TestSpellings(t *testing.T) {
	for name, want := range map[string]string{"UserStory": "user_story", "UserID": "user_id", "HTMLBody": "html_body", "TagIDs": "tag_ids", "id": "id"} {
		if got := Snake(name); got != want || ColumnID("t."+got) != ColumnID(name) {
			t.Errorf("Snake(%q) = %q, want %q", name, got, want)
		}
	}
	for table, typeName := range map[string]string{"user_stories": "UserStory", "blog.posts": "Post", "statuses": "Status", "boxes": "Box"} {
		if TableID(table) != TableID(typeName) || TableID(table) == TableID("users") {
			t.Errorf("%s is %s, and %s is %s", table, TableID(table), typeName, TableID(typeName))
		}
	}
}

// Any string constant of a program may come here, cut anywhere.
func TestMangledStatementsNeverPanic(t *testing.T) {
	pieces := []string{"'", `"`, "`", "(", ")", "[", "]", ".", "$", "$0", "$$", "?", "?0", "--", "/*", "\x00", "\xff", "é", "::", ";"}
	for _, c := range statements {
		pieces = append(pieces, strings.Fields(c.sql)...)
		for end := range len(c.sql) {
			read(t, c.sql[:end])
			read(t, c.sql[end:])
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " "[:min(1, random.IntN(4))])
		}
		read(t, text.String())
	}
}

func read(t *testing.T, text string) {
	defer func() {
		if r := recover(); r != nil {
			t.Fatalf("%q: %v", text, r)
		}
	}()
	Starts(text)
	Names(text)
	for _, c := range Parse(text).Comparisons {
		if c.Argument < 0 {
			t.Fatalf("%q: argument %d", text, c.Argument)
		}
	}
}
