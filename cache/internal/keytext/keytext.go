// Package keytext spells scopes and ids as text, injectively.
//
// A value is its leaves in field order, joined by colons. Strings are
// query-escaped, so they hold no colon or brace, and a type always has the same
// number of leaves. Stored keys and events use this spelling: it cannot change.
package keytext

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the longest text of one value.
const MaxBytes = 512

var (
	errTooLong = fmt.Errorf("longer than %d bytes when escaped", MaxBytes)
	errNotText = errors.New("holds a NUL byte or invalid UTF-8")
)

// A Codec spells the values of one type.
type Codec[T comparable] struct {
	leaves [][]int // field paths; the empty path is the value itself
}

// For returns the codec of T, or says why T cannot be part of a key.
func For[T comparable]() (Codec[T], error) {
	t := reflect.TypeFor[T]()
	leaves, err := leavesOf(t, t.String(), nil)
	return Codec[T]{leaves}, err
}

func leavesOf(t reflect.Type, name string, path []int) ([][]int, error) {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.String, t.Kind() == reflect.Bool, zero.CanInt(), zero.CanUint(),
		t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8:
		return [][]int{path}, nil
	case t.Kind() != reflect.Struct || t.NumField() == 0:
		return nil, fmt.Errorf("%s cannot be part of a key; use strings, integers, booleans, byte arrays or a struct of them", name)
	}
	var leaves [][]int
	for field := range t.Fields() {
		if !field.IsExported() {
			return nil, fmt.Errorf("%s.%s is part of a key and must be exported", name, field.Name)
		}
		inner, err := leavesOf(field.Type, name+"."+field.Name, slices.Concat(path, field.Index))
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, inner...)
	}
	return leaves, nil
}

func leaf(v reflect.Value, path []int) reflect.Value {
	if len(path) == 0 {
		return v
	}
	return v.FieldByIndex(path)
}

// Format spells value. It refuses strings that databases refuse as text,
// because one such id would fail a whole batch of other readers' ids.
func (c Codec[T]) Format(value T) (string, error) {
	root := reflect.ValueOf(&value).Elem()
	text := make([]byte, 0, 96)
	for i, path := range c.leaves {
		if i > 0 {
			text = append(text, ':')
		}
		switch v := leaf(root, path); {
		case v.Kind() == reflect.String:
			s := v.String()
			if len(s) > MaxBytes {
				return "", errTooLong
			}
			if !utf8.ValidString(s) || strings.IndexByte(s, 0) >= 0 {
				return "", errNotText
			}
			text = append(text, url.QueryEscape(s)...)
		case v.Kind() == reflect.Bool:
			text = strconv.AppendBool(text, v.Bool())
		case v.CanInt():
			text = strconv.AppendInt(text, v.Int(), 10)
		case v.CanUint():
			text = strconv.AppendUint(text, v.Uint(), 10)
		default:
			text = hex.AppendEncode(text, v.Bytes())
		}
	}
	if len(text) > MaxBytes {
		return "", errTooLong
	}
	return string(text), nil
}

// Parse accepts exactly the texts that Format makes.
func (c Codec[T]) Parse(text string) (T, error) {
	var value, zero T
	if len(text) > MaxBytes {
		return zero, errTooLong
	}
	root := reflect.ValueOf(&value).Elem()
	for i, part := range strings.SplitN(text, ":", len(c.leaves)) {
		setLeaf(leaf(root, c.leaves[i]), part)
	}
	if again, err := c.Format(value); err != nil || again != text {
		return zero, fmt.Errorf("%q does not spell a %s", text, root.Type())
	}
	return value, nil
}

// setLeaf ignores errors: what it misreads does not spell the same text again.
func setLeaf(v reflect.Value, part string) {
	switch {
	case v.Kind() == reflect.String:
		s, _ := url.QueryUnescape(part)
		v.SetString(s)
	case v.Kind() == reflect.Bool:
		v.SetBool(part == "true")
	case v.CanInt():
		n, _ := strconv.ParseInt(part, 10, 64)
		v.SetInt(n)
	case v.CanUint():
		n, _ := strconv.ParseUint(part, 10, 64)
		v.SetUint(n)
	default:
		b, _ := hex.DecodeString(part)
		copy(v.Bytes(), b)
	}
}
