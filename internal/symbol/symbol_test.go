package symbol

import "testing"

func TestACopyHasItsFunctionsName(t *testing.T) {
	for symbol, want := range map[string]string{
		"f": "f", "f.memo": "f", "f.0_5.1_a": "f", "f.1_f": "f", "memset..own": "memset", "f.constprop.0": "f",
		"f.2iF3_": "f.2iF3_", "f.1f.memo": "f.1f", "math$f.plain": "math$f", "_lib.0a1b$f.memo": "_lib.0a1b$f",
		"_Z4sortPii": "sort", "_ZL2x1v.part.0": "x1", "_Z9short": "_Z9short", "__sysy.memcpy4": "__sysy.memcpy4", ".L5": ".L5",
	} {
		if got := SourceName(symbol); got != want {
			t.Errorf("%s counts as %s, want %s", symbol, got, want)
		}
	}
}
