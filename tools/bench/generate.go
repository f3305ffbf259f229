//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const familiesPerPackage = 6

const storeSource = `package store

import "sync"

type Cache struct{ entries sync.Map }

func (c *Cache) Get(key string) (any, bool) { return c.entries.Load("app:" + key) }
func (c *Cache) Set(key string, value any)  { c.entries.Store("app:"+key, value) }
func (c *Cache) Delete(key string)          { c.entries.Delete("app:" + key) }
`

// packageHeader takes the package's number and its parent's import, if any.
const packageHeader = `package p%d

import (
	"context"
	"database/sql"
	"fmt"

	"example.com/generated/store"
	%s
)

type Service struct {
	DB    *sql.DB
	Cache *store.Cache
}
`

// familySource takes the family's number, its key's prefix, and a call into the parent package.
const familySource = `
type Record%[1]d struct {
	ID, Title, Body string
	Version         int64
}

func key%[1]d(id string) string { return fmt.Sprintf("%[2]s:%%s", id) }

func (s *Service) load%[1]d(ctx context.Context, id string) (Record%[1]d, error) {
	var r Record%[1]d
	row := s.DB.QueryRowContext(ctx, "SELECT id, title, body, version FROM t%[1]d WHERE id = ?", id)
	err := row.Scan(&r.ID, &r.Title, &r.Body, &r.Version)
	return r, err
}

func (s *Service) Get%[1]d(ctx context.Context, id string, version int64) (Record%[1]d, error) {
	if hit, ok := s.Cache.Get(key%[1]d(id)); ok {
		if r := hit.(Record%[1]d); r.Version == version {
			return r, nil
		}
	}
	r, err := s.load%[1]d(ctx, id)
	if err != nil {
		return r, err
	}
	s.Cache.Set(key%[1]d(id), r)
	return r, nil
}

func (s *Service) Rename%[1]d(ctx context.Context, id, title string) error {
	if _, err := s.DB.ExecContext(ctx, "UPDATE t%[1]d SET title = ? WHERE id = ?", title, id); err != nil {
		return err
	}
	s.Cache.Delete(key%[1]d(id))
	return %[3]s
}
`

// generate writes a module whose packages form a tree, share one store, call their parent, and all meet in main.
// One family in each package lacks a scope. It returns the number of lines.
func generate(dir string, packages int) (lines int, err error) {
	files := map[string]string{"go.mod": "module example.com/generated\n\ngo 1.26.0\n", "store/store.go": storeSource}
	var imports strings.Builder
	for p := range packages {
		fmt.Fprintf(&imports, "import _ \"example.com/generated/p%d\"\n", p)
		files[fmt.Sprintf("p%d/service.go", p)] = packageSource(p)
	}
	files["main.go"] = "package main\n\n" + imports.String() + "\nfunc main() {}\n"

	for name, source := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(source), 0o600)); err != nil {
			return 0, err
		}
		lines += strings.Count(source, "\n")
	}
	return lines, nil
}

func packageSource(p int) string {
	parentImport := ""
	if p > 0 {
		parentImport = fmt.Sprintf(`parent "example.com/generated/p%d"`, (p-1)/2)
	}
	var source strings.Builder
	fmt.Fprintf(&source, packageHeader, p, parentImport)
	for f := range familiesPerPackage {
		prefix, call := fmt.Sprintf("p%d:t%d", p, f), "nil"
		if f > 0 {
			prefix += ":public"
		}
		if p > 0 {
			call = fmt.Sprintf("(&parent.Service{DB: s.DB, Cache: s.Cache}).Rename%d(ctx, id, title)", f)
		}
		fmt.Fprintf(&source, familySource, f, prefix, call)
	}
	return source.String()
}
