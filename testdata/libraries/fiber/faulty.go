// Package fiber caches in handlers of fiber.
package fiber

import (
	"sync"

	"github.com/gofiber/fiber/v2"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Faulty) ByQuery(c *fiber.Ctx) error {
	key := "title:public:" + c.Params("id")
	if hit, ok := s.store.Load(key); ok {
		return c.Status(200).SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), c.Params("id"), c.Query("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*lang`
	return c.Status(200).SendString(title)
}

func (s *Faulty) ByHeader(c *fiber.Ctx) error {
	key := "page:public:" + c.OriginalURL()
	if hit, ok := s.store.Load(key); ok {
		return c.Status(200).SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), c.Params("id"), c.Get("Accept-Language"))
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*Accept-Language`
	return c.Status(200).SendString(title)
}

type Form struct{ ID, Lang string }

func (s *Faulty) ByForm(c *fiber.Ctx) error {
	var form Form
	_ = c.QueryParser(&form)
	key := "form:public:" + form.ID
	if hit, ok := s.store.Load(key); ok {
		return c.SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), form.ID, form.Lang)
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on Form.Lang`
	return c.SendString(title)
}
