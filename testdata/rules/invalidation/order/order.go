package order

import (
	"database/sql"
	"errors"
	"time"

	"example.com/rules/internal/mem"
)

type Store struct {
	db    *sql.DB
	names mem.Cache[string, string]
}

func key(id string) string { return "name:public:" + id }

const rename = "UPDATE products SET name = $2 WHERE id = $1"

func (s *Store) Name(id string) (string, error) {
	return s.names.GetOrLoad(key(id), func() (name string, err error) {
		err = s.db.QueryRow("SELECT name FROM products WHERE id = $1", id).Scan(&name)
		return name, err
	})
}

func (s *Store) Early(id, name string) error {
	s.names.Delete(key(id)) // want `invalidation: .*before`
	_, err := s.db.Exec(rename, id, name)
	return err
}

func (s *Store) Deferred(id, name string) error {
	defer s.names.Delete(key(id))
	_, err := s.db.Exec(rename, id, name)
	return err
}

func (s *Store) Twice(id, name string) error {
	s.names.Delete(key(id))
	if _, err := s.db.Exec(rename, id, name); err != nil {
		return err
	}
	time.AfterFunc(time.Second, func() { s.names.Delete(key(id)) })
	return nil
}

func (s *Store) BeforeCommit(id, name string) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Exec(rename, id, name); err != nil {
		return err
	}
	s.names.Delete(key(id)) // want `invalidation: .*(?i:commit)`
	return tx.Commit()
}

func (s *Store) OnSuccess(id, name string) (err error) {
	defer func() {
		if err == nil {
			s.names.Delete(key(id))
		}
	}()
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if _, err = tx.Exec(rename, id, name); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}
