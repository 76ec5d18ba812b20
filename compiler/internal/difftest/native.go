package difftest

import (
	"context"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func (c *Checker) checkBackEnd(ctx context.Context, s *subject, m *ir.Module, build Build) error {
	return nil
}
