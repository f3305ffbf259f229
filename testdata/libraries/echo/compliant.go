package echo

import (
	"sync"

	"github.com/labstack/echo/v4"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Compliant) ByQuery(c echo.Context) error {
	key := "title:public:" + c.Param("id") + ":" + c.QueryParam("lang")
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), c.Param("id"), c.QueryParam("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.String(200, title)
}

func (s *Compliant) ByURL(c echo.Context) error {
	key := "page:public:" + c.Request().URL.Path + "?" + c.QueryString()
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), c.Param("id"), c.QueryParam("lang"))
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.String(200, title)
}

func (s *Compliant) ByForm(c echo.Context) error {
	var form Form
	_ = c.Bind(&form)
	key := "form:public:" + form.ID + ":" + form.Lang
	if hit, ok := s.store.Load(key); ok {
		return c.String(200, hit.(string))
	}
	title, err := s.articles.Title(c.Request().Context(), form.ID, form.Lang)
	if err != nil {
		return err
	}
	s.store.Store(key, title)
	return c.String(200, title)
}
