package negative

import (
	"database/sql"
	"errors"
	"sync"
)

type Coupons struct {
	db          *sql.DB
	absentCache sync.Map
}

func (c *Coupons) Percent(code string) (percent int, err error) {
	if _, absent := c.absentCache.Load(code); absent {
		return 0, sql.ErrNoRows
	}
	err = c.db.QueryRow("SELECT percent FROM coupons WHERE code = ?", code).Scan(&percent)
	if errors.Is(err, sql.ErrNoRows) {
		c.absentCache.Store(code, true)
	}
	return percent, err
}

func (c *Coupons) Add(code string, percent int) error {
	_, err := c.db.Exec("INSERT INTO coupons (code, percent) VALUES (?, ?)", code, percent)
	c.absentCache.Delete(code)
	return err
}

func (c *Coupons) Import(code string) error {
	_, err := c.db.Exec("INSERT INTO coupons (code, percent) VALUES (?, 5)", code) // want `invalidation: `
	return err
}
