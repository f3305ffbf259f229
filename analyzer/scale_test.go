package analyzer_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
)

// scaledFamily has a table of its own, a write that evicts it and one that forgets to.
const scaledFamily = `
func (s *Site) Title#(id string) (title string, err error) {
	if hit, ok := s.Cache.Load("title#:public:" + id); ok { return hit.(string), nil }
	if err = s.DB.QueryRow("SELECT title FROM table# WHERE id = ?", id).Scan(&title); err == nil { s.Cache.Store("title#:public:"+id, title) }
	return title, err
}
func (s *Site) Rename#(id, title string) error {
	if _, err := s.DB.Exec("UPDATE table# SET title = ? WHERE id = ?", title, id); err != nil { return err }
	s.Cache.Delete("title#:public:" + id)
	return nil
}
func (s *Site) Remove#(id string) error {
	_, err := s.DB.Exec("DELETE FROM table# WHERE id = ?", id)
	return err
}
`

const scaledSite = "import \"database/sql\"\nimport \"sync\"\ntype Site struct{ DB *sql.DB; Cache sync.Map }\n"

// benchmarkProgram times all but parsing and type checking.
func benchmarkProgram(b *testing.B, program []generatedPackage, forgotten int) {
	b.Helper()
	passes := newTypeChecker().check(b, program)
	b.ReportAllocs()
	for b.Loop() {
		if found := linkPasses(b, passes).Findings; len(found) != forgotten || found[0].Rule != report.Invalidation {
			b.Fatalf("%d findings, want %d forgotten evictions; the first: %+v", len(found), forgotten, found[:min(1, len(found))])
		}
	}
}

// BenchmarkFamilies keeps all families in one store, where each eviction could be for any of them.
func BenchmarkFamilies(b *testing.B) {
	for _, n := range []int{300, 3000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			benchmarkProgram(b, []generatedPackage{{"site", "package site\n" + scaledSite + repeat(n, scaledFamily)}}, n)
		})
	}
}

// BenchmarkPackageChain has a family in each package, and a write that is called through all packages above it.
func BenchmarkPackageChain(b *testing.B) {
	for _, n := range []int{50, 500} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			program := []generatedPackage{{"p0", "package p0\ntype Chain struct{}\nfunc (*Chain) Remove(string) error { return nil }\n"}}
			for i := 1; i <= n; i++ {
				name := fmt.Sprint("p", i)
				header := fmt.Sprintf("package %s\nimport below \"%s/p%d\"\n", name, generatedModule, i-1)
				program = append(program, generatedPackage{name, header + scaledSite + strings.ReplaceAll(scaledFamily+chainLink, "#", strconv.Itoa(i))})
			}
			benchmarkProgram(b, program, n)
		})
	}
}

const chainLink = `
type Chain struct{ Site *Site; Next *below.Chain }
func (c *Chain) Remove(id string) error {
	if err := c.Next.Remove(id); err != nil { return err }
	return c.Site.Remove#(id)
}
`
