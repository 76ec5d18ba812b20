package llvm

import (
	"fmt"
	"slices"
	"strconv"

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

	resultAddress     *ir.Value // where the caller wants an aggregate result
	variableArguments *ir.Value // their address, in a variadic function
	inExpression      bool      // the operands being read are a constant expression's

	aggregates       map[string]*textType // the types of the locals that are aggregates
	loadedAggregates []*ir.Value          // their slots
	aggregatePhis    []aggregatePhi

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

// typed is a value with the type that the text gives it.
type typed struct {
	*ir.Value
	t *textType
}

func (p *parser) newFuncParser(f *ir.Func, result *textType) *funcParser {
	return &funcParser{
		parser: p, f: f, result: result,
		locals: map[string]*ir.Value{}, standIns: map[*ir.Value]*ir.Value{}, aggregates: map[string]*textType{},
		labels: map[string]*namedBlock{}, owners: map[*ir.Block]*ir.Block{},
	}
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
	typed
}

func (p *parser) function() {
	pos := p.textPosition()
	keyword := p.next()
	for p.kind == metaName {
		p.next()
		p.skipMetadata()
	}
	linkage, linkageWord := p.linkage()
	resultAttributes := p.valueAttributes()
	resultOffset := p.offset
	result := p.resultType(resultOffset, p.anyType())
	name := p.take(globalName, "a function's name")
	if isIntrinsic(name.text) {
		p.skipGroup()
		if p.trailingAttributes(); keyword.text == "define" {
			p.skipGroup()
		}
		return
	}
	f := ir.NewFunc("", linkage, resultAttributes.returnedAs(result))
	body := p.newFuncParser(f, result)
	if result.isAggregate() {
		body.resultAddress = f.AddParam(ir.Ptr)
	}
	params := p.parameters(f)
	if result.isAggregate() || slices.ContainsFunc(params, func(param parameter) bool { return param.t.isAggregate() }) {
		name.text += indirectSuffix
	}
	f.Name = p.newSymbol(name)
	p.module.AddFunc(f)
	if keyword.text == "declare" {
		if linkageWord != "extern_weak" {
			f.Linkage = ir.External
		}
		p.trailingAttributes()
		return
	}
	f.Pos = pos
	f.Linkage = body.properties().linkage(linkage)
	if linkageWord == "available_externally" {
		p.availableElsewhere[f.Name] = true
	}
	if f.Variadic { // its callers put those arguments in memory, which no other module knows to do
		body.variableArguments, f.Variadic, f.Linkage = f.AddParam(ir.Ptr), false, ir.Internal
		p.variadicBodies[f.Name] = true
	}
	body.body(params)
	p.origins[f] = origin{name.offset, body.offsets}
}

// indirectSuffix ends the symbol of a function that takes or returns an aggregate. Those travel
// by address, which is not LLVM's convention, so another compiler's code must not link with it.
const indirectSuffix = ".indirect"

// resultType checks that a function can return the t that the text names at offset.
func (p *parser) resultType(offset int, t *textType) *textType {
	if t.kind != scalarType {
		p.layOut(t, offset)
	}
	return t
}

func (p *parser) parameters(f *ir.Func) (params []parameter) {
	p.expect("(")
	p.list(")", func() {
		if f.Variadic = p.accept("..."); f.Variadic {
			return
		}
		param := parameter{name: token{offset: p.offset}}
		param.t = p.sizedType()
		a := p.valueAttributes()
		param.Value = f.AddParam(a.passedAs(param.t.holder()))
		param.ValueBound = a.extent
		if p.kind == localName {
			param.name = p.next()
		}
		params = append(params, param)
	})
	return params
}

// properties reads what lies between a definition's parameters and its body.
func (p *funcParser) properties() (a attributes) {
	for !p.at("{") {
		switch p.kind {
		case word, quoted, groupName:
			p.attribute(&a)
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
	return a
}

func (p *funcParser) body(params []parameter) {
	for i := range params {
		params[i].name = p.nameOrNumber(params[i].name)
	}
	p.expect("{")
	p.startBlock()
	for _, param := range params {
		p.define(param.name, p.received(param.Value, param.t))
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
	name := token{offset: p.offset}
	if p.kind == label {
		name = p.next()
	} else if p.trustsCommentLabel() {
		name.text = p.commentLabel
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

// trustsCommentLabel reports whether a comment names the block that starts here. LLVM
// ignores comments and gives the block the next number, so a comment may be stale.
func (p *funcParser) trustsCommentLabel() bool {
	isAwaited := func(name string) bool { return p.labels[name] != nil && !p.labels[name].defined }
	if p.commentLabel == "" || isAwaited(p.commentLabel) {
		return p.commentLabel != ""
	}
	return !isAwaited(strconv.Itoa(p.unnamed)) && p.labels[p.commentLabel] == nil && p.locals[p.commentLabel] == nil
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
	if p.atDebugRecord() {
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
	p.attachments(v.Value)
	if p.weight+p.f.Weight()+ir.GlobalWeight*len(p.module.Globals) > ir.MaxWeight {
		p.failAt(name.offset, "%s", ir.TooLarge)
	}
	for len(p.offsets) < p.f.NumValues() {
		p.offsets = append(p.offsets, int32(name.offset))
	}
	if v.Value != nil && (v.Type != ir.Void || v.Op == ir.OpAsm && hasName(v.Value)) {
		p.define(p.nameOrNumber(name), v)
	} else if name.text != "" {
		p.failAt(name.offset, "%%%s names an instruction that has no value", name.text)
	}
}

// local returns the value of a name, or a stand-in if it is not defined yet.
func (p *funcParser) local(name token, t *textType) *ir.Value {
	v := p.locals[name.text]
	if v == nil {
		v = p.f.NewValue(ir.OpInvalid, t.holder())
		p.standIns[v] = nil
		p.bind(name, typed{v, t})
		p.earlyNames = append(p.earlyNames, earlyName{name, v})
	}
	if !p.fitsLocal(name, typed{v, t}) || v.Type != t.holder() {
		p.failAt(name.offset, "%%%s has type %v, not %v", name.text, p.localType(name), t)
	}
	return v
}

func (p *funcParser) bind(name token, v typed) {
	if p.locals[name.text] = v.Value; v.t != nil && v.t.isAggregate() {
		p.aggregates[name.text] = v.t
	}
}

// fitsLocal reports whether v has the type that a name has so far.
func (p *funcParser) fitsLocal(name token, v typed) bool {
	known, isAggregate := p.aggregates[name.text], v.t != nil && v.t.isAggregate()
	if known == nil {
		return !isAggregate && p.locals[name.text].Type == v.Type
	}
	return isAggregate && known.resembles(v.t)
}

func (p *funcParser) localType(name token) fmt.Stringer {
	if t := p.aggregates[name.text]; t != nil {
		return t
	}
	return p.locals[name.text].Type
}

func (p *funcParser) define(name token, v typed) {
	if earlier := p.locals[name.text]; earlier != nil {
		if definition, standsIn := p.standIns[earlier]; !standsIn || definition != nil {
			p.failAt(name.offset, "%%%s is defined twice", name.text)
		}
		if !p.fitsLocal(name, v) {
			p.failAt(name.offset, "%%%s was used as %v, which is not its type", name.text, p.localType(name))
		}
		p.standIns[earlier] = v.Value
	}
	p.bind(name, v)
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
	p.finishAggregates()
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
