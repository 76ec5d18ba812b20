// Package fault turns the compiler's own bugs into errors.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Error is a bug in the compiler, as opposed to a mistake in its input.
type Error struct {
	Stage string // a pass, or a larger step
	Func  string // the function being compiled, if any
	Cause any
	Stack []byte // of a panic
}

func (e *Error) Error() string {
	if e.Func == "" {
		return fmt.Sprintf("internal error in %s: %v", e.Stage, e.Cause)
	}
	return fmt.Sprintf("internal error in %s on function %s: %v", e.Stage, e.Func, e.Cause)
}

// Guard calls work, and returns a panic in it as an *Error.
func Guard(stage, function string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Error{stage, function, cause, debug.Stack()}
		}
	}()
	return work()
}
