package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// longFunction is the number of lines from which a function's variables are left in memory. Lifting them to
// registers takes time and space in proportion to variables times blocks.
const longFunction = 4000

// build makes the SSA of the package and lists its functions.
func (p *program) build() {
	var declared, long []*types.Func
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if object, ok := p.Info.Defs[decl.Name].(*types.Func); ok {
					if declared = append(declared, object); p.isLong(decl) {
						long = append(long, object)
					}
				}
			}
		}
	}
	p.ssa = p.buildBodies(0, func(code ast.Node) bool { return !p.isLong(code) })
	p.inits = []*ssa.Function{p.ssa.Func("init")}
	if len(long) > 0 || slices.ContainsFunc(p.Info.InitOrder, func(init *types.Initializer) bool { return p.isLong(init.Rhs) }) {
		apart := p.buildBodies(ssa.NaiveForm, p.isLong)
		p.inits = append(p.inits, apart.Func("init"))
		p.long = map[*types.Func]*ssa.Function{}
		for _, object := range long {
			p.long[object] = apart.Prog.FuncValue(object)
		}
	}
	for _, object := range declared {
		p.list(p.function(object))
	}
	for _, init := range p.inits {
		for _, closure := range init.AnonFuncs {
			p.list(closure)
		}
	}
}

// isLong reports whether a declaration is a long function, or a variable's initialiser holds one.
func (p *program) isLong(code ast.Node) (long bool) {
	ast.Inspect(code, func(node ast.Node) bool {
		if node == nil || p.Fset.PositionFor(node.End(), false).Line-p.Fset.PositionFor(node.Pos(), false).Line < longFunction {
			return false
		}
		switch node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			long = true
		}
		return !long
	})
	return long
}

// buildBodies builds the package with the wanted functions' bodies and variables' initialisers only.
func (p *program) buildBodies(mode ssa.BuilderMode, wanted func(ast.Node) bool) *ssa.Package {
	prog := ssa.NewProgram(p.Fset, mode)
	p.declareImports(prog)
	// Files may be fewer than those that were type-checked; so must the initialisers be.
	info := *p.Info
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
		return !wanted(init.Rhs) || !slices.ContainsFunc(p.Files, func(file *ast.File) bool {
			return file.FileStart <= init.Rhs.Pos() && init.Rhs.Pos() < file.FileEnd
		})
	})
	info.FileVersions = map[*ast.File]string{}
	files := make([]*ast.File, len(p.Files))
	for i, file := range p.Files {
		files[i] = withBodies(*file, func(decl *ast.FuncDecl) bool {
			object, _ := p.Info.Defs[decl.Name].(*types.Func)
			return wanted(decl) && (object == nil || !isWireMethod(object))
		})
		info.FileVersions[files[i]] = p.Info.FileVersions[file]
	}
	pkg := prog.CreatePackage(p.Package, files, &info, false)
	pkg.Build()
	return pkg
}

// declareImports gives prog the imported functions and variables that the package uses. Left to itself, SSA
// makes every function and method of every import, which for a large API costs more than the package does.
func (p *program) declareImports(prog *ssa.Program) {
	stubs := map[*types.Package]*ast.File{}
	for _, imported := range p.Package.Imports() {
		stubs[imported] = new(ast.File)
	}
	info, declared := &types.Info{Defs: map[*ast.Ident]types.Object{}}, map[types.Object]bool{}
	for name, object := range p.Info.Uses {
		stub := stubs[object.Pkg()]
		if stub == nil || object.Parent() != object.Pkg().Scope() || declared[object] {
			continue
		}
		declared[object], info.Defs[name] = true, object
		switch object.(type) {
		case *types.Func:
			stub.Decls = append(stub.Decls, &ast.FuncDecl{Name: name})
		case *types.Var:
			stub.Decls = append(stub.Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{name}}}})
		}
	}
	for imported, stub := range stubs {
		prog.CreatePackage(imported, []*ast.File{stub}, info, true)
	}
}

// withBodies works on copies, because other analyzers share the syntax.
func withBodies(file ast.File, wanted func(*ast.FuncDecl) bool) *ast.File {
	file.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && !wanted(decl) {
			bare := *decl
			bare.Body = nil
			file.Decls[i] = &bare
		}
	}
	return &file
}

func (p *program) function(object *types.Func) *ssa.Function {
	if fn := p.long[object]; fn != nil {
		return fn
	}
	return p.ssa.Prog.FuncValue(object)
}

func (p *program) list(fn *ssa.Function) {
	if fn != nil && len(fn.Blocks) > 0 {
		p.functions = append(p.functions, fn)
		for _, closure := range fn.AnonFuncs {
			p.list(closure)
		}
	}
}
