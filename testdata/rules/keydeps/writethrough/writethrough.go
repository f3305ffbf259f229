package writethrough

import (
	"database/sql"

	"example.com/rules/internal/mem"
)

type Prefs struct {
	db    *sql.DB
	cache mem.Cache[string, string]
}

func (p *Prefs) Theme(user string) (string, error) {
	return p.cache.GetOrLoad("theme:"+user, func() (theme string, err error) {
		return theme, p.db.QueryRow("SELECT theme FROM prefs WHERE user_id = $1", user).Scan(&theme)
	})
}

func (p *Prefs) SetTheme(user, theme string) error {
	if _, err := p.db.Exec("UPDATE prefs SET theme = $2 WHERE user_id = $1", user, theme); err != nil {
		return err
	}
	p.cache.Set("theme:"+user, theme)
	return nil
}

func (p *Prefs) SetPalette(user, palette string) (theme string, err error) {
	if err = p.db.QueryRow("UPDATE prefs SET theme = theme_of($2) WHERE user_id = $1 RETURNING theme", user, palette).Scan(&theme); err == nil {
		p.cache.Set("theme:"+user, theme)
	}
	return theme, err
}
