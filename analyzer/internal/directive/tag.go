package directive

import (
	"fmt"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tagKey matches an attempt at the cachevet key, at the start of a tag or after another pair.
var tagKey = regexp.MustCompile(`(?i)(^|[\s,;]|[^:]")cachevet\s*[:=]`)

// CheckTags returns a problem for each cachevet tag that has no effect.
func CheckTags(file *ast.File) []Problem {
	var problems []Problem
	ast.Inspect(file, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok {
			if problem, bad := checkTag(field); bad {
				problems = append(problems, problem)
			}
		}
		return true
	})
	return problems
}

func checkTag(field *ast.Field) (Problem, bool) {
	if field.Tag == nil {
		return Problem{}, false
	}
	tag, _ := strconv.Unquote(field.Tag.Value) // the parser has checked the literal
	const remedy = `write cachevet:"forbidden", cachevet:"version" or cachevet:"scope"`
	value, found := reflect.StructTag(tag).Lookup("cachevet")
	if !found {
		return Problem{field.Tag.Pos(), "malformed struct tag; " + remedy + ", with a space between pairs"}, tagKey.MatchString(tag)
	}
	for word := range strings.SplitSeq(value, ",") {
		if !slices.Contains([]string{"forbidden", "version", "scope"}, strings.ToLower(strings.TrimSpace(word))) {
			return Problem{field.Tag.Pos(), fmt.Sprintf("unknown tag value %q; %s", word, remedy)}, true
		}
	}
	return Problem{}, false
}
