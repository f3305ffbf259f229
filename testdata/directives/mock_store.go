package directives

//cachevet:nonsense
var mocked int
