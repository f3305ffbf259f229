// Package sqltext tells which tables and columns an SQL statement reads and changes. It reads the tokens of any
// dialect and builds no syntax tree, so it also copes with a statement of which only pieces are known.
package sqltext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/DataDog/go-sqllexer"
)

// Hole stands in a statement for text that is not known.
const Hole = "_hole_"

// Verb is what a statement does to a table.
type Verb uint8

// The verbs.
const (
	Read Verb = iota
	Insert
	Update
	Delete
	// Define creates, alters or drops a table.
	Define
)

// An Access is what a statement does to one table.
type Access struct {
	// Table is empty if it is not known.
	Table string
	Verb  Verb
	// Columns are those that a Read mentions or an Update sets; nil stands for all.
	Columns []string
	// Compared are the columns that decide which rows a Read gets, and in what order.
	Compared []string
	// Aggregates is set for a Read whose answer sums up rows.
	Aggregates bool
}

// A Comparison ties a column to an argument, as in "id = $1".
type Comparison struct {
	// Table is empty unless the column is qualified.
	Table, Column string
	// Argument counts from zero.
	Argument int
	// Sets is true in a SET clause.
	Sets bool
}

// A Statement is what is known of some SQL.
type Statement struct {
	Accesses    []Access
	Comparisons []Comparison
	// Outputs name the columns of its rows, in order.
	Outputs []string
}

// ColumnID is equal for the spellings of a column in SQL and in Go.
func ColumnID(name string) string {
	return strings.ToLower(strings.ReplaceAll(name[strings.LastIndexByte(name, '.')+1:], "_", ""))
}

// TableID is equal for a table and the type that an ORM maps to it, as for "user_stories" and "UserStory".
func TableID(name string) string { return strings.TrimRight(ColumnID(name), "seiy") }

// Snake spells a Go name as ORMs spell a table or a column.
func Snake(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(unicode.IsLower(letters[i-1]) || i+2 < len(letters) && unicode.IsLower(letters[i+1]) && letters[i-1] != '_')
		if startsWord {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

type token struct {
	// text is in lower case and without quotes. Strings and numbers have none.
	text     string
	isName   bool
	quoted   bool
	argument int // from 1, for a placeholder
	depth    int // of parentheses
}

func (t token) is(words ...string) bool { return !t.quoted && slices.Contains(words, t.text) }

var unquote = strings.NewReplacer(`"`, "", "[", "", "]", "")

// bracketed matches SQL Server's "[name]", and no array's index.
var bracketed = regexp.MustCompile(`(^|[\s.,(])\[([A-Za-z_]\w*)\]`)

func tokenize(text string) []token {
	var tokens []token
	depth, placeholders := 0, 0
	if strings.Contains(text, "[") {
		text = bracketed.ReplaceAllString(text, `$1"$2"`)
	}
	lexer := sqllexer.New(strings.ReplaceAll(text, "`", `"`))
	for scanned := lexer.Scan(); scanned.Type != sqllexer.EOF; scanned = lexer.Scan() {
		t := token{text: strings.ToLower(scanned.Value), depth: depth}
		switch scanned.Type {
		case sqllexer.SPACE, sqllexer.COMMENT, sqllexer.MULTILINE_COMMENT:
			continue
		case sqllexer.STRING, sqllexer.INCOMPLETE_STRING, sqllexer.NUMBER, sqllexer.DOLLAR_QUOTED_STRING:
			if last := len(tokens) - 1; scanned.Type == sqllexer.NUMBER && last >= 0 && tokens[last].is("?") { // SQLite's "?2"
				if n, err := strconv.Atoi(t.text); err == nil && unicode.IsDigit(rune(t.text[0])) {
					tokens[last].argument = n
					continue
				}
			}
			t.text = ""
		case sqllexer.POSITIONAL_PARAMETER:
			t.argument, _ = strconv.Atoi(t.text[1:]) // anything else is no placeholder
		case sqllexer.QUOTED_IDENT:
			t.text, t.isName, t.quoted = unquote.Replace(t.text), true, true
		default:
			t.isName = t.text != "" && (unicode.IsLetter(rune(t.text[0])) || t.text[0] == '_')
			t.text = unquote.Replace(t.text)
		}
		if last := len(tokens) - 1; last >= 0 && tokens[last].isName && (strings.HasSuffix(tokens[last].text, ".") || strings.HasPrefix(t.text, ".")) {
			tokens[last].text += t.text
			continue
		}
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
			t.depth = depth
		case "?":
			placeholders++
			t.argument = placeholders
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// Starts reports whether text starts as a statement does.
func Starts(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n(")
	if strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*") {
		return len(Parse(text).Accesses) > 0
	}
	end := strings.IndexFunc(text, unicode.IsSpace)
	return end > 0 && end <= len("truncate") && slices.Contains(firstWords, strings.ToLower(text[:end]))
}

var firstWords = []string{"select", "insert", "update", "delete", "with", "replace", "truncate", "merge", "create", "alter", "drop"}

// Parse reads one or more statements, or a clause such as "JOIN b ON b.id = ?".
func Parse(text string) Statement {
	p := parser{tokens: tokenize(text), aliases: map[string]string{}}
	p.findTables()
	p.findColumns()
	return p.Statement
}

// Names returns the columns that a list or a condition mentions, or nil if it stands for all.
func Names(text string) []string {
	p := parser{tokens: tokenize(text)}
	return p.mentioned("")
}
