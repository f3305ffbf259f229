// Package echo caches in handlers of echo.
package echo

import (
	"sync"

	"github.com/labstack/echo/v4"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Faulty) ByQuery(c echo.Context) error {
	key := "title:public:" + c.Param("id")
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), c.Param("id"), c.QueryParam("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*lang`
	return c.String(200, title)
}

func (s *Faulty) ByHeader(c echo.Context) error {
	key := "page:public:" + c.Request().URL.Path + "?" + c.QueryString()
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), c.Param("id"), c.Request().Header.Get("Accept-Language"))
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*Accept-Language`
	return c.String(200, title)
}

type Form struct{ ID, Lang string }

func (s *Faulty) ByForm(c echo.Context) error {
	var form Form
	_ = c.Bind(&form)
	key := "form:public:" + form.ID
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), form.ID, form.Lang)
	if err != nil {
		return err
	}
	s.store.Store(key, title) // want `keydeps: value depends on Form.Lang`
	return c.String(200, title)
}
