// Package gin caches in handlers of gin.
package gin

import (
	"sync"

	"github.com/gin-gonic/gin"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Faulty) ByQuery(c *gin.Context) {
	key := "title:public:" + c.Param("id")
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c.Request.Context(), c.Param("id"), c.Query("lang"))
	if err != nil {
		return
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*lang`
	c.String(200, title)
}

func (s *Faulty) ByHeader(c *gin.Context) {
	key := "page:public:" + c.Request.URL.String()
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c.Request.Context(), c.Param("id"), c.GetHeader("Accept-Language"))
	if err != nil {
		return
	}
	s.store.Store(key, title) // want `keydeps: value depends on .*Accept-Language`
	c.String(200, title)
}

type Form struct{ ID, Lang string }

func (s *Faulty) ByForm(c *gin.Context) {
	var form Form
	_ = c.ShouldBindQuery(&form)
	key := "form:public:" + form.ID
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c, form.ID, form.Lang)
	if err != nil {
		return
	}
	s.store.Store(key, title) // want `keydeps: value depends on Form.Lang`
	c.String(200, title)
}

type recorder struct {
	gin.ResponseWriter
	body []byte
}

func (s *Faulty) Middleware(c *gin.Context) {
	key := "body:public:" + c.Request.URL.Path
	if hit, ok := s.store.Load(key); ok {
		c.Data(200, "text/html", hit.([]byte))
		return
	}
	w := &recorder{ResponseWriter: c.Writer}
	c.Writer = w
	c.Next()
	s.store.Store(key, w.body) // want `keydeps: value depends on c.Request.URL.RawQuery`
}
