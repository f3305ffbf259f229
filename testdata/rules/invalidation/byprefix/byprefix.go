package byprefix

import (
	"database/sql"
	"maps"
	"strings"
)

type Store struct {
	db    *sql.DB
	cache map[string]string
}

func (s *Store) Title(id, locale string) (title string, err error) {
	title, ok := s.cache["title:"+id+":"+locale]
	if !ok {
		err = s.db.QueryRow("SELECT title FROM titles WHERE id = $1 AND locale = $2", id, locale).Scan(&title)
		s.cache["title:"+id+":"+locale] = title // want `failurecached: `
	}
	return title, err
}

func (s *Store) Retitle(id, locale, title string) error {
	_, err := s.db.Exec("UPDATE titles SET title = $3 WHERE id = $1 AND locale = $2", id, locale, title)
	delete(s.cache, "title:"+id+":"+locale)
	return err
}

func (s *Store) Drop(id string) error {
	_, err := s.db.Exec("DELETE FROM titles WHERE id = $1", id)
	maps.DeleteFunc(s.cache, func(key, _ string) bool { return strings.HasPrefix(key, "title:"+id+":") })
	return err
}

func (s *Store) Blank(id string) error {
	_, err := s.db.Exec("UPDATE titles SET title = '' WHERE id = $1", id)
	s.cache = map[string]string{}
	return err
}
