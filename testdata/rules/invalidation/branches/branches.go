// Package branches keeps its cache in step on some paths of a function only.
package branches

import "example.com/rules/internal/mem"

type Repository interface {
	Role(user string) (string, error)
	UpdateRole(user, role string) error
	DeleteRole(user string) error
}

type Roles struct {
	repository Repository
	cache      mem.Cache[string, string]
}

func (r *Roles) Of(user string) (string, error) {
	return r.cache.GetOrLoad("role:"+user, func() (string, error) { return r.repository.Role(user) })
}

func (r *Roles) Change(user, role string) error {
	if role == "" {
		return r.repository.DeleteRole(user) // want `invalidation: .*DeleteRole .* evicts nothing`
	}
	err := r.repository.UpdateRole(user, role)
	r.cache.Delete("role:" + user)
	return err
}

func (r *Roles) ChangeOnEveryPath(user, role string) (err error) {
	if role == "" {
		err = r.repository.DeleteRole(user)
	} else {
		err = r.repository.UpdateRole(user, role)
	}
	r.cache.Delete("role:" + user)
	return err
}

func (r *Roles) Hopeful(user, role string) error {
	r.cache.Set("role:"+user, role) // want `invalidation: key "role:{user}" is set before the write in Repository.UpdateRole`
	return r.repository.UpdateRole(user, role)
}

func (r *Roles) Undoing(user, role string) error {
	r.cache.Set("role:"+user, role)
	err := r.repository.UpdateRole(user, role)
	if err != nil {
		r.cache.Delete("role:" + user)
	}
	return err
}

func (r *Roles) WriteBehind(user, role string) {
	r.cache.Set("role:"+user, role)
	go r.repository.UpdateRole(user, role)
}
