package repository

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Repository interface {
	FindProduct(ctx context.Context, id string) (shop.Product, error)
	CreateProduct(ctx context.Context, p shop.Product) error
	UpdateProduct(ctx context.Context, p shop.Product) error
	DeleteProduct(ctx context.Context, id string) error
}

type Service struct {
	repo  Repository
	cache mem.Cache[string, shop.Product]
	stale chan string
}

func (s *Service) Get(ctx context.Context, id string) (shop.Product, error) {
	return s.cache.GetOrLoad(id, func() (shop.Product, error) { return s.repo.FindProduct(ctx, id) })
}

func (s *Service) Create(ctx context.Context, p shop.Product) error {
	return s.repo.CreateProduct(ctx, p)
}

func (s *Service) Delete(ctx context.Context, id string) error {
	err := s.repo.DeleteProduct(ctx, id)
	s.cache.Delete(id)
	return err
}

func (s *Service) WriteThrough(ctx context.Context, p shop.Product) error {
	if err := s.repo.UpdateProduct(ctx, p); err != nil {
		return err
	}
	s.cache.Set(p.ID, p)
	return nil
}

func (s *Service) Queued(ctx context.Context, p shop.Product) error {
	err := s.repo.UpdateProduct(ctx, p)
	s.stale <- p.ID
	return err
}

func (s *Service) Sweep() {
	for id := range s.stale {
		s.cache.Delete(id)
	}
}

func (s *Service) save(ctx context.Context, p shop.Product) error {
	return s.repo.UpdateProduct(ctx, p)
}

func (s *Service) InTheCaller(ctx context.Context, p shop.Product) error {
	err := s.save(ctx, p)
	go s.cache.Delete(p.ID)
	return err
}

func (s *Service) Forgotten(ctx context.Context, p shop.Product) error {
	return s.repo.UpdateProduct(ctx, p) // want `invalidation: `
}
