package directive

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"time"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
)

const prefix = "//cachevet:"

// Problem is a directive or struct tag that has no effect.
type Problem struct {
	Pos     token.Pos
	Message string
}

// form is what a kind of directive takes.
type form struct {
	// argument is the argument's name in the usage, and check validates it. Both are unset if there is none.
	argument    string
	check       func(string) error
	needsReason bool
}

var forms = map[Kind]form{
	Cache:    {},
	NotCache: {needsReason: true},
	Scope:    {"NAME", func(string) error { return nil }, true},
	Stale:    {"DURATION", checkWindow, true},
	Ignore:   {"RULE", checkIgnorable, true},
}

// nearMiss matches a comment that was meant as a directive but is spaced, cased or delimited otherwise.
var nearMiss = regexp.MustCompile(`^(?i)/[/*][\s\p{Zs}]*cachevet:(cache|notcache|scope|stale|ignore)\b|^(?i)//cachevet:`)

// Parse returns the file's well-formed directives, and a problem for each of the others.
func Parse(fset *token.FileSet, file *ast.File, info *types.Info) ([]Directive, []Problem) {
	var directives []Directive
	var problems []Problem
	var code *layout
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !nearMiss.MatchString(comment.Text) {
				continue
			}
			if code == nil {
				code = newLayout(fset, file)
			}
			d, err := parseText(comment.Text)
			if err == nil {
				d.Pos = comment.Pos()
				err = code.attach(&d, info)
			}
			if err != nil {
				problems = append(problems, Problem{comment.Pos(), err.Error()})
				continue
			}
			directives = append(directives, d)
		}
	}
	return directives, problems
}

func parseText(comment string) (Directive, error) {
	text, ok := strings.CutPrefix(comment, prefix)
	words := strings.Fields(text)
	if !ok || len(words) == 0 || !strings.HasPrefix(text, words[0]) {
		return Directive{}, errors.New("this comment has no effect; write a directive as //cachevet:WORD, in lower case and with no space")
	}
	for i, word := range words {
		if strings.HasPrefix(word, "//") && i > 0 { // another comment on the line, such as //nolint
			words = words[:i]
			break
		}
	}
	d := Directive{Kind: Kind(words[0])}
	f, known := forms[d.Kind]
	if !known {
		return Directive{}, fmt.Errorf("unknown directive %q; use cache, notcache, scope, stale or ignore", d.Kind)
	}
	words = words[1:]
	usage := strings.TrimSpace(prefix+string(d.Kind)+" "+f.argument) + " REASON"
	if f.argument != "" {
		if len(words) == 0 {
			return Directive{}, fmt.Errorf("%s lacks its %s and its reason; write %s", d.Kind, strings.ToLower(f.argument), usage)
		}
		d.Argument, words = words[0], words[1:]
		if d.Kind == Ignore {
			d.Argument, d.Subject, _ = strings.Cut(d.Argument, ":")
		}
		if err := f.check(d.Argument); err != nil {
			return Directive{}, err
		}
	}
	d.Reason = strings.Join(words, " ")
	if f.needsReason && d.Reason == "" {
		return Directive{}, fmt.Errorf("%s lacks its reason; write %s", d.Kind, usage)
	}
	return d, nil
}

func checkWindow(text string) error {
	if window, err := time.ParseDuration(text); err != nil || window <= 0 {
		return fmt.Errorf("stale window %q is not a positive duration; write it as in 30s, 5m or 24h", text)
	}
	return nil
}

func checkIgnorable(rule string) error {
	if report.Rule(rule) == report.Directive {
		return errors.New("a fault in a directive cannot be ignored; mend or remove that directive")
	}
	return config.CheckRule(report.Rule(rule))
}
