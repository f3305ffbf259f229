package directives

//cachevet:nocache a typo // want `directive: unknown directive "nocache"`
var a int

//cachevet:notcache // want `directive: notcache lacks its reason`
var b int

//cachevet:scope // want `directive: scope lacks its name and its reason`
var c int

//cachevet:stale soon it is only a count // want `directive: stale window "soon" is not a positive duration`
var d int

//cachevet:ignore keyscopes a typo // want `directive: unknown rule "keyscopes"`
var e int

// cachevet:notcache a space makes it a plain comment // want `directive: this comment has no effect`
var f int

func g() {
	println()
	//cachevet:ignore keyscope nothing follows // want `directive: ignore annotates nothing`
}

// Prose about cachevet: it may say //cachevet:ignore and is left alone.
type tagged struct {
	A string `cachevet:"forbiden"`           // want `directive: unknown tag value "forbiden"`
	B string `cachevet:forbidden`            // want `directive: malformed struct tag`
	C string `json:"c",cachevet:"forbidden"` // want `directive: malformed struct tag`
	D string `Cachevet:"version"`            // want `directive: malformed struct tag`
	E string `json:"cachevet" cachevet:"scope, Version"`
}
