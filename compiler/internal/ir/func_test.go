package ir

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// countdown returns a function with one loop, and that loop's decrement.
func countdown() (*Func, *Value) {
	f := NewFunc("f", Internal, I32, I32)
	entry, loop, exit := f.NewBlock(), f.NewBlock(), f.NewBlock()
	AtEnd(entry).Jump(loop)
	counter := loop.NewPhi(I32, f.Params[0])
	next := AtEnd(loop).BinaryConst(OpSub, counter, 1)
	AtEnd(loop).Branch(AtEnd(loop).ICmp(SGT, next, f.Const(I32, 1)), loop, exit)
	counter.SetArg(1, next)
	AtEnd(exit).Return(exit.NewPhi(I32, next))
	return f, next
}

// identity shows what a pass could depend on besides the fingerprint: ids and the order of uses.
func identity(f *Func) string {
	var text strings.Builder
	for v := range f.Values() {
		for _, arg := range v.Args {
			fmt.Fprintln(&text, v.Block, v, arg.ID, arg.NumUses(), arg.Uses()[:min(arg.NumUses(), 8)])
		}
	}
	return fmt.Sprint(text.String(), f.NumValues(), f.NumBlocks())
}

func TestCanonicalFormHidesHistory(t *testing.T) {
	plain, _ := countdown()
	edited, next := countdown()
	next.ReplaceWith(Before(next).BinaryConst(OpSub, next.Args[0], 1))
	edited.Const(I64, 99)
	want := identity(plain.Clone())
	if identity(edited) == want || !bytes.Equal(plain.AppendFingerprint(nil, true), edited.AppendFingerprint(nil, true)) {
		t.Fatal("the edit should change the ids and keep the fingerprint")
	}
	if got := identity(edited.Clone()); got != want {
		t.Errorf("Clone:\n%s\nwant:\n%s", got, want)
	}
	edited.Renumber()
	if got := identity(edited); got != want || edited.Verify() != nil {
		t.Errorf("Renumber (%v):\n%s\nwant:\n%s", edited.Verify(), got, want)
	}
}

func TestCompactMovesALargeFunctionAndKeepsItsForm(t *testing.T) {
	f, next := countdown()
	for range minCompactedValues {
		Before(next).Binary(OpMul, next.Args[0], f.Params[0]).Remove()
		next.SetArg(0, Before(next).Binary(OpXor, next.Args[0], f.Params[0]))
	}
	want, param := identity(f.Clone()), f.Params[0]
	f.Compact()
	if err := f.Verify(); err != nil || identity(f) != want || f.Params[0] != param {
		t.Fatalf("the function changed (%v)", err)
	}
	if next.Block == f.Blocks[1] {
		t.Error("the instructions are where they were")
	}
}

func TestFingerprintSeesEveryField(t *testing.T) {
	plain, _ := countdown()
	for name, edit := range map[string]func(v *Value){
		"op":       func(v *Value) { v.Op = OpAdd },
		"flags":    func(v *Value) { v.Flags = Volatile },
		"aux":      func(v *Value) { v.Aux = 1 },
		"bound":    func(v *Value) { v.Block.Func.Params[0].ValueBound = 1 },
		"operand":  func(v *Value) { v.SetArg(1, v.Block.Func.Const(I32, 2)) },
		"position": func(v *Value) { v.Pos.Line = 3 },
		"targets":  func(v *Value) { v.Block.SwapSuccs() },
	} {
		f, next := countdown()
		edit(next)
		if bytes.Equal(plain.AppendFingerprint(nil, true), f.AppendFingerprint(nil, true)) {
			t.Errorf("a change of %s keeps the fingerprint", name)
		}
	}
}

func TestCopierExtendsOutsidePhis(t *testing.T) {
	f, next := countdown()
	copier := NewCopier(f, f)
	copier.Copy([]*Block{next.Block})
	loop := copier.Block(next.Block)
	f.Entry().AddBranch(f.Bool(true), loop)
	loop.SetPhiArgs(f.Entry(), func(*Value) *Value { return f.Params[0] })
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	copied := copier.Value(next)
	if copied == next || loop.First().PhiArg(loop) != copied || f.Blocks[2].First().PhiArg(loop) != copied {
		t.Error("the phis do not use the copied decrement")
	}
}

func TestVerifyNamesTheFault(t *testing.T) {
	for want, damage := range map[string]func(f *Func, v *Value){
		"types do not fit":     func(f *Func, v *Value) { v.SetArg(1, f.Const(I64, 1)) },
		"removed":              func(_ *Func, v *Value) { v.Remove() },
		"phis must start":      func(_ *Func, v *Value) { v.MoveBefore(v.Prev()) },
		"no terminator":        func(_ *Func, v *Value) { v.Block.Last().Remove() },
		"one operand per pred": func(_ *Func, v *Value) { v.Prev().AddArg(v) },
		"use":                  func(f *Func, v *Value) { v.Args[1] = f.Params[0] },
		"not a declared":       func(_ *Func, v *Value) { Before(v).Call("g", Void) },
		"signature":            func(_ *Func, v *Value) { Before(v).Call("f", I32) },
	} {
		f, next := countdown()
		m := NewModule()
		m.AddFunc(f)
		if err := m.Verify(); err != nil {
			t.Fatal(err)
		}
		damage(f, next)
		if err := m.Verify(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRestoreReadsFingerprintsBack(t *testing.T) {
	small, _ := countdown()
	large, next := countdown()
	b := Before(next).At(Pos{&File{"a.sy"}, 3, 4})
	b.Emit(OpAsm, Void, large.Global("g")).Asm = &Asm{"mv $0, $1", "=r,r", []Type{I32}}
	b.Call("f", I32, large.Undef(I32)).ValueBound = 9
	next.SplitBefore()
	f, _ := countdown()
	for _, want := range []*Func{large, small, large} {
		fingerprint := want.AppendFingerprint(nil, true)
		f.Restore(fingerprint)
		if err := f.Verify(); err != nil || !bytes.Equal(f.AppendFingerprint(nil, true), fingerprint) || identity(f) != identity(want.Clone()) {
			t.Errorf("%v:\n%s\nwant:\n%s", err, identity(f), identity(want.Clone()))
		}
	}
}

// A loop that carries thousands of variables gets a phi for each, so adding one must not walk over the others.
func TestTheEndOfThePhisIsFoundWithoutAWalk(t *testing.T) {
	b := NewFunc("f", External, Void).NewBlock()
	end := AtEnd(b).Return()
	check := func(edit string) {
		t.Helper()
		if b.FirstNonPhi() != end || b.HasPhis() && b.lastPhiHint != end.prev {
			t.Fatalf("after %s, the phis end at %v and the hint is %v", edit, b.FirstNonPhi(), b.lastPhiHint)
		}
	}
	for range 3 {
		b.NewPhi(I32)
		check("adding a phi")
		b.PrependPhi(I32)
		check("prepending a phi")
	}
	for b.HasPhis() {
		end.prev.Remove()
		check("removing the last phi")
	}
}

func TestARemovedInstructionIsReusedOnlyAfterRecycle(t *testing.T) {
	f, next := countdown()
	dead := Before(next).At(Pos{Line: 3}).Call("f", I32, f.Params[0])
	dead.Flags, dead.Aux, dead.ValueBound = Variadic, 1, 9
	dead.Remove()
	if f.NewValue(OpAdd, I32) == dead {
		t.Fatal("a pass may still look at what it has removed")
	}
	f.Recycle()
	v := f.NewValue(OpAdd, I32)
	if v != dead || int(v.ID) != f.NumValues()-1 || v.Flags != 0 || v.Aux != 0 || len(v.Args) != 0 || *v.details != (details{}) {
		t.Errorf("got %+v with %+v, want a blank value in the old memory", *v, *v.details)
	}
	if f.NewValue(OpAdd, I32) == dead {
		t.Error("it was reused twice")
	}
}
