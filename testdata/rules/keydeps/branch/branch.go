package branch

import (
	"database/sql"

	"example.com/rules/internal/mem"
)

var stockCache, bothCache mem.Cache[string, int]

func count(db *sql.DB, shelf string, inStock bool, n *int) error {
	query := "SELECT count(*) FROM products WHERE shelf = ?"
	if inStock {
		query += " AND stock > 0"
	}
	return db.QueryRow(query, shelf).Scan(n)
}

func Count(db *sql.DB, shelf string, inStock bool) (int, error) {
	n, ok := stockCache.Get("count:public:" + shelf)
	if !ok {
		if err := count(db, shelf, inStock, &n); err != nil {
			return 0, err
		}
		stockCache.Set("count:public:"+shelf, n) // want `keydeps: .*inStock`
	}
	return n, nil
}

func CountEach(db *sql.DB, shelf string, inStock bool) (int, error) {
	kind := "all"
	if inStock {
		kind = "available"
	}
	return bothCache.GetOrLoad("count:public:"+kind+":"+shelf, func() (n int, err error) {
		err = count(db, shelf, inStock, &n)
		return n, err
	})
}
