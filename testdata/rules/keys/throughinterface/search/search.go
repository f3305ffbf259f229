package search

type Output interface{ Emit(text string) }

type Query struct{ Text string }

func (q Query) Describe(out Output) { out.Emit(q.Text) }
