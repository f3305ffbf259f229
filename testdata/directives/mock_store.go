package directives

//cachevet:nonsense // want `unknown directive`
var mocked int
