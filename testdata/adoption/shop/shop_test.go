package shop

// Only some front ends load tests, so nothing here may count.

//cachevet:nonsense
var fixture = Product{Margin: 1}

func seed(id string) { nameCache["name:"+id] = fixture.Name }
