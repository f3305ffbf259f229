// Package wrongvalue evicts keys of the right shape that can never equal the stored one.
package wrongvalue

import (
	"strconv"
	"strings"
	"sync"

	"example.com/rules/internal/mem"
)

type Shelf struct{ ID, Name string }

type Repository interface {
	Shelf(name string) (*Shelf, error)
	Seat(teamID, memberID string) (string, error)
	Owner(email string) (string, error)
	Label(id int) (string, error)
	UpdateShelf(*Shelf) error
	RemoveSeat(teamID, memberID string) error
	UpdateOwner(email string) error
	UpdateLabel(id int) error
}

type Service struct {
	repo           Repository
	shelves        mem.Cache[string, Shelf]
	seats, mailbox mem.Cache[string, string]
	labelCache     sync.Map
}

func seatKey(team, member string) string { return "team:" + team + ":" + member }

func (s *Service) Seat(teamID, memberID string) (string, error) {
	return s.seats.GetOrLoad(seatKey(teamID, memberID), func() (string, error) { return s.repo.Seat(teamID, memberID) })
}

func (s *Service) Swapped(teamID, memberID string) error {
	err := s.repo.RemoveSeat(teamID, memberID)
	s.seats.Delete(seatKey(memberID, teamID)) // want `invalidation: .*"team:{memberID}:{teamID}" misses .* "team:{teamID}:{memberID}"`
	return err
}

func (s *Service) ByInviter(teamID, memberID, inviterID string) error {
	err := s.repo.RemoveSeat(teamID, memberID)
	s.seats.Delete(seatKey(teamID, inviterID)) // want `invalidation: .*has inviterID where the write has memberID`
	return err
}

func (s *Service) InOrder(teamID, memberID string) error {
	err := s.repo.RemoveSeat(teamID, memberID)
	s.seats.Delete(seatKey(teamID, memberID))
	return err
}

func (s *Service) Owner(email string) (string, error) {
	return s.mailbox.GetOrLoad("user:"+strings.ToLower(email), func() (string, error) { return s.repo.Owner(email) })
}

func (s *Service) AsTyped(email string) error {
	err := s.repo.UpdateOwner(email)
	s.mailbox.Delete("user:" + email) // want `invalidation: .*letter case`
	return err
}

func (s *Service) Lowered(email string) error {
	err := s.repo.UpdateOwner(email)
	s.mailbox.Delete("user:" + strings.ToLower(email))
	return err
}

func (s *Service) Label(id int) (string, error) {
	if label, ok := s.labelCache.Load(id); ok {
		return label.(string), nil
	}
	label, err := s.repo.Label(id)
	s.labelCache.Store(id, label) // want `failurecached: `
	return label, err
}

func (s *Service) AsText(id int) error {
	err := s.repo.UpdateLabel(id)
	s.labelCache.Delete(strconv.Itoa(id)) // want `invalidation: .*of type string.*of type int`
	return err
}

func (s *Service) Shelf(name string) (Shelf, error) {
	return s.shelves.GetOrLoad(name, func() (Shelf, error) {
		shelf, err := s.repo.Shelf(name)
		return *shelf, err
	})
}

func (s *Service) NewName(from, to string) error {
	shelf, _ := s.repo.Shelf(from)
	shelf.Name = to
	err := s.repo.UpdateShelf(shelf)
	s.shelves.Delete(shelf.Name) // want `invalidation: .*new name`
	return err
}

func (s *Service) OldName(from, to string) error {
	shelf, _ := s.repo.Shelf(from)
	shelf.Name = to
	err := s.repo.UpdateShelf(shelf)
	s.shelves.Delete(from)
	return err
}
