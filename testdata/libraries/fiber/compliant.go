package fiber

import (
	"sync"

	"github.com/gofiber/fiber/v2"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Compliant) ByQuery(c *fiber.Ctx) error {
	key := "title:public:" + c.Params("id") + ":" + c.Query("lang")
	if hit, ok := s.store.Load(key); ok {
		return c.Status(200).SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), c.Params("id"), c.Query("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.Status(200).SendString(title)
}

func (s *Compliant) ByURL(c *fiber.Ctx) error {
	key := "page:public:" + c.OriginalURL()
	if hit, ok := s.store.Load(key); ok {
		return c.Status(200).SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), c.Params("id"), c.Query("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.Status(200).SendString(title)
}

func (s *Compliant) ByForm(c *fiber.Ctx) error {
	var form Form
	_ = c.QueryParser(&form)
	key := "form:public:" + form.ID + ":" + form.Lang
	if hit, ok := s.store.Load(key); ok {
		return c.SendString(hit.(string))
	}
	title, err := s.articles.Title(c.UserContext(), form.ID, form.Lang)
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.SendString(title)
}
