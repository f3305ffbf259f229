package model

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Format returns what fmt.Sprintf makes of a format and its arguments. text turns one argument into text.
func Format(format string, args []*Value, text func(*Value, Width) *Value) *Value {
	var parts []*Value
	for next := 0; format != ""; {
		literal, rest, hasVerb := strings.Cut(format, "%")
		parts = append(parts, Literal(literal))
		if !hasVerb {
			break
		}
		afterFlags := strings.TrimLeft(rest, "+-# 0123456789.*[]")
		flags := rest[:len(rest)-len(afterFlags)]
		verb, size := utf8.DecodeRuneInString(afterFlags)
		format = afterFlags[size:]
		if verb == '%' {
			parts = append(parts, Literal("%"))
			continue
		}
		if next = argumentIndex(flags, next); next < len(args) && size > 0 {
			parts = append(parts, withPrecision(text(args[next], verbWidth(verb, flags, args[next])), verb, flags))
			next++
		}
	}
	return Concatenate(parts...)
}

// withPrecision applies the 8 of "%.8s", which cuts text short.
func withPrecision(text *Value, verb rune, flags string) *Value {
	_, precision, _ := strings.Cut(flags, ".")
	n, err := strconv.ParseUint(precision, 10, 16)
	if err != nil || verb != 's' || text.Kind == Const {
		return text
	}
	return New(Value{Kind: Cut, Index: int(n), Type: TextType, Args: []*Value{text}})
}

// argumentIndex follows the [n] and * of a verb's flags to the argument that it prints.
func argumentIndex(flags string, next int) int {
	if open := strings.LastIndexByte(flags, '['); open >= 0 {
		digits, rest, _ := strings.Cut(flags[open+1:], "]")
		if n, err := strconv.ParseUint(digits, 10, 16); err == nil && n > 0 {
			next, flags = int(n)-1, rest
		}
	}
	return next + strings.Count(flags, "*")
}

func verbWidth(verb rune, flags string, arg *Value) Width {
	padded := strings.HasPrefix(flags, "0")
	switch {
	case verb == 'q', verb == 't', verb == 'c', verb == 'p', verb == 'T', padded, strings.Contains(flags, "#"):
		return Fixed
	case verb == 's', verb == 'v':
		return Natural
	case (verb == 'x' || verb == 'X') && arg.Type.Class != Number:
		return Hex
	}
	return Digits
}
