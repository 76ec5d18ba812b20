package layout_test

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/opttest"
)

func TestPasses(t *testing.T) { opttest.Run(t, opt.Pipeline) }
