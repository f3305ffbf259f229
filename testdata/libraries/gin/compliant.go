package gin

import (
	"sync"

	"github.com/gin-gonic/gin"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    sync.Map
}

func (s *Compliant) ByQuery(c *gin.Context) {
	key := "title:public:" + c.Param("id") + ":" + c.Query("lang")
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c.Request.Context(), c.Param("id"), c.Query("lang"))
	if err != nil {
		return
	}
	s.store.Store(key, title)
	c.String(200, title)
}

func (s *Compliant) ByURL(c *gin.Context) {
	key := "page:public:" + c.Request.URL.String()
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c.Request.Context(), c.Param("id"), c.Query("lang"))
	if err != nil {
		return
	}
	s.store.Store(key, title)
	c.String(200, title)
}

func (s *Compliant) ByForm(c *gin.Context) {
	var form Form
	_ = c.ShouldBindQuery(&form)
	key := "form:public:" + form.ID + ":" + form.Lang
	if hit, ok := s.store.Load(key); ok {
		c.String(200, hit.(string))
		return
	}
	title, err := s.articles.Title(c, form.ID, form.Lang)
	if err != nil {
		return
	}
	s.store.Store(key, title)
	c.String(200, title)
}

func (s *Compliant) Middleware(c *gin.Context) {
	key := "body:public:" + c.Request.URL.RequestURI()
	if hit, ok := s.store.Load(key); ok {
		c.Data(200, "text/html", hit.([]byte))
		return
	}
	w := &recorder{ResponseWriter: c.Writer}
	c.Writer = w
	c.Next()
	s.store.Store(key, w.body)
}
