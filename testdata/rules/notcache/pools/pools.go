package pools

import (
	"database/sql"
	"net"

	"example.com/rules/internal/mem"
)

type Shards struct {
	dbCache   map[string]*sql.DB
	connCache mem.Cache[string, net.Conn]
}

func (s *Shards) DB(name, password string) (*sql.DB, error) {
	if db, ok := s.dbCache["shard:"+name]; ok {
		db.SetMaxOpenConns(4)
		return db, nil
	}
	db, err := sql.Open("pgx", "dbname="+name+" password="+password)
	if err == nil {
		s.dbCache["shard:"+name] = db
	}
	return db, err
}

func (s *Shards) Conn(network, addr string) (net.Conn, error) {
	return s.connCache.GetOrLoad("peer:"+addr, func() (net.Conn, error) { return net.Dial(network, addr) })
}
