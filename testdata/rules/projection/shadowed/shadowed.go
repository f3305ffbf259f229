package shadowed

import (
	"context"
	"slices"

	"example.com/rules/internal/kv"
)

type Member struct {
	ID       string `json:"id"`
	Password string `json:"password,omitempty"`
}

type withoutPassword struct {
	Member
	Password *struct{} `json:"password,omitempty"`
}

func Keep(ctx context.Context, c kv.Cache, m Member) error {
	return kv.SetJSON(ctx, c, "member:user:"+m.ID, withoutPassword{Member: m})
}

func KeepAll(ctx context.Context, c kv.Cache, team []Member) error {
	team = slices.Clone(team)
	for i := range team {
		team[i].Password = ""
	}
	return kv.SetJSON(ctx, c, "team:admin", team)
}

// The loop clears a copy and leaves the slice as it was.
func KeepCopies(ctx context.Context, c kv.Cache, team []Member) error {
	for _, m := range team {
		m.Password = ""
	}
	return kv.SetJSON(ctx, c, "crew:admin", team) // want `projection: .*Password`
}
