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
	title, _ := s.articles.Title(c.Request.Context(), c.Param("id"), c.Query("lang"))
	s.store.Store(key, title) // want `keydeps: value depends on .*lang`
	c.String(200, title)
}

func (s *Faulty) ByHeader(c *gin.Context) {
	key := "page:public:" + c.Request.URL.String()
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, _ := s.articles.Title(c.Request.Context(), c.Param("id"), c.GetHeader("Accept-Language"))
	s.store.Store(key, title) // want `keydeps: value depends on .*Accept-Language`
	c.String(200, title)
}
