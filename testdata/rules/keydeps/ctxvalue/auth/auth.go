package auth

import "context"

type orgKey struct{}

func Org(ctx context.Context) string {
	org, _ := ctx.Value(orgKey{}).(string)
	return org
}
