package main_test

import (
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// shop has a main package, which sees Article only through another package.
func shop(t *testing.T, settings string) string {
	return testproject.Module(t, testproject.Files{
		".cachevet.yaml": settings,
		"model/model.go": "package model\n\nimport \"net/url\"\n\ntype Article struct{ Margin, Edition int; Link *url.URL }\n",
		"kv/kv.go":       "package kv\n\nimport _ \"example.com/m/model\"\n\ntype Client interface{ Drop(key string) }\n",
		"main.go":        testproject.Importing("main", "example.com/m/kv") + "\nfunc main() {}\n",
		"pro.go":         "//go:build pro\n\npackage main\n\ntype Licence struct{ Serial string }\n",
	})
}

func TestAnEntryThatMatchesNothingFailsTheRun(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, check func(string) result) {
		check(shop(t, `forbidden: [Article.Margin, model.article.margin, Userinfo.password, Licence.Serial]
versions: [Edition]
stores: [{signature: example.com/m/kv.Client.Drop(key), op: evict}]
`)).expect(t)

		r := check(shop(t, `forbidden:
  - Article.Margin
  - Article.Margn
versions: [Page.Edition]
stores: [{signature: example.com/m/kv.Client.Delete(key), op: evict}]
modules: [example.com/absent]
`))
		r.expectError(t, `.cachevet.yaml:3: forbidden: "Article.Margn" matches no field`)
		r.expectError(t, `.cachevet.yaml:4: versions: "Page.Edition" matches no field`)
		r.expectError(t, `.cachevet.yaml:5: stores: "example.com/m/kv.Client.Delete" matches no function or method`)
		r.expectError(t, `.cachevet.yaml:6: modules: "example.com/absent" matches no imported package`)
	})
}

func TestAnEntryMayServeAnotherPackageOrModule(t *testing.T) {
	dir := shop(t, "forbidden: [Article.Margin, Job.Secret]\n")
	testproject.Write(t, dir, testproject.Files{
		"leaf/leaf.go": "package leaf\n",
		"jobs/go.mod":  testproject.GoMod("example.com/jobs"), "jobs/jobs.go": "package jobs\n\ntype Job struct{ Secret string }\n",
	})
	run(t, dir, cachevet, "./leaf").expect(t)
	run(t, dir, cachevet, "-all-modules").expect(t)
	vet(t, dir, "./leaf").expect(t)
}

func TestAFieldMayBeNamedByItsPackagesNameOrPath(t *testing.T) {
	const source = `package shop

type Product struct{ ID, Margin string }

var productCache = map[string]Product{}

func Keep(p Product) { productCache["product:public:"+p.ID] = p }
`
	for _, entry := range []string{"shop.Product.Margin", "store.Product.Margin", "example.com/m/store.Product.Margin"} {
		dir := testproject.Module(t, testproject.Files{".cachevet.yaml": "forbidden: [" + entry + "]\n", "store/shop.go": source})
		run(t, dir, cachevet).expect(t, "store/shop.go projection")
	}
}

func TestATraceIsPrintedOnEveryRun(t *testing.T) {
	dir := testproject.Module(t, testproject.Files{"lib.go": testproject.Sound("lib")})
	quiet := run(t, dir, cachevet).output
	if traced := run(t, dir, "CACHEVET_TRACE=Title", cachevet).output; traced == quiet {
		t.Errorf("no trace in %q", traced)
	}
}
