package sqlsource

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A template is SQL in which each parameter is its number between two NULs.
type template = string

func placeholder(number int) template { return "\x00" + strconv.Itoa(number) + "\x00" }

// tokens returns a pattern for what is not plain SQL in a dialect: the given
// kinds of quoted text and comment, and then a parameter or a semicolon.
func tokens(quoted ...string) *regexp.Regexp {
	common := []string{`(?s)/\*.*?\*/`, `::+`, `:[\pL_][\pL\d_]*(?:\.[\pL_][\pL\d_]*)*`, `;`, `[\pL_][\pL\d_$]*(?::[\pL_]+)?`, `\d+(?::[\pL_]+)?`}
	return regexp.MustCompile(strings.Join(append(quoted, common...), "|"))
}

// Only the opening of $tag$ text is matched: a pattern cannot find its end.
var (
	postgresTokens = tokens(`[eE]'(?:[^'\\]|\\(?s:.)|'')*'`, `'[^']*'`, `"[^"]*"`, `--.*`, `\$[\pL_]*\$`, `\$\d+`)
	mysqlTokens    = tokens(`'(?:[^'\\]|\\(?s:.))*'`, `"(?:[^"\\]|\\(?s:.))*"`, "`[^`]*`", `--\s.*`, `#.*`, `\?`)
	sqliteTokens   = tokens(`'[^']*'`, `"[^"]*"`, "`[^`]*`", `\[[^\]]*\]`, `--.*`, `\?`, `\$\d+`)
)

// parse makes a template of SQL. number gives the number of a named parameter.
func parse(sql string, tokens *regexp.Regexp, number func(name string) (int, error)) (template, error) {
	if strings.ContainsRune(sql, 0) {
		return "", errors.New("has a NUL byte")
	}
	var text strings.Builder
	sql = strings.TrimRight(sql, "; \t\r\n")
	for at := tokens.FindStringIndex(sql); at != nil; at = tokens.FindStringIndex(sql) {
		token := sql[at[0]:at[1]]
		text.WriteString(sql[:at[0]])
		sql = sql[at[1]:]
		switch {
		case token == ";":
			return "", errors.New("has more than one statement")
		case token[0] == '$' && strings.HasSuffix(token, "$"):
			quoted, rest, _ := strings.Cut(sql, token)
			token, sql = token+quoted+token, rest
		case token[0] == '$' || token == "?":
			return "", fmt.Errorf("has the parameter %s; name it, as in :id", token)
		case token[0] == ':' && token[1] != ':':
			n, err := number(token[1:])
			if err != nil {
				return "", err
			}
			token = placeholder(n)
		}
		text.WriteString(token)
	}
	if text.WriteString(sql); text.Len() == 0 {
		return "", nil
	}
	// The line break ends a comment.
	return text.String() + "\n", nil
}

// render replaces each parameter of a template, in order.
func render(t template, replace func(number int) string) string {
	parts := strings.Split(t, "\x00")
	for i := 1; i < len(parts); i += 2 {
		n, _ := strconv.Atoi(parts[i]) // parse wrote it.
		parts[i] = replace(n)
	}
	return strings.Join(parts, "")
}
