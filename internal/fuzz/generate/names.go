package generate

import (
	"slices"
	"strings"
)

// plainPrefixes replace those of a draft's names that look like registers or IR types.
var plainPrefixes = map[string]string{
	"a": "arr", "c": "coef", "f": "fun", "i": "idx", "p": "arg", "t": "tmp", "v": "var", "x": "num",
}

// oddNames are legal, and trouble some assembler, IR or lexer. None is a keyword of C or C++, or in their libraries.
var oddNames = strings.Fields(`zero ra sp gp a0 a1 t0 t1 s0 s1 fa0 ft0 x1 x2 f1 ret call add li mv lw j
	entry label i32 i1 ptr define global alloc load store br phi jump fun decl text data bss L0 L1 bb0 bb1 then end
	iff If integer int_ floats returned while1 elsewhere constant void0 breaks main_ Main _ _1 x x_0 x_1 x_1_0 X e1 E p1 x0 ` +
	strings.Repeat("long_", 14) + "1 " + strings.Repeat("long_", 14) + "2 " + strings.Repeat("longer_", 43))

// A binding is a declared name. Its scope is the block that opens at one token, or 0 for a global, and ends at another.
type binding struct {
	name       string
	uses       []int // the first is its declaration
	block, end int
}

// bindings finds the names of a draft, where each is declared once, and ends in a number.
func (all tokens) bindings() (found []*binding) {
	byName, blocks := map[string]*binding{}, []int{0}
	for i, t := range all {
		switch b := byName[t.text]; {
		case t.is("{"):
			blocks = append(blocks, i)
		case t.is("}"):
			blocks = blocks[:len(blocks)-1]
		case t.is("(") && len(blocks) == 1 && all[all.partner(i)+1].is("{"): // Parameters belong to the body.
			blocks = append(blocks, all.partner(i)+1)
		case t.is(")") && len(blocks) == 2 && blocks[1] == i+1:
			blocks = blocks[:1]
		case b != nil:
			b.uses = append(b.uses, i)
		case t.isWord() && !t.isNumber() && t.text[len(t.text)-1] <= '9':
			b = &binding{name: t.text, uses: []int{i}, block: blocks[len(blocks)-1], end: len(all)}
			if b.block != 0 {
				b.end = all.partner(b.block)
			}
			byName[t.text], found = b, append(found, b)
		}
	}
	return found
}

// canTake reports whether b may have a name, given the bindings before it.
func (b *binding) canTake(name string, earlier []*binding) bool {
	isHidden := func(use int) bool { return b.uses[0] < use && use < b.end }
	return !slices.ContainsFunc(earlier, func(other *binding) bool {
		return other.name == name && (other.block == b.block || slices.ContainsFunc(other.uses, isHidden))
	})
}

// rename gives a draft its final names. Some are odd, and some hide others or are used again.
func (g *generator) rename(text tokens) {
	oddShare, againShare := 0, 0
	if g.has(Names) {
		oddShare = oneOf(g, 0, 0, 0, 40)
	}
	if g.has(Scopes) {
		againShare = oneOf(g, 0, 30, 80)
	}
	all := text.bindings()
	for i, b := range all {
		earlier := all[:i]
		prefix := strings.TrimRight(b.name, "0123456789")
		if plain, ok := plainPrefixes[prefix]; ok {
			b.name = plain + b.name[len(prefix):]
		}
		if odd := oneOf(g, oddNames...); g.chance(oddShare) && !slices.ContainsFunc(earlier, func(other *binding) bool { return other.name == odd }) {
			b.name = odd
		}
		if b.block != 0 && g.chance(againShare) {
			mustOutlast := g.chance(60)
			if other, ok := recent(g, earlier, func(other *binding) bool {
				return (!mustOutlast || other.uses[len(other.uses)-1] > b.end) && b.canTake(other.name, earlier)
			}); ok {
				b.name = other.name
			}
			name := oneOf(g, "main", "getint", "putch", "putarray")
			if g.has(Names) && g.chance(3) && b.canTake(name, earlier) && !slices.ContainsFunc(text[b.uses[0]:b.end], func(t token) bool { return t.is(name) }) {
				b.name = name
			}
		}
		for _, use := range b.uses {
			text[use].text = b.name
		}
	}
}
