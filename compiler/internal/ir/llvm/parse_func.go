package llvm

import (
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// funcParser reads the body of one function.
type funcParser struct {
	*parser
	f *ir.Func
	b ir.Builder

	result       *textType
	ownPositions bool  // they come from !pos, not from the text
	firstNewID   int32 // of the values that the current instruction makes
	offsets      []int32

	locals     map[string]*ir.Value
	unnamed    int                     // the number that the next value or block without a name takes
	standIns   map[*ir.Value]*ir.Value // for each value used before its definition: nil, then the definition
	earlyNames []earlyName

	current *namedBlock
	labels  map[string]*namedBlock
	targets []*namedBlock
	blocks  []*ir.Block             // in the order of the text
	owners  map[*ir.Block]*ir.Block // for each block that a switch adds, the block of that switch
	phis    []pendingPhi
}

type earlyName struct {
	name    token
	standIn *ir.Value
}

type namedBlock struct {
	*ir.Block
	firstMention token
	defined      bool
	phis, edges  int
}

// pendingPhi is a phi that waits for its block's predecessors to be known.
type pendingPhi struct {
	phi    *ir.Value
	values []*ir.Value
	from   []*namedBlock
}

type parameter struct {
	name token
	t    *textType
}

func (p *parser) function() {
	pos := p.textPosition()
	keyword := p.next()
	for p.kind == metaName {
		p.next()
		p.skipMetadata()
	}
	linkage, isLinkage := linkageOf(p.text)
	if isLinkage {
		p.next()
	}
	resultAttributes := p.valueAttributes()
	resultOffset := p.offset
	result := p.anyType()
	name := p.take(globalName, "a function's name")
	if isIntrinsic(name.text) {
		p.skipGroup()
		if p.trailingAttributes(); keyword.text == "define" {
			p.skipGroup()
		}
		return
	}
	f := ir.NewFunc(p.newSymbol(name), linkage, p.passedType(result, resultAttributes, resultOffset))
	params := p.parameters(f)
	p.module.AddFunc(f)
	if keyword.text == "declare" {
		f.Linkage = ir.External
		p.trailingAttributes()
		return
	}
	if f.Variadic {
		p.failAt(name.offset, "unsupported definition of a variadic function")
	}
	f.Pos = pos
	body := &funcParser{
		parser: p, f: f, result: result,
		locals: map[string]*ir.Value{}, standIns: map[*ir.Value]*ir.Value{},
		labels: map[string]*namedBlock{}, owners: map[*ir.Block]*ir.Block{},
	}
	body.properties()
	body.body(params)
	p.origins[f] = origin{name.offset, body.offsets}
}

// passedType returns the type in a signature of the IR for a parameter or result of type t.
func (p *parser) passedType(t *textType, a attributes, offset int) ir.Type {
	if t.kind != scalarType || t.isOdd() {
		p.failAt(offset, "unsupported parameter or result type (%v)", t)
	}
	return a.passedAs(t.scalar)
}

func (p *parser) parameters(f *ir.Func) (params []parameter) {
	p.expect("(")
	p.list(")", func() {
		if f.Variadic = p.accept("..."); f.Variadic {
			return
		}
		param := parameter{name: token{offset: p.offset}}
		param.t = p.valueType()
		a := p.valueAttributes()
		f.AddParam(p.passedType(param.t, a, param.name.offset)).ValueBound = a.extent
		if p.kind == localName {
			param.name = p.next()
		}
		params = append(params, param)
	})
	return params
}

// properties reads what lies between a definition's parameters and its body.
func (p *funcParser) properties() {
	for !p.at("{") {
		switch p.kind {
		case word, quoted, groupName:
			p.attribute(&attributes{})
		case metaName:
			if p.next().text == "pos" && p.at("!") {
				p.f.Pos, p.ownPositions = p.position(nil), true
			} else {
				p.skipMetadata()
			}
		default:
			p.expected("'{'")
		}
	}
}

func (p *funcParser) body(params []parameter) {
	for i := range params {
		params[i].name = p.nameOrNumber(params[i].name)
	}
	p.expect("{")
	p.startBlock()
	for i, param := range params {
		p.define(param.name, p.resize(p.f.Params[i], param.t.scalar, ir.OpZExt))
	}
	for {
		for !p.b.Block().Terminated() {
			p.statement()
		}
		if p.accept("}") {
			break
		}
		p.startBlock()
	}
	p.finish()
	p.weight += p.f.Weight()
}

// nameOrNumber gives an empty name the next number, and keeps count of the numbers in use.
func (p *funcParser) nameOrNumber(name token) token {
	if name.text == "" {
		name.text = strconv.Itoa(p.unnamed)
		p.unnamed++
	} else if isDigit(name.text[0]) {
		if n, err := strconv.Atoi(name.text); err == nil {
			p.unnamed = n + 1
		}
	}
	return name
}

func (p *funcParser) startBlock() {
	name := token{text: p.commentLabel, offset: p.offset}
	if p.kind == label {
		name = p.next()
	}
	name = p.nameOrNumber(name)
	block := p.blockNamed(name)
	if block.defined {
		p.failAt(name.offset, "the label %%%s is defined twice", name.text)
	}
	block.defined, p.current = true, block
	p.blocks = append(p.blocks, block.Block)
	p.b = ir.AtEnd(block.Block)
}

func (p *funcParser) blockNamed(name token) *namedBlock {
	block := p.labels[name.text]
	if block == nil {
		block = &namedBlock{Block: p.f.NewBlock(), firstMention: name}
		p.labels[name.text] = block
		p.targets = append(p.targets, block)
	}
	return block
}

func (p *funcParser) target() *ir.Block {
	p.expect("label")
	block := p.blockNamed(p.take(localName, "a label"))
	block.edges++
	p.limitPhiOperands(block)
	return block.Block
}

// limitPhiOperands stops a short text whose phis lack their values from taking quadratic memory.
func (p *funcParser) limitPhiOperands(block *namedBlock) {
	if block.phis*block.edges > len(p.file.Text) {
		p.failAt(p.offset, "the phis of %%%s need a value for each edge into it", block.firstMention.text)
	}
}

func (p *funcParser) statement() {
	if p.kind == groupName && strings.HasPrefix(p.text, "dbg_") {
		p.next()
		p.skipGroup()
		return
	}
	if p.kind == label || p.at("}") {
		p.failAt(p.offset, "the block before this has no terminator")
	}
	name := token{offset: p.offset}
	if !p.ownPositions {
		p.b = p.b.At(p.textPosition())
	}
	if p.kind == localName {
		name = p.next()
		p.expect("=")
	}
	p.firstNewID = int32(p.f.NumValues())
	v := p.instruction()
	p.attachments(v)
	if p.weight+p.f.Weight() > ir.MaxWeight {
		p.failAt(name.offset, "%s", ir.TooLarge)
	}
	for len(p.offsets) < p.f.NumValues() {
		p.offsets = append(p.offsets, int32(name.offset))
	}
	if v != nil && (v.Type != ir.Void || v.Op == ir.OpAsm && hasName(v)) {
		p.define(p.nameOrNumber(name), v)
	} else if name.text != "" {
		p.failAt(name.offset, "%%%s names an instruction that has no value", name.text)
	}
}

// local returns the value of a name, or a stand-in if it is not defined yet.
func (p *funcParser) local(name token, t *textType) *ir.Value {
	v := p.locals[name.text]
	if v == nil {
		v = p.f.NewValue(ir.OpInvalid, t.scalar)
		p.locals[name.text], p.standIns[v] = v, nil
		p.earlyNames = append(p.earlyNames, earlyName{name, v})
	}
	if v.Type != t.scalar {
		p.failAt(name.offset, "%%%s has type %v, not %v", name.text, v.Type, t)
	}
	return v
}

func (p *funcParser) define(name token, v *ir.Value) {
	if earlier := p.locals[name.text]; earlier != nil {
		if definition, standsIn := p.standIns[earlier]; !standsIn || definition != nil {
			p.failAt(name.offset, "%%%s is defined twice", name.text)
		}
		if earlier.Type != v.Type {
			p.failAt(name.offset, "%%%s has type %v, but was used as %v", name.text, v.Type, earlier.Type)
		}
		p.standIns[earlier] = v
	}
	p.locals[name.text] = v
}

func (p *funcParser) finish() {
	for _, block := range p.targets {
		if !block.defined {
			p.failAt(block.firstMention.offset, "the label %%%s is not defined", block.firstMention.text)
		}
	}
	p.f.Blocks = p.blocks
	incoming := make([]*ir.Value, p.f.NumBlocks())
	for _, pending := range p.phis {
		p.fillPhi(pending, incoming)
	}
	for _, early := range p.earlyNames {
		definition := p.standIns[early.standIn]
		if definition == nil {
			p.failAt(early.name.offset, "%%%s is not defined", early.name.text)
		}
		early.standIn.ReplaceUses(definition)
	}
}

// fillPhi gives a phi one operand per predecessor. incoming is scratch space, by block id.
func (p *funcParser) fillPhi(pending pendingPhi, incoming []*ir.Value) {
	phi := pending.phi
	offset := int(p.offsets[phi.ID])
	for i, from := range pending.from {
		incoming[from.ID] = pending.values[i]
	}
	written := func(pred *ir.Block) *ir.Block {
		if owner := p.owners[pred]; owner != nil {
			return owner
		}
		return pred
	}
	phi.SetArgs()
	for _, pred := range phi.Block.Preds {
		v := incoming[written(pred).ID]
		if v == nil {
			p.failAt(offset, "the phi lacks a value for one of its block's predecessors")
		}
		phi.AddArg(v)
	}
	for _, pred := range phi.Block.Preds {
		incoming[written(pred).ID] = nil
	}
	for _, from := range pending.from {
		if incoming[from.ID] != nil {
			p.failAt(offset, "the phi names %%%s, which is no predecessor of its block", from.firstMention.text)
		}
	}
}

// operand reads a value of type t. What a constant needs computed goes in through b.
func (p *funcParser) operand(t *textType, b ir.Builder) *ir.Value {
	if p.kind == localName {
		return p.local(p.next(), t)
	}
	return materialize(b, t.scalar, p.constant(t))
}

func materialize(b ir.Builder, t ir.Type, c constant) *ir.Value {
	switch {
	case c.undef:
		return b.Func().Undef(t)
	case c.sym == "":
		return b.Const(t, c.bits)
	}
	address := b.Func().Global(c.sym)
	if c.bits != 0 {
		address = b.Offset(address, c.bits)
	}
	if t != ir.Ptr {
		return b.Emit(ir.OpPtrToInt, t, address)
	}
	return address
}

func (p *funcParser) typedOperand() (*ir.Value, *textType) {
	t := p.valueType()
	return p.operand(t, p.b), t
}

// inEntry returns a builder for the end of the entry block, which dominates everything.
func (p *funcParser) inEntry() ir.Builder {
	if entry := p.blocks[0]; entry.Terminated() {
		return ir.Before(entry.Last())
	}
	return p.b
}

// alias returns v as the result of an instruction that changes nothing. A
// stand-in must not get a second name, so it is copied.
func (p *funcParser) alias(v *ir.Value) *ir.Value {
	if v.Op == ir.OpInvalid {
		return p.b.Select(p.f.Bool(true), v, v)
	}
	return v
}
