package cache

import (
	"context"
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/cache/internal/local"
)

// A status is what the source said about one id. The zero status means missing.
type status[S comparable] struct {
	mark      local.Mark
	visibleTo func(S) bool
	err       error
}

func (s *status[S]) answered() bool { return !s.mark.Missing() || s.err != nil }

// setStatus vets a row of the source's answer. A bad row fails its own readers only.
func setStatus[S, K comparable](s *status[S], state *State[S, K]) {
	var fault string
	switch {
	case s.answered():
		fault = "returned the id twice"
	case state.Err != nil:
		s.err = sourceError{state.Err}
		return
	case state.Version == 0 && state.Stamp == "":
		fault = "returned version 0 and no stamp; versions start at 1"
	case state.Version != 0 && state.Stamp != "":
		fault = "returned both a version and a stamp"
	case state.VisibleTo == nil:
		fault = "returned a nil VisibleTo"
	case state.Version != 0:
		s.mark, s.visibleTo = local.Version(state.Version), state.VisibleTo
		return
	default:
		s.mark, s.visibleTo = local.Stamp(state.Stamp), state.VisibleTo
		return
	}
	*s = status[S]{err: fmt.Errorf("%w: it %s", ErrBadSource, fault)}
}

var errSpelling = fmt.Errorf("%w: it left the id out and returned one that was not asked for; return each id in the spelling that it was given", ErrBadSource)

// callError is the error of a call that answered so many of the ids asked for,
// and returned rows for so many others. Such a row may be the answer for an id
// that looks missing.
func callError(err error, asked, answered, strays int) error {
	switch {
	case err != nil:
		return sourceError{err}
	case strays > 0 && answered < asked:
		return errSpelling
	}
	return nil
}

// A sourceError is a failure of the source. It matches what its cause does,
// except the two errors that are answers: a failure is never "not found".
type sourceError struct{ cause error }

func (e sourceError) Error() string { return e.cause.Error() }

func (e sourceError) Is(target error) bool {
	return target != ErrNotFound && target != ErrRefused && errors.Is(e.cause, target)
}

func (e sourceError) As(target any) bool { return errors.As(e.cause, target) }

// readError says which step of which read failed.
func readError(step string, key Key, err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s %s: the source did not answer in time (if it shares a connection pool "+
			"with callers who hold transactions open, give it a small pool of its own): %w", step, key, err)
	}
	return fmt.Errorf("%s %s: %w", step, key, err)
}
