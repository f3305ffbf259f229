package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/skeleton"
)

// outline is the text of a package's declarations.
type outline struct {
	skeleton.Package
	// imports are those that the declarations mention.
	imports []*Package
	err     error
	// key changes whenever the types of the declarations may, and so with the keys of those imports.
	key diskcache.Key
}

func (program *Program) readOutline(p *Package) *outline {
	o := new(outline)
	program.cores <- struct{}{}
	o.Package, o.err = program.skeletonOf(p)
	<-program.cores
	for _, path := range o.Imports {
		if imported := p.imported(path); imported != nil {
			o.imports = append(o.imports, imported)
		}
	}
	o.key = program.keyOf(p, o.Files, o.imports, fmt.Sprint(o.err))
	return o
}

// skeletonOf reads no file of a published package that it has seen before.
func (program *Program) skeletonOf(p *Package) (skeleton.Package, error) {
	identity := []string{"skeleton", fmt.Sprint(p.listed.ImportMap)}
	for _, imported := range p.Imports {
		identity = append(identity, imported.Path, imported.listed.Name)
	}
	read := sync.OnceValues(func() ([]skeleton.File, error) { return program.readFiles(p) })
	if program.isPublished(p) {
		identity = slices.Concat(identity, []string{program.env.GOVERSION}, p.files)
	} else if files, err := read(); err == nil {
		identity = append(identity, contentKey(files).String())
	}
	return diskcache.Get(program.cache, diskcache.KeyOf(identity...), func() (skeleton.Package, error) {
		files, err := read()
		if err != nil {
			return skeleton.Package{}, err
		}
		return skeleton.Of(files, p.nameOfImport)
	})
}

// isPublished reports whether the names of the package's files decide their content: it lies in the module cache,
// whose paths hold the version, or in the standard library of a Go release.
func (program *Program) isPublished(p *Package) bool {
	if slices.ContainsFunc(p.files, func(file string) bool { return program.Overlay[file] != "" }) {
		return false
	}
	if p.listed.Standard {
		return !strings.Contains(program.env.GOVERSION, "devel")
	}
	return p.Module != nil && !p.Module.Main && strings.HasPrefix(p.Dir, program.env.GOMODCACHE+string(filepath.Separator))
}

func (program *Program) readFiles(p *Package) ([]skeleton.File, error) {
	var files []skeleton.File
	for _, name := range p.files {
		source, err := os.ReadFile(program.Overlay.Path(name))
		if err != nil {
			return nil, err
		}
		files = append(files, skeleton.File{Name: name, Source: source})
	}
	return files, nil
}

func (p *Package) nameOfImport(path string) string {
	if imported := p.imported(path); imported != nil {
		return imported.listed.Name
	}
	return ""
}

func contentKey(files []skeleton.File) diskcache.Key {
	var parts [][]byte
	for _, file := range files {
		parts = append(parts, []byte(file.Name), file.Source)
	}
	return diskcache.KeyOf(parts...)
}

// keyOf hashes all that type-checking the files as the package p depends on.
func (program *Program) keyOf(p *Package, files []skeleton.File, imports []*Package, more string) diskcache.Key {
	parts := []string{
		contentKey(files).String(), more, program.env.GOARCH, p.Path, p.listed.Name, p.goVersion(),
		fmt.Sprint(p.usesC, p.err, p.listed.ImportMap),
	}
	if p.Module != nil {
		parts = append(parts, fmt.Sprint(p.Module.Path, p.Module.Version == ""))
	}
	for _, o := range atOnce(imports, func(imported *Package) *outline { return imported.outline() }) {
		parts = append(parts, o.key.String())
	}
	return diskcache.KeyOf(parts...)
}

// atOnce calls get for all packages concurrently.
func atOnce[T any](packages []*Package, get func(*Package) T) []T {
	results := make([]T, len(packages))
	var running sync.WaitGroup
	for i, p := range packages {
		running.Go(func() { results[i] = get(p) })
	}
	running.Wait()
	return results
}
