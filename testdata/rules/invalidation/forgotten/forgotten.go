package forgotten

import "database/sql"

type Brands struct {
	db        *sql.DB
	logoCache map[int]*string
}

func (b *Brands) Logo(id int) (*string, error) {
	if logo := b.logoCache[id]; logo != nil {
		return logo, nil
	}
	logo := new(string)
	if err := b.db.QueryRow("SELECT logo FROM brands WHERE id = ?", id).Scan(logo); err != nil {
		return nil, err
	}
	b.logoCache[id] = logo
	return logo, nil
}

func (b *Brands) Create(id int, logo string) error {
	_, err := b.db.Exec("INSERT INTO brands (id, logo) VALUES (?, ?)", id, logo)
	return err
}

func (b *Brands) SetLogo(id int, logo string) error {
	_, err := b.db.Exec("UPDATE brands SET logo = ? WHERE id = ?", logo, id)
	b.logoCache[id] = nil
	return err
}

func (b *Brands) Remove(id int) error {
	_, err := b.db.Exec("DELETE FROM brands WHERE id = ?", id) // want `invalidation: `
	return err
}

func (b *Brands) MarkRead(id int) error {
	_, err := b.db.Exec("UPDATE notices SET seen = true WHERE brand_id = ?", id)
	return err
}
