package flow

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// hashFields reads a write to a hash. Constant fields make up one record; any other is a part of the key.
func (f *frame) hashFields(set access, items []*model.Value) []access {
	if len(items) == 1 {
		if set.Value = items[0]; set.Value.Type.Class == model.Slice { // the pairs that a wrapper is given
			set.Value = model.Make(model.List, hashType, set.Value)
		}
		return []access{set}
	}
	var accesses []access
	record := model.Zero
	for pair := range slices.Chunk(items, 2) {
		field, value := pair[0], pair[len(pair)-1]
		if field.Kind == model.Const {
			record = model.Bound(model.Replace(record, f.mapEntry(field, value), value))
			continue
		}
		one := set
		one.Key, one.Value = withSubkey(set.Key, field), value
		accesses = append(accesses, one)
	}
	if record != model.Zero {
		set.Value = record.Typed(hashType)
		accesses = append(accesses, set)
	}
	return accesses
}

var hashType = &model.Type{Name: "hash", Class: model.Map}

func pairs(set access, items []*model.Value) []access {
	var accesses []access
	for pair := range slices.Chunk(items, 2) {
		set.Key, set.Value = pair[0], pair[len(pair)-1]
		if len(pair) == 1 { // a map or list of pairs
			set.Key = model.New(model.Value{Kind: model.Unknown, Text: "it is one of many in a map", Args: model.Inputs(pair[0])})
		}
		accesses = append(accesses, set)
	}
	return accesses
}

// command reads a call such as Do("SET", key, value).
func (f *frame) command(client *catalog.StoreCall, store *model.Value, items []*model.Value) []access {
	if len(items) == 0 || items[0].Kind != model.Const {
		return nil
	}
	accesses := f.accesses(catalog.RedisCommand(client, items[0].Text), store, items[1:])
	for i := range accesses {
		if slices.ContainsFunc(items[1:], func(v *model.Value) bool { return v.Kind == model.Const && strings.EqualFold(v.Text, "nx") }) {
			accesses[i].Flags |= model.IfAbsent
		}
	}
	return accesses
}

// builtCommands reads commands such as B().Set().Key(key).Value(value).Build(), which libraryHelper records
// as one numbered entry for each step, with the list of its arguments.
func (f *frame) builtCommands(client *catalog.StoreCall, store, built *model.Value) []access {
	var accesses []access
	for _, command := range f.anyElementOf(built).Alternatives() {
		if command.Kind != model.Record {
			continue
		}
		var words []*model.Value
		for i, step := range command.Args[1:] {
			if name := strings.TrimRight(step.Text, "0123456789"); i == 0 || name == "Nx" {
				words = append(words, model.Literal(name))
			}
			words = append(words, step.Args[0].Args...)
		}
		accesses = append(accesses, f.command(client, store, words)...)
	}
	return accesses
}

func (f *frame) anyElementOf(v *model.Value) *model.Value {
	if v.Kind != model.List {
		return v
	}
	return model.Index(v, model.Either, nil)
}
