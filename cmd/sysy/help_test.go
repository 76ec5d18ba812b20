package main

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestManualShowsTheHelp(t *testing.T) {
	help := tooltest.Try(t, "", tooltest.Sysy(t), "--help").Stdout
	if !strings.Contains(tooltest.Read(t, "../../docs/cli.md"), "```text\n"+help+"```\n") {
		t.Error("docs/cli.md is out of step; paste in the output of sysy --help")
	}
}
