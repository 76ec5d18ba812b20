package ir

import (
	"strconv"
	"testing"
)

func TestEachLeafExistsOnce(t *testing.T) {
	const count, keptEvery = 2000, 100
	f := NewFunc("f", Internal, Void)
	leaves := func(i int) [3]*Value {
		return [3]*Value{f.Const(I32, int64(i)), f.Const(I64, int64(i)), f.Global(strconv.Itoa(i))}
	}
	at := AtEnd(f.NewBlock())
	var made [count][3]*Value
	for i := range count {
		if made[i] = leaves(i); i%keptEvery == 0 {
			at.Call("g", Void, made[i][:]...)
		}
	}
	at.Return()
	if f.NumValues() != 3*count+count/keptEvery+1 {
		t.Fatalf("some of the leaves are shared: there are %d values", f.NumValues())
	}
	f.Renumber()
	for i := range count {
		if kept := leaves(i) == made[i]; kept != (i%keptEvery == 0) {
			t.Fatalf("leaves %d: kept is %v", i, kept)
		}
	}
}
