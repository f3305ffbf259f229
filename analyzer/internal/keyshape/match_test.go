package keyshape

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// spell reads ? as a value, # as a number and * as any text.
func spell(text string) Spelling {
	s := Spelling(text)
	for i, r := range s {
		if hole, ok := map[rune]rune{'?': value, '#': number, '*': anything}[r]; ok {
			s[i] = hole
		}
	}
	return s
}

func TestSameAndMayEqual(t *testing.T) {
	for _, c := range []struct {
		a, b           string
		same, mayEqual bool
	}{
		{"", "", true, true},
		{"user:?", "user:?", true, true},
		{"user:?", "user:#", true, true},
		{"user:?", "user:*", true, true},
		{"user:?", "users:?", false, false},
		{"user:?", "User:?", false, false},
		{"user:?", "user:all", false, true},
		{"user:?", "user:", false, false},
		{"user:?", "user:?:pages", false, false},
		{"user:?:pages", "user:?:posts", false, false},
		{"user:?:?", "user:?:pages", false, true},
		{"user:#", "user:all", false, false},
		{"user:#", "user:-12", false, true},
		{"user:*", "user:", false, true},
		{"user:*", "user:?:pages", false, true},
		{"user:*", "page:?", false, false},
		{"*user:?", "staging:user:#", false, true},
		{"é:?", "é:ü", false, true},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			a, b := spell(pair[0]), spell(pair[1])
			if a.Same(b) != c.same || a.MayEqual(b) != c.mayEqual {
				t.Errorf("%q: Same = %t and MayEqual = %t", pair, a.Same(b), a.MayEqual(b))
			}
		}
	}
}

func TestLawsOnRandomSpellings(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	text := func(alphabet string, least, most int) string {
		var b strings.Builder
		for range least + random.IntN(most-least+1) {
			b.WriteByte(alphabet[random.IntN(len(alphabet))])
		}
		return b.String()
	}
	for range 20_000 {
		x, y := text("a1:?#*", 0, 5), text("a1:?#*", 0, 5)
		a, b := spell(x), spell(y)
		key := strings.NewReplacer("?", text("ab1", 1, 3), "#", text("12", 1, 3), "*", text("a:", 0, 3)).Replace(x)
		switch {
		case a.MayEqual(b) != b.MayEqual(a):
			t.Fatalf("MayEqual of %q and %q depends on their order", x, y)
		case a.Same(b) && !a.MayEqual(b):
			t.Fatalf("%q and %q are the same, but cannot be equal", x, y)
		case a.Same(b) != (a.Outline() == b.Outline()):
			t.Fatalf("the outlines of %q and %q disagree with Same", x, y)
		case !a.MayEqual(spell(key)):
			t.Fatalf("%q cannot be its own instance %q", x, key)
		}
	}
}

// Backtracking alone would try each way to share the text among the holes.
func TestManyHolesThatCannotMatch(t *testing.T) {
	if spell(strings.Repeat("*a", 40) + "b").MayEqual(spell(strings.Repeat("a", 120))) {
		t.Error("a key that ends in b matches one that does not")
	}
}

func TestSpellingsOfOptionalParts(t *testing.T) {
	optional := Part{Kind: Choice, Inner: []Shape{nil, {{Text: ":page:"}, {Kind: Hole, Width: term.Digits}}}}
	key := Shape{{Text: "list"}, optional}
	if got, want := key.Spellings(), []Spelling{spell("list"), spell("list:page:#")}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}

	const parts = 20
	spellings := append(Shape{{Text: "list"}}, slices.Repeat(Shape{optional}, parts)...).Spellings()
	if len(spellings) > maxSpellings {
		t.Errorf("%d spellings", len(spellings))
	}
	for n := range parts + 1 {
		if !Any(spellings, []Spelling{spell("list" + strings.Repeat(":page:7", n))}, Spelling.MayEqual) {
			t.Errorf("the key with %d optional parts was lost at the limit", n)
		}
	}
}
