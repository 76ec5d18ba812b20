package sema

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Calls above a function's definition name its prototype. So a header is checked
// alike wherever the body turns out to be, and Resolve finds that afterwards.

type prototype struct {
	pos       source.Pos
	elsewhere *Symbol // the function, if the unit does not define it
}

// Resolve returns the function that a prototype stands for, and any other symbol as it is.
func (p *Program) Resolve(s *Symbol) *Symbol {
	if !s.IsPrototype {
		return s
	}
	b := p.bindingOf(s)
	if b.symbol.IsPrototype {
		return b.prototype.elsewhere
	}
	return b.symbol
}

// redeclaredBy returns the overload that has the parameters of s, if one of the two is a prototype.
func (b *binding) redeclaredBy(s *Symbol) *binding {
	for ; b != nil && s.Kind == Function; b = b.earlier {
		if b.symbol.Kind == Function && (s.IsPrototype || b.symbol.IsPrototype) && s.hasParams(b.symbol.Params) {
			return b
		}
	}
	return nil
}

// redeclare checks s against an earlier declaration of it, and reports whether s is its definition.
func (c *checker) redeclare(pos source.Pos, s *Symbol, earlier *binding) bool {
	switch declared := earlier.symbol; {
	case !s.hasResultOf(declared):
		c.conflicts(pos, s, earlier)
	case s.Static && !declared.Static:
		c.errorWithNotes(pos, fmt.Sprintf("'%s' is static here, but not where it is first declared", s.Name), c.noteAt(earlier, "that is here"))
	default:
		s.Link, s.Static = declared.Link, declared.Static
		return !s.IsPrototype
	}
	return false
}

// hasResultOf compares results as they are declared, which is without a shape.
func (s *Symbol) hasResultOf(other *Symbol) bool {
	return s.Type.Basic == other.Type.Basic && s.Type.IsTensor == other.Type.IsTensor
}

func (c *checker) conflicts(pos source.Pos, s *Symbol, other *binding) {
	message := fmt.Sprintf("'%s' is declared as %s here, which is not its type", s.Name, s.signature())
	c.errorWithNotes(pos, message, c.noteAt(other, "it is "+other.symbol.signature()))
}

// resolvePrototypes finds the functions that the unit declares and does not define.
func (c *checker) resolvePrototypes() {
	var called map[string]bool
	for _, b := range c.prototypes {
		s := b.symbol
		if !s.IsPrototype {
			continue
		}
		external := *s
		external.Home, external.IsPrototype = External, false
		b.prototype.elsewhere = &external
		if called == nil {
			called = c.calledPrototypes()
		}
		if called[s.Link] && !c.log.Full() {
			c.findElsewhere(b)
		}
	}
}

// calledPrototypes returns the links of those that a function calls, or names in inline assembly.
func (c *checker) calledPrototypes() map[string]bool {
	called := map[string]bool{}
	for _, d := range c.Definitions {
		for _, s := range d.uses {
			if s.IsPrototype {
				called[s.Link] = true
			}
		}
		for _, word := range d.mentions {
			called[word] = true
		}
	}
	return called
}

// findElsewhere looks for a function in the libraries and the runtime. If it is not there, it must come from another input.
func (c *checker) findElsewhere(b *binding) {
	s, pos := b.symbol, b.prototype.pos
	if s.Static {
		c.log.Errorf(pos, "the static function '%s' is called, but never defined", s.Name)
		return
	}
	if b.hidden != nil {
		c.findHidden(b)
		return
	}
	// Beside a definition of the same name, this is a slip in the parameters, and no function of another input.
	for other := c.globals[s.Name]; other != nil; other = other.earlier {
		if !other.symbol.IsPrototype {
			c.errorWithNotes(pos, s.signature()+" is called, but never defined", c.noteAt(other, "this defines "+other.symbol.signature()))
			return
		}
	}
	if f := lang.FindRuntime(s.Link); f != nil && f.Implicit {
		c.log.Errorf(pos, "'%s' is reserved for the compiler's own calls; define it here, or use another name", s.Name)
	}
}

// findHidden takes the imported or the runtime's function that a prototype repeats.
func (c *checker) findHidden(b *binding) {
	s, pos := b.symbol, b.prototype.pos
	if c.isAmbiguous(pos, b.hidden) {
		return
	}
	for other := b.hidden; other != nil; other = other.earlier {
		if other.symbol.Kind == Function && s.hasParams(other.symbol.Params) && s.hasResultOf(other.symbol) {
			b.prototype.elsewhere = other.symbol
			return
		}
	}
	c.conflicts(pos, s, b.hidden)
}
