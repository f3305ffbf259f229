package history

import (
	"sync"
	"sync/atomic"

	"github.com/anishathalye/porcupine"
)

// A Step is an operation on a model. A write returns the next state; a read
// reports whether the state explains what it saw.
type Step[State comparable] func(State) (next State, possible bool)

// A Log is a history whose writes may overlap. The model starts as the zero State.
type Log[State comparable] struct {
	clock atomic.Int64

	mu  sync.Mutex
	ops []porcupine.Operation
}

// Record runs an operation and notes when it began and ended.
func (l *Log[State]) Record(run func() (Step[State], error)) error {
	call := l.clock.Add(1)
	step, err := run()
	op := porcupine.Operation{Input: step, Call: call, Return: l.clock.Add(1)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ops = append(l.ops, op)
	return err
}

// Linearizable reports whether each operation could have taken effect at one
// moment while it ran.
func (l *Log[State]) Linearizable() bool { return linearizable[State](l.ops) }

func linearizable[State comparable](ops []porcupine.Operation) bool {
	return porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return *new(State) },
		Step: func(state, input, _ any) (bool, any) {
			before, _ := state.(State)
			step, _ := input.(Step[State])
			next, possible := step(before)
			return possible, next
		},
	}, ops)
}
