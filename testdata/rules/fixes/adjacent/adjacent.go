package adjacent

type Router interface{ Distance(from, to string) int }

var distanceCache = map[string]int{}

func Distance(r Router, from, to string) int {
	key := from + to
	km, ok := distanceCache[key] // want `keycollision: .*from.*to`
	if !ok {
		km = r.Distance(from, to)
		distanceCache[key] = km
	}
	return km
}
