package fields

import (
	"sync"
	"time"
)

type Manual struct {
	Text    string
	Edition int `cachevet:"version"`
}

type Asset struct{ URL, ETag string }

type Note struct {
	Text      string
	UpdatedAt time.Time
}

type Firmware struct{ Model, GoVersion, SchemaVersion string }

type Policy struct {
	Text      string
	Revision  int
	UpdatedAt time.Time
}

type Library interface {
	Manual(id string) Manual
	Asset(id string) Asset
	Note(id string) Note
	Firmware(id string) Firmware
	Policy(id string) Policy
	LastChange(id string) time.Time
}

var cache sync.Map

func through[T any](key, id string, load func(string) T) T {
	if hit, ok := cache.Load(key); ok {
		return hit.(T)
	}
	v := load(id)
	cache.Store(key, v)
	return v
}

func Bundle(l Library, id string) (Manual, string, Note, Firmware) {
	link := func(id string) string { return l.Asset(id).URL }
	return through("manual:public:"+id, id, l.Manual), // want `versioncheck: .*Edition`
		through("asset:public:"+id, id, link), // want `versioncheck: .*ETag`
		through("note:public:"+id, id, l.Note),
		through("firmware:public:"+id, id, l.Firmware)
}

var policyCache = map[string]Policy{}

func ByTime(l Library, id string) Policy {
	p, ok := policyCache[id]
	if !ok || l.LastChange(id).After(p.UpdatedAt) {
		p = l.Policy(id)
		policyCache[id] = p
	}
	return p
}
