package structs

type grant struct{ who, what, verb string }

type Policy interface {
	Allows(who, what, verb string) bool
}

var (
	fullCache, shortCache map[grant]bool
	arrayCache            map[[3]string]bool
	nestedCache           map[string]map[string]bool
)

func Full(p Policy, who, what, verb string) {
	fullCache[grant{who, what, verb}] = p.Allows(who, what, verb)
}

func Short(p Policy, who, what, verb string) {
	shortCache[grant{who: who, what: what}] = p.Allows(who, what, verb) // want `keydeps: .*verb`
}

func Array(p Policy, who, what, verb string) {
	arrayCache[[3]string{who, what, verb}] = p.Allows(who, what, verb)
}

func Nested(p Policy, who, what, verb string) {
	if nestedCache[who] == nil {
		nestedCache[who] = map[string]bool{}
	}
	nestedCache[who][what+" "+verb] = p.Allows(who, what, verb)
}
