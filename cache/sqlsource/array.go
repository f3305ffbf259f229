package sqlsource

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// arrayText returns one parameter of every id as a PostgreSQL array, in the
// text form that every driver can pass.
func arrayText(p param, sqlType string, asked reflect.Value, exclude func(int)) (string, error) {
	text := append(make([]byte, 0, 24*asked.Len()), '{')
	for i := range asked.Len() {
		if i > 0 {
			text = append(text, ',')
		}
		element, ok, err := elementText(p.in(asked.Index(i)), sqlType)
		switch {
		case err != nil:
			return "", err
		case ok:
			text = appendQuoted(text, element)
		default:
			if text = append(text, "NULL"...); !p.ofReader {
				exclude(i)
			}
		}
	}
	return string(append(text, '}')), nil
}

func appendQuoted(text []byte, element string) []byte {
	text = append(text, '"')
	for _, b := range []byte(element) {
		if b == '"' || b == '\\' {
			text = append(text, '\\')
		}
		text = append(text, b)
	}
	return append(text, '"')
}

// elementText spells a value, and reports whether the type can hold it.
func elementText(v reflect.Value, sqlType string) (text string, ok bool, err error) {
	if v.Kind() == reflect.String && v.Type().NumMethod() == 0 {
		return v.String(), holds(sqlType, v.String()), nil
	}
	arg, err := argument(v)
	switch arg := arg.(type) {
	case nil:
		return "", false, err
	case string:
		return arg, holds(sqlType, arg), err
	case int64:
		return strconv.FormatInt(arg, 10), true, err
	case uint64:
		return strconv.FormatUint(arg, 10), arg <= math.MaxInt64, err
	case time.Time:
		return arg.Format(time.RFC3339Nano), true, err
	case []byte:
		if text = hex.EncodeToString(arg); sqlType == "bytea" {
			return `\x` + text, true, err
		}
		return text, holds(sqlType, text), err
	default:
		return fmt.Sprint(arg), true, err
	}
}

var integerBits = map[string]int{"smallint": 16, "integer": 32, "bigint": 64}

// holds knows the usual types of keys. What another type refuses fails the
// statement, and the cache then finds the id at fault.
func holds(sqlType, text string) bool {
	if sqlType == "uuid" {
		return isUUID(text)
	}
	if bits := integerBits[sqlType]; bits > 0 {
		_, err := strconv.ParseInt(text, 10, bits)
		return err == nil
	}
	return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0
}

// isUUID accepts what PostgreSQL does: 32 hex digits, perhaps in braces, and
// perhaps with a hyphen after any four.
func isUUID(text string) bool {
	if len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	for group := range 8 {
		if group > 0 {
			text = strings.TrimPrefix(text, "-")
		}
		if len(text) < 4 || strings.Trim(text[:4], "0123456789abcdefABCDEF") != "" {
			return false
		}
		text = text[4:]
	}
	return text == ""
}
