// Package faraway evicts a key and later, many calls down, writes something else by the same id.
package faraway

import "example.com/rules/internal/mem"

type Journal interface{ UpdateLastSeen(id string) error }

type Database interface{ Exec(id string) error }

type sqlJournal struct{ db Database }

func (j *sqlJournal) UpdateLastSeen(id string) error { return j.db.Exec(id) }

type Source interface {
	Name(id string) (string, error)
}

type Service struct {
	source  Source
	journal Journal
	cache   mem.Cache[string, string]
}

func (s *Service) Name(id string) (string, error) {
	return s.cache.GetOrLoad("name:public:"+id, func() (string, error) { return s.source.Name(id) })
}

func (s *Service) touch(id string) error  { return s.journal.UpdateLastSeen(id) }
func (s *Service) record(id string) error { return s.touch(id) }
func (s *Service) audit(id string) error  { return s.record(id) }
func (s *Service) finish(id string) error { return s.audit(id) }
func (s *Service) leave(id string) error  { return s.finish(id) }
func (s *Service) close(id string) error  { return s.leave(id) }

func (s *Service) SignOut(id string) error {
	s.cache.Delete("name:public:" + id)
	return s.close(id)
}

func (s *Service) drop(id string)   { s.cache.Delete("name:public:" + id) }
func (s *Service) forget(id string) { s.drop(id) }
func (s *Service) unload(id string) { s.forget(id) }

func (s *Service) Restart(id string) error {
	s.unload(id)
	return s.audit(id)
}
