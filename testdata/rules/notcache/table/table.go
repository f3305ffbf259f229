// Package table is a database in a map. An upsert reads and then writes under one key, and is no fill.
package table

import "errors"

type Admin struct{ Name, Hash string }

type Services interface {
	Hash(password string) string
	Audit(Admin)
}

type Table struct {
	services Services
	rows     map[string]Admin
}

func (t *Table) Add(name, password string) error {
	if existing, ok := t.rows[name]; ok {
		t.services.Audit(existing)
		return errors.New("it exists")
	}
	t.rows[name] = Admin{name, t.services.Hash(password)}
	return nil
}
