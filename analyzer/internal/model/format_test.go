package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// marker is an argument that prints as its own name under any letter.
type marker string

func (m marker) Format(state fmt.State, verb rune) {
	if !unicode.IsLetter(verb) {
		fmt.Fprint(state, "%!")
	}
	fmt.Fprint(state, string(m))
}

// flaggedPercent matches a percent sign with flags, whose faults fmt does not report.
var flaggedPercent = regexp.MustCompile(`(?s)[\[*].*[^\pL]%|\[\d*[^\d\]]|[\[*]%`)

// FuzzFormat compares which arguments a format prints, and the text between them, with fmt's own answer.
func FuzzFormat(f *testing.F) {
	for _, seed := range []string{
		"", "article:%s:%d", "100%%:%v", "%[2]s:%[1]s:%s", "%-08.3f|%#x|%+q", "%[3]v%[1]v", "%.[2]d", "é%é",
		"%", "%.", "%[", "%[0]d", "%[9]d", "%[A]%", "%[65536]d", "%*d", "%[2]*[1]d", "%s%s%s%s", "\xff%\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		var markers []any
		var args []*Value
		for i := range 3 {
			name := "<" + strconv.Itoa(i) + ">"
			markers, args = append(markers, marker(name)), append(args, Literal(name))
		}
		var got strings.Builder
		for _, part := range textParts(Format(format, args, func(arg *Value, _ Width) *Value { return arg })) {
			got.WriteString(part.Text)
		}
		// What fmt rejects, or prints without asking the argument, only has to be survived.
		if strings.ContainsAny(format, "Tp") || flaggedPercent.MatchString(format) {
			return
		}
		want, _, _ := strings.Cut(fmt.Sprintf(format, markers...), "%!(EXTRA model.marker=")
		if !strings.Contains(want, "%!") && got.String() != want {
			t.Errorf("Format(%q) = %q, want %q", format, got.String(), want)
		}
	})
}

func TestFormatWidths(t *testing.T) {
	text, number := Literal("a"), Integer(1)
	for _, c := range []struct {
		format string
		args   []*Value
		want   Width
	}{
		{"%s", []*Value{text}, Natural},
		{"%q", []*Value{text}, Fixed},
		{"%x", []*Value{text}, Hex},
		{"%x", []*Value{number}, Digits},
		{"%08d", []*Value{number}, Fixed},
		{"%*x", []*Value{number, text}, Hex},
	} {
		var got []Width
		Format(c.format, c.args, func(arg *Value, width Width) *Value {
			got = append(got, width)
			return arg
		})
		if len(got) != 1 || got[0] != c.want {
			t.Errorf("%q prints widths %v, want %v", c.format, got, c.want)
		}
	}
}
