package directives

type Page struct{ ID, EditorNote string }

var aCache, bCache, cCache, dCache, eCache, fCache, gCache map[string]Page

func Above(p Page) {
	//cachevet:ignore projection the note is public here
	aCache["a:public:"+p.ID] = p
}

func Trailing(p Page) {
	bCache["b:public:"+p.ID] = p //cachevet:ignore projection the note is public here
	cCache["c:public:"+p.ID] = p // want `projection: `
}

//cachevet:ignore projection covers the first finding only
func OnlyOne(p Page) {
	dCache["d:public:"+p.ID] = p
	eCache["e:public:"+p.ID] = p // want `projection: `
}

func OtherRule(p Page) {
	//cachevet:ignore keyscope the wrong rule // want `directive: ignore silences no keyscope finding`
	fCache["f:public:"+p.ID] = p // want `projection: `
}

func OtherStatement(p Page) {
	//cachevet:ignore projection too far up // want `directive: ignore silences no projection finding`
	id := p.ID
	gCache["g:public:"+id] = p // want `projection: `
}
