package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// wired returns a program whose faults no package shows alone: only main says that the service's store is a cache in
// front of the database, and only admin changes the table without evicting.
func wired(t *testing.T) string {
	return testproject.Module(t, testproject.Files{
		"memory/memory.go": `package memory

import "sync"

type Cache struct{ entries sync.Map }

func (c *Cache) Get(key string) (any, bool) { return c.entries.Load(key) }
func (c *Cache) Set(key string, value any)  { c.entries.Store(key, value) }
func (c *Cache) Delete(key string)          { c.entries.Delete(key) }
`,
		"db/db.go": `package db

import "database/sql"

type Articles struct{ DB *sql.DB }

func (a Articles) Title(id, locale string) (title string, err error) {
	err = a.DB.QueryRow("SELECT title FROM articles WHERE id = ? AND locale = ?", id, locale).Scan(&title)
	return title, err
}

func (a Articles) Rename(id, title string) error {
	_, err := a.DB.Exec("UPDATE articles SET title = ? WHERE id = ?", title, id)
	return err
}
`,
		"site/site.go": `package site

type Store interface {
	Get(key string) (any, bool)
	Set(key string, value any)
	Delete(key string)
}

type Source interface {
	Title(id, locale string) (string, error)
	Rename(id, title string) error
}

type Site struct {
	Store  Store
	Source Source
}

func (s Site) Title(id, locale string) (string, error) {
	key := "article:public:" + id
	if hit, ok := s.Store.Get(key); ok {
		return hit.(string), nil
	}
	title, err := s.Source.Title(id, locale)
	if err != nil {
		return "", err
	}
	s.Store.Set(key, title)
	return title, nil
}

func (s Site) Rename(id, title string) error {
	if err := s.Source.Rename(id, title); err != nil {
		return err
	}
	s.Store.Delete("article:public:" + id)
	return nil
}
`,
		"admin/admin.go": `package admin

import "database/sql"

func Retract(db *sql.DB, id string) error {
	_, err := db.Exec("UPDATE articles SET title = '' WHERE id = ?", id)
	return err
}
`,
		"cmd/serve/main.go": `package main

import (
	"database/sql"
	"fmt"
	"net/http"

	"example.com/m/admin"
	"example.com/m/db"
	"example.com/m/memory"
	"example.com/m/site"
)

func main() {
	pool, _ := sql.Open("sqlite", "")
	s := site.Site{Store: &memory.Cache{}, Source: db.Articles{DB: pool}}
	http.HandleFunc("/title", func(w http.ResponseWriter, r *http.Request) {
		title, _ := s.Title(r.FormValue("id"), r.FormValue("locale"))
		fmt.Fprint(w, title)
	})
	http.HandleFunc("/rename", func(_ http.ResponseWriter, r *http.Request) { _ = s.Rename(r.FormValue("id"), r.FormValue("title")) })
	http.HandleFunc("/retract", func(_ http.ResponseWriter, r *http.Request) { _ = admin.Retract(pool, r.FormValue("id")) })
	_ = http.ListenAndServe("", nil)
}
`,
	})
}

const stale, omitted = "admin/admin.go invalidation", "site/site.go keydeps"

func TestFrontEndsAgreeOnAWholeProgram(t *testing.T) {
	// Messages may differ: a package that reports a fault before main does knows an interface, and not what is bound to it.
	const placeAndRule = "$1:$2 $3"
	want := run(t, wired(t), cachevet).each(placeAndRule)
	eachFrontEnd(t, func(t *testing.T, check func(string) result) {
		dir := wired(t)
		for range 2 {
			r := check(dir)
			if r.expect(t, stale, omitted); !slices.Equal(r.each(placeAndRule), want) {
				t.Fatalf("want %q; got %v", want, r)
			}
		}

		testproject.Write(t, dir, testproject.Files{".cachevet.yaml": "exclude: [admin]\n"})
		check(dir).expect(t, omitted)
		testproject.Remove(t, dir, ".cachevet.yaml")

		mustRun(t, dir, cachevet, "baseline", "./admin")
		check(dir).expect(t, omitted)
		testproject.Remove(t, dir, ".cachevet-baseline.json")

		source := testproject.Read(t, dir, "admin/admin.go")
		ignoring := func(rule string) {
			testproject.Write(t, dir, testproject.Files{
				"admin/admin.go": strings.Replace(source, "func Retract", "//cachevet:ignore "+rule+" a job evicts\nfunc Retract", 1),
			})
		}
		ignoring("invalidation")
		check(dir).expect(t, omitted)
		ignoring("projection")
		check(dir).expect(t, "admin/admin.go directive", stale, omitted)
	})
}

func TestNamingOnePackageStillLinksTheProgram(t *testing.T) {
	run(t, wired(t), cachevet, "./admin").expect(t, stale)
}

func TestAFindingThatAnImportReportedIsNotRepeated(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, check func(string) result) {
		check(testproject.Module(t, testproject.Files{
			"lib/lib.go": testproject.Faulty("lib"),
			"a/a.go":     testproject.Importing("a", "example.com/m/lib"), "b/b.go": testproject.Importing("b", "example.com/m/lib"),
			"main.go": "package main\n\nimport (\n\t_ \"example.com/m/a\"\n\t_ \"example.com/m/b\"\n)\n\nfunc main() {}\n",
		})).expect(t, "lib/lib.go keyscope")
	})
}
