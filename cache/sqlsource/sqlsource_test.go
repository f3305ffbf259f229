package sqlsource

import (
	"database/sql"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cache"
)

func TestParametersAreFoundOnlyInCode(t *testing.T) {
	for _, c := range []struct {
		tokens    *regexp.Regexp
		sql, want string
	}{
		{postgresTokens, `a=:id::uuid AND b::text = :reader.user;`, `a=<2>::uuid AND b::text = <11>`},
		{postgresTokens, `':a''s :b' ":c" E'\' :d' '\' :e`, `':a''s :b' ":c" E'\' :d' '\' <1>`},
		{postgresTokens, "$$ :a; $$ $x$ $$ :b $x$ a$1 -- :c's\n/* :d\n; */ :e", "$$ :a; $$ $x$ $$ :b $x$ a$1 -- :c's\n/* :d\n; */ <1>"},
		{postgresTokens, `tags[1:n] tags[m:n] data ? :key`, `tags[1:n] tags[m:n] data ? <3>`},
		{postgresTokens, "/* a */ :b -- c\n:d", "/* a */ <1> -- c\n<1>"},
		{mysqlTokens, "'\\' :a' `:b` # :c ?\n1--:d", "'\\' :a' `:b` # :c ?\n1--<1>"},
		{sqliteTokens, `[:a] '\' :b '?'`, `[:a] '\' <1> '?'`},
	} {
		parsed, err := parse(c.sql, c.tokens, func(name string) (int, error) { return len(name), nil })
		if got := render(parsed, func(n int) string { return "<" + strconv.Itoa(n) + ">" }); err != nil || got != c.want+"\n" {
			t.Errorf("%s became %s, %v", c.sql, got, err)
		}
	}
}

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"ID": "id", "AuthorID": "author_id", "HTMLBody": "html_body", "TagIDs": "tag_ids", "Address2": "address2",
		"MembersOnly": "members_only", "IsOpen": "is_open", "APIUser": "api_user", "Legacy_Name": "legacy_name",
	} {
		if got := snakeCase(name); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}

type (
	key struct {
		Tenant string
		Slug   string `db:"name"`
	}
	article struct{ Title string }
)

func refusal[R any](source cache.Source[string, key, R]) string {
	c, err := cache.New(cache.Options[string, key, R, bool]{Name: "n", Source: source, Project: func(R, string) bool { return true }})
	if err != nil {
		return err.Error()
	}
	c.Close()
	return ""
}

func TestNewNamesTheFaultOfAQuery(t *testing.T) {
	const query = "SELECT title FROM articles WHERE tenant = :tenant AND slug = :name"
	db := SQLite(&sql.DB{})
	row := func(q Query) string { return refusal(Row[string, key, article](db, q)) }
	for want, got := range map[string]string{
		"":                            row(Query{SQL: query, Allow: ":reader = :tenant"}),
		"database is nil":             refusal(Row[string, key, article](MySQL(nil), Query{SQL: query})),
		"string is no struct":         refusal(Row[string, key, string](db, Query{SQL: query})),
		"has no exported field":       refusal(Row[string, key, struct{}](db, Query{SQL: query})),
		"OrderBy is required":         refusal(List[string, key, article](db, Query{SQL: query})),
		"SQL is required":             row(Query{}),
		"are for a List":              row(Query{SQL: query, Limit: "1"}),
		"does not use :tenant":        row(Query{SQL: "SELECT title FROM articles WHERE slug = :name", Allow: ":reader = :tenant"}),
		"none of :tenant, :name":      row(Query{SQL: query + " AND :slug"}),
		"readers share its rows":      row(Query{SQL: query + " AND owner = :reader"}),
		"Allow has the parameter ?":   row(Query{SQL: query, Allow: "owner = ?"}),
		"has more than one statement": row(Query{SQL: query + "; SELECT 1"}),
	} {
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
