// Package selfloading has two caches of one generic type, which is given its loader when it is made.
package selfloading

type LoadingCache[K comparable, V any] struct {
	items  map[K]V
	loader interface{ Find(key K) V }
}

func (c *LoadingCache[K, V]) Get(key K) V {
	value, ok := c.items[key]
	if !ok {
		value = c.loader.Find(key)
		c.items[key] = value
	}
	return value
}

func (c *LoadingCache[K, V]) Evict(key K) { delete(c.items, key) }

type Space struct{ Name string }

type Repository interface {
	UpdateSpace(id int, name string) error
}

type Finder struct {
	repository Repository
	spaces     *LoadingCache[int, *Space]
	owners     *LoadingCache[int, string]
}

func (f *Finder) Space(spaceID int) *Space { return f.spaces.Get(spaceID) }

func (f *Finder) Owner(spaceID int) string { return f.owners.Get(spaceID) }

func (f *Finder) Rename(spaceID int, name string) error {
	f.spaces.Evict(spaceID)
	return f.repository.UpdateSpace(spaceID, name)
}
