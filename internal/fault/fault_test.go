package fault

import (
	"errors"
	"strings"
	"testing"
)

func TestGuardNamesTheStageAndTheFunction(t *testing.T) {
	err := Guard("pass gvn", "main", func() error { panic("on purpose") })
	bug, ok := errors.AsType[*Error](err)
	if !ok || bug.Error() != "internal error in pass gvn on function main: on purpose" || !strings.Contains(string(bug.Stack), t.Name()) {
		t.Errorf("got %#v", err)
	}
}
