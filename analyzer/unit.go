package analyzer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/unmatched"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Unit is all that [Link] needs of one package. It depends only on the package's source, the types of its imports
// and the entries of the configuration, so a driver may keep it for as long as those stay the same.
type Unit struct {
	header
	code    []byte
	decoded func() (*ir.Unit, error)
}

type header struct {
	Path string
	// Dependency says that the package is not the user's own, but listed under modules.
	Dependency bool
	Files      []string
	Ignores    []directive.Silencer
	// Malformed are the findings for directives and tags that have no effect.
	Malformed []report.Finding
	// Matched are the entries of the configuration that name something here.
	Matched []config.Entry
}

// Compile returns the unit of a package. It needs the pass's syntax, types and module.
func Compile(pass *analysis.Pass, c Config) (*Unit, error) {
	u := &Unit{header: header{
		Path: pass.Pkg.Path(), Dependency: !isOwn(pass), Matched: unmatched.Matched(c, pass.Pkg, pass.TypesInfo),
	}}
	var all []directive.Directive
	judged := judgedFiles(pass)
	for _, file := range sourceFiles(pass) {
		u.Files = append(u.Files, fileName(pass, file))
		directives, problems := directive.Parse(pass.Fset, file, pass.TypesInfo)
		all = append(all, directives...)
		if slices.Contains(judged, file) {
			u.note(pass, file, directives, append(problems, directive.CheckTags(file)...))
		}
	}
	code, err := compileCode(pass, all)
	u.setCode(code)
	return u, err
}

// sourceFiles returns the files by name, without tests: only some drivers load those, so they must change no finding.
func sourceFiles(pass *analysis.Pass) []*ast.File {
	files := slices.DeleteFunc(slices.Clone(pass.Files), func(f *ast.File) bool { return strings.HasSuffix(fileName(pass, f), "_test.go") })
	slices.SortStableFunc(files, func(a, b *ast.File) int { return strings.Compare(fileName(pass, a), fileName(pass, b)) })
	return files
}

// fileName gives the name of the original for a file that cgo rewrote.
func fileName(pass *analysis.Pass, file *ast.File) string {
	return pass.Fset.Position(file.Package).Filename
}

// note records a file's ignores, and its directives and tags that have no effect.
func (u *Unit) note(pass *analysis.Pass, file *ast.File, directives []directive.Directive, problems []directive.Problem) {
	at := func(pos token.Pos) report.Position { return report.Locate(pass.Fset, pos) }
	for _, d := range directives {
		if d.Kind == directive.Ignore {
			u.Ignores = append(u.Ignores, directive.Silencer{
				Rule: report.Rule(d.Argument), Subject: d.Subject, At: at(d.Pos), From: at(d.From), To: at(d.To),
				Package: u.Path, Function: functionAt(pass.TypesInfo, file, d.Pos),
			})
		}
	}
	for _, p := range problems {
		u.Malformed = append(u.Malformed, report.Finding{
			Rule: report.Directive, Level: report.Defect, Position: at(p.Pos), Message: p.Message,
			Package: u.Path, Function: functionAt(pass.TypesInfo, file, p.Pos),
		})
	}
}

// functionAt names the function around pos as findings do, as in "Service.Card".
func functionAt(info *types.Info, file *ast.File, pos token.Pos) string {
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || pos < function.Pos() || pos >= function.End() {
			continue
		}
		if function.Recv == nil {
			return function.Name.Name
		}
		receiver := info.TypeOf(function.Recv.List[0].Type)
		if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		return types.Unalias(receiver).(*types.Named).Obj().Name() + "." + function.Name.Name
	}
	return ""
}

// Encode returns the same bytes for the same unit, in a form that only the same build of cachevet can read.
func (u *Unit) Encode() []byte {
	line, _ := json.Marshal(u.header) // it holds only strings, numbers and lists
	return slices.Concat(line, []byte("\n"), u.code)
}

// DecodeUnit reads what [Unit.Encode] wrote, and keeps a part of data.
func DecodeUnit(data []byte) (*Unit, error) {
	line, code, _ := bytes.Cut(data, []byte("\n"))
	u := new(Unit)
	u.setCode(code)
	if err := json.Unmarshal(line, &u.header); err != nil {
		return nil, fmt.Errorf("decoding a package's analysis: %w", err)
	}
	return u, nil
}
