package ir

import "iter"

// Op says what a Node does, and what its Kids are.
type Op uint8

// Expressions, then statements.
const (
	Unknown Op = iota // a value that was left out, such as a large table of constants
	Const             // Text
	Zero              // nil, or the zero value of Type
	Local             // the variable Index; with Defines, a new one
	Global            // Symbol
	FuncRef           // Symbol; a method has its receiver as a kid, unless it is a method expression
	Closure           // the literal whose Func has the Symbol
	Field             // x.Symbol, where x is a struct or points to one
	Index             // x[i]
	Reslice           // x[low:high]; an absent bound is Zero. Clipped is set by a third index
	Deref             // *x
	Addr              // &x
	Unary             // Text x
	Binary            // x Text y
	Call              // a function, then its arguments; variadic ones are one List
	Builtin           // Text, and its arguments
	Convert           // Type(x)
	Assert            // x.(Type)
	Receive           // <-x
	Record            // a struct of Entries
	Entry             // Symbol: x
	List              // a slice or array of its elements
	MapOf             // a map of keys and values in turn
	Block             // its statements
	Assign            // Index targets, then their values; a blank target is Unknown
	If                // condition, then, else
	Loop              // condition, post statement, body, then the Locals that carry a value from turn to turn
	Range             // key, value, collection, body, then such Locals
	Jump              // to the Label with the same Index: break, continue and goto
	Label             // Index
	Return            // its results, or none
	Go                // a call
	Defer             // a call
	Send              // channel, value
)

// Flag qualifies a Node.
type Flag uint8

// The flags.
const (
	Defines   Flag = 1 << iota // of a Local
	CommaOK                    // an Index, Assert or Receive that also tells whether it succeeded
	Clipped                    // of a Reslice
	Discarded                  // a Call whose results nothing reads
)

// A Node is an expression or a statement.
type Node struct {
	Op           Op
	Flags        Flag
	Line, Column int32
	Index        int32
	// Type is never nil. With CommaOK it is that of the value.
	Type   *Type
	Symbol *Symbol
	Kids   []*Node
}

// Has reports whether n has the flag.
func (n *Node) Has(flag Flag) bool { return n.Flags&flag != 0 }

// Text returns a constant's value, or the name of an operator or a built-in function.
func (n *Node) Text() string { return n.Symbol.Name }

// Callee returns the declared function or method that a Call names, or nil.
func (n *Node) Callee() *Symbol {
	if n.Op == Call && n.Kids[0].Op == FuncRef {
		return n.Kids[0].Symbol
	}
	return nil
}

// Receiver returns the receiver that a Call names its method on, or nil.
func (n *Node) Receiver() *Node {
	if n.Callee() != nil && len(n.Kids[0].Kids) > 0 {
		return n.Kids[0].Kids[0]
	}
	return nil
}

// Argument returns what a Call passes for a parameter, counting any receiver as the first; or nil.
func (n *Node) Argument(i int) *Node {
	if receiver := n.Receiver(); receiver != nil {
		if i == 0 {
			return receiver
		}
		i--
	}
	if i+1 < len(n.Kids) {
		return n.Kids[i+1]
	}
	return nil
}

// Sides returns the targets and the values of an Assign.
func (n *Node) Sides() (targets, values []*Node) { return n.Kids[:n.Index], n.Kids[n.Index:] }

// All yields n and the nodes within it, but not those of function literals.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.walk(yield) {
			return false
		}
	}
	return true
}
