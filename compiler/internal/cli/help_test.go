package cli

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestManualShowsTheHelp(t *testing.T) {
	if !strings.Contains(tooltest.Read(t, "../../../docs/cli.md"), "```text\n"+HelpText("")+"```\n") {
		t.Error("docs/cli.md is out of step; paste in the output of sysy --help")
	}
}
