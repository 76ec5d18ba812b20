package generate

import (
	"slices"
	"strings"
	"sync"
)

// plainPrefixes replace those of a draft's names that look like registers or IR types.
var plainPrefixes = map[string]string{
	"a": "arr", "c": "coef", "f": "fun", "i": "idx", "p": "arg", "t": "tmp", "v": "var", "x": "num",
}

// oddNames are legal, and trouble some assembler, IR or lexer. None is a keyword of C or C++, or in their libraries.
var oddNames = sync.OnceValue(func() []string {
	return strings.Fields(`zero ra sp gp a0 a1 t0 t1 s0 s1 fa0 ft0 x1 x2 f1 ret call add li mv lw j
	entry label i32 i1 ptr define global alloc load store br phi jump fun decl text data bss L0 L1 bb0 bb1 then end
	iff If integer int_ floats returned while1 elsewhere constant void0 breaks main_ Main _ _1 x x_0 x_1 x_1_0 X e1 E p1 x0 ` +
		strings.Repeat("long_", 14) + "1 " + strings.Repeat("long_", 14) + "2 " + strings.Repeat("longer_", 43))
})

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

// reusedName returns an earlier name, or one of the runtime's, that the local b can take without hiding a use.
func (g *generator) reusedName(text tokens, b *binding, earlier []*binding) (string, bool) {
	isTaken := map[string]bool{}
	for _, t := range text[b.uses[0]:b.end] {
		isTaken[t.text] = true
	}
	for _, other := range earlier {
		isTaken[other.name] = isTaken[other.name] || other.block == b.block
	}
	if name := oneOf(g, "main", "getint", "putch", "putarray"); g.has(Names) && g.chance(2) {
		return name, !isTaken[name]
	}
	mustOutlast := g.chance(60)
	other, ok := recent(g, earlier, func(other *binding) bool {
		return !isTaken[other.name] && (!mustOutlast || other.uses[len(other.uses)-1] > b.end)
	})
	if !ok {
		return "", false
	}
	return other.name, true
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
		if odd := oneOf(g, oddNames()...); g.chance(oddShare) && !slices.ContainsFunc(earlier, func(other *binding) bool { return other.name == odd }) {
			b.name = odd
		}
		if b.block != 0 && g.chance(againShare) {
			if name, ok := g.reusedName(text, b, earlier); ok {
				b.name = name
			}
		}
		for _, use := range b.uses {
			text[use].text = b.name
		}
	}
}
