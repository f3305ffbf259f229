package model

import (
	"slices"
	"strconv"
	"testing"
)

func TestBoundKeepsTheHitsOfALargeChoice(t *testing.T) {
	id := New(Value{Kind: Param, Text: "id", Type: TextType})
	hit := New(Value{Kind: Hit, Site: 1, Args: []*Value{New(Value{Kind: Global, Text: "cache"}), id}})
	large := hit
	for i := range 2 * maxThinAlternatives {
		other := Make(Concat, TextType, append(slices.Repeat([]*Value{id}, MaxSize/10), Literal(strconv.Itoa(i)))...)
		large = choice(New(Value{Kind: Param, Index: 1 + i, Type: BoolType}), other, large)
	}
	if bounded := Bound(large); bounded.Size() > MaxSize || !slices.ContainsFunc(bounded.Alternatives(), hit.Is) {
		t.Errorf("a choice of size %d became one of size %d, between %v", large.Size(), bounded.Size(), bounded.Alternatives())
	}
}
