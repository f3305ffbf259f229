package subtle

import (
	"maps"
	"sync"
)

type Defaults interface {
	For(plan string) map[string]string
}

var defaultsCache sync.Map

func defaults(d Defaults, plan string) map[string]string {
	hit, ok := defaultsCache.Load(plan)
	if !ok {
		hit, _ = defaultsCache.LoadOrStore(plan, d.For(plan))
	}
	return hit.(map[string]string)
}

func MergedInto(d Defaults, plan string, overrides map[string]string) map[string]string {
	settings := defaults(d, plan)
	maps.Copy(settings, overrides) // want `sharedmutation: `
	return settings
}

func MergedFrom(d Defaults, plan string, overrides map[string]string) map[string]string {
	settings := map[string]string{}
	maps.Copy(settings, defaults(d, plan))
	maps.Copy(settings, overrides)
	return settings
}

func CopiedOnWrite(d Defaults, plan, theme string) map[string]string {
	settings := defaults(d, plan)
	if theme != "" {
		settings = maps.Clone(settings)
		settings["theme"] = theme
	}
	return settings
}
