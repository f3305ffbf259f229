package facts

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"slices"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// sample builds afresh a summary that sets every field which travels between packages.
func sample() *model.Summary {
	card := &model.Type{Name: "site.Card", Class: model.Struct, Traits: model.View, Version: "Version"}
	id := model.New(model.Value{Kind: model.Param, Index: 1, Text: "id", Marks: model.Identity, Type: model.TextType, Label: "slug"})
	store := model.New(model.Value{Kind: model.Global, Text: "site.cards"})
	key := model.Concatenate(model.Literal("card\xff\x00:"), id)
	hit := model.New(model.Value{Kind: model.Hit, Site: 1<<64 - 1, Type: card, Args: []*model.Value{store, key}})
	title := model.Select(hit, &model.Value{Text: "Title", Type: model.TextType, Owner: card})
	set := &model.Op{
		Action: model.Set, Flags: model.Remote | model.Filled, Library: "go-redis", Codec: "json", Declared: model.DeclaredStale,
		Subject: "cards", Name: "Store.Save", Site: hit.Site, Level: 2, Holder: "site.cards", Pattern: "card:{}", ReadAs: []*model.Type{card},
		Store: store, Key: key, Value: title, When: model.Guard{model.Negate(model.FoundAt(hit.Site))},
	}
	summary := func(result *model.Value) *model.Summary {
		return &model.Summary{
			Results:  []*model.Value{result},
			Effects:  []model.Effect{{Pointer: id, Content: title}},
			Ops:      []*model.Op{set, {Action: model.Commit, When: model.Guard{}}},
			Contexts: []*model.Value{model.New(model.Value{Kind: model.Context, Text: "ctx[tenant]"})},
			Impure:   true,
		}
	}
	return summary(model.New(model.Value{Kind: model.Closure, Func: summary(title), Args: []*model.Value{id}}))
}

func encode(t *testing.T, fact *Summary) []byte {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(fact); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func decode(t *testing.T, data []byte) *model.Summary {
	var fact Summary
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&fact); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encode(t, &fact), data) {
		t.Error("a fact that is passed on has other bytes")
	}
	summary, err := fact.Get()
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestASummaryEncodesToTheSameBytes(t *testing.T) {
	want := encode(t, NewSummary(sample()))
	for range 20 {
		if got := encode(t, NewSummary(sample())); !bytes.Equal(got, want) {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	}
}

func TestASummaryReadsBackWhole(t *testing.T) {
	got, want := decode(t, encode(t, NewSummary(sample()))), sample()
	if dropEmptyArgs(got); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v with %+v\nwant %+v with %+v", got, got.Ops[0], want, want.Ops[0])
	}
}

// dropEmptyArgs hides the one difference that means nothing: an empty list for a nil one.
func dropEmptyArgs(summary *model.Summary) {
	values := slices.Concat(summary.Results, summary.Contexts, summary.Ops[0].When, []*model.Value{summary.Ops[0].Value})
	for _, v := range values {
		v.Walk(func(part *model.Value) bool {
			if len(part.Args) == 0 {
				part.Args = nil
			}
			if part.Func != nil {
				dropEmptyArgs(part.Func)
			}
			return true
		})
	}
}

func TestSharedPartsAreWrittenOnce(t *testing.T) {
	v := model.Literal("a")
	for range 100 {
		v = model.Make(model.List, nil, v, v)
	}
	got := decode(t, encode(t, NewSummary(&model.Summary{Results: []*model.Value{v}}))).Results[0]
	if !got.Is(v) || got.Args[0] != got.Args[1] {
		t.Error("the value came back changed, or unshared")
	}
}

func TestADamagedSummaryIsAnError(t *testing.T) {
	var fact Summary
	if err := fact.GobDecode([]byte(`{"v":[`)); err != nil {
		t.Fatal(err)
	}
	if _, err := fact.Get(); err == nil {
		t.Error("it was read")
	}
}
