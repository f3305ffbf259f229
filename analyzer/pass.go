package analyzer

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/internal/workspace"
)

// program is the package fact: a package and all below it. Drivers give a pass only the facts of its direct imports,
// so each package passes on what it received.
type program struct {
	// Units are encoded, each after those that it imports.
	Units []encodedUnit
	// Reported identifies the findings that those packages have reported.
	Reported []string
}

type encodedUnit struct {
	Path string
	Data []byte
	// unit spares a driver that keeps facts in memory from decoding Data for each importer.
	unit *Unit
}

func (*program) AFact() {}

func (p *program) String() string { return fmt.Sprintf("program of %d packages", len(p.Units)) }

// linked is what one package has to report.
type linked struct {
	*Result
	// unmatched are faults of the configuration, which are reported at clause, a package clause.
	unmatched []string
	clause    token.Pos
}

// linkPass links a package with all that it imports. A main package is a whole program, and reports all that no
// package below it could tell. It returns nil for a package that is not read from source.
func linkPass(pass *analysis.Pass, c Config, accepted baseline.Baseline) (*linked, error) {
	files := sourceFiles(pass)
	isMain := pass.Pkg.Name() == "main"
	if len(files) == 0 || isMain && strings.HasSuffix(pass.Pkg.Path(), ".test") || !readsPackage(c, pass) {
		return nil, nil
	}
	own, err := Compile(pass, c)
	if err != nil {
		return nil, err
	}
	fact := importedProgram(pass)
	units, err := fact.decode()
	if err != nil {
		return nil, err
	}
	units = append(units, own)
	fact.Units = append(fact.Units, encodedUnit{own.Path, own.Encode(), own})

	l := &linked{Result: &Result{}, clause: files[0].Package}
	if !own.Dependency {
		p := part{own: own, units: units, isMain: isMain}
		p.programs = sync.OnceValue(p.countPrograms)
		if l.Result, err = p.result(c, accepted); err != nil {
			return nil, err
		}
		l.Findings = slices.DeleteFunc(l.Findings, func(f report.Finding) bool {
			return slices.Contains(fact.Reported, identify(f)) || p.leavesToMain(f)
		})
		if len(c.Entries()) > 0 && (isMain || p.programs() == 0) {
			l.unmatched = Unmatched(units, c, p.dir())
		}
	}
	for _, f := range l.Findings {
		fact.Reported = append(fact.Reported, identify(f))
	}
	if !isMain {
		pass.ExportPackageFact(fact)
	}
	return l, nil
}

// identify leaves out the message, which may say more once more of the program is in view.
func identify(f report.Finding) string {
	return fmt.Sprintf("%s:%d:%d %s %s", f.Position.File, f.Position.Line, f.Position.Column, f.Rule, f.Subject)
}

// importedProgram joins the facts of the imports, but for those that only tests have.
func importedProgram(pass *analysis.Pass) *program {
	joined := new(program)
	have := map[string]bool{}
	for _, file := range sourceFiles(pass) {
		for _, spec := range file.Imports {
			var fact program
			name := pass.TypesInfo.PkgNameOf(spec)
			if name == nil || have[name.Imported().Path()] || !pass.ImportPackageFact(name.Imported(), &fact) {
				continue
			}
			for _, u := range fact.Units {
				if !have[u.Path] {
					have[u.Path] = true
					joined.Units = append(joined.Units, u)
				}
			}
			joined.Reported = append(joined.Reported, fact.Reported...)
		}
	}
	slices.Sort(joined.Reported)
	joined.Reported = slices.Compact(joined.Reported)
	return joined
}

func (p *program) decode() ([]*Unit, error) {
	var units []*Unit
	for i := range p.Units {
		if encoded := &p.Units[i]; encoded.unit == nil {
			var err error
			if encoded.unit, err = DecodeUnit(encoded.Data); err != nil {
				return nil, err
			}
		}
		units = append(units, p.Units[i].unit)
	}
	return units, nil
}

// part is one package's place in the user's code, which decides what it reports.
type part struct {
	own    *Unit
	units  []*Unit
	isMain bool
	// programs counts the main packages of the workspace. No driver tells a pass, so it looks at the disk, and only when it must.
	programs func() int
}

func (p part) dir() string { return filepath.Dir(p.own.Files[0]) }

func (p part) countPrograms() int {
	w, _ := workspace.Find(p.dir()) // the go command has read the same files
	return len(w.Programs())
}

func (p part) result(c Config, accepted baseline.Baseline) (*Result, error) {
	only := p.own.Path
	if p.isMain {
		only = ""
	}
	found, err := linkCode(p.units, c, only)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, u := range p.units {
		wanted[u.Path] = u == p.own || p.isMain && !u.Dependency
	}
	j := judge{units: p.units, config: c, accepted: accepted, wanted: func(path string) bool { return wanted[path] }, seesAllUses: p.seesAllUses}
	return j.result(found), nil
}

// seesAllUses keeps an ignore from being called unused when only another program needs it.
func (p part) seesAllUses(path string) bool {
	if p.isMain {
		return path == p.own.Path || p.programs() == 1
	}
	return path == p.own.Path && p.programs() == 0
}

// leavesToMain reports whether a finding in an imported package can wait. Many importers may show it, and a main
// package reports it once. The core rules never wait, since a run on one package would lose them.
func (p part) leavesToMain(f report.Finding) bool {
	core := f.Rule == report.KeyScope || f.Rule == report.Projection || f.Rule == report.VersionCheck
	return !p.isMain && f.Package != p.own.Path && !core && p.programs() > 0
}
