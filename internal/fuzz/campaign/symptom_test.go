package campaign

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

func TestAlikeFailuresHaveOneSymptom(t *testing.T) {
	const source, exited = "int total, v12[3];\nint main() {\n    return total % 2;\n}\n", "\nthe compiler exited with code 1\n"
	groups := [][]string{
		{
			"case.sy:3:12: error: undefined name 'total'\n    3 |     return total % 2;\n      |            ^~~~~" + exited,
			"case.sy:1:1: warning: error-prone code\ncase.sy:90:4: error: undefined name 'a'" + exited,
		},
		{"line 3: unexpected token '%'" + exited, "parsing v12\nline 71: unexpected token '%'" + exited},
		{"line 3: unexpected token '&&'" + exited},
		{
			"Exception in thread \"main\" java.lang.NullPointerException\n\tat Gvn.run(Gvn.java:40)\n\tat Main.main(Main.java:9)" + exited,
			"Exception in thread \"main\" java.lang.NullPointerException\n\tat Gvn.run(Gvn.java:40)\n\tat Gvn.walk(Gvn.java:12)" + exited,
		},
		{"Exception in thread \"main\" java.lang.NullPointerException\n\tat Inline.run(Inline.java:7)" + exited},
		{
			"Traceback (most recent call last):\n  File \"/a/cc.py\", line 3, in main\n  File \"/a/cc.py\", line 80, in emit\nKeyError: 'v12'" + exited,
			"Traceback (most recent call last):\n  File \"/a/cc.py\", line 80, in emit\nKeyError: 'x'" + exited,
		},
		{"visiting a loop\nthe compiler was killed by SIGSEGV\n", "visiting a call\nthe compiler was killed by SIGSEGV\n"},
		{"the compiler was killed by SIGABRT\n"},
	}
	seen := map[string]int{}
	for i, details := range groups {
		for j, detail := range details {
			symptom := symptomOf(subject.Outcome{Verdict: trial.CompilerCrash, Detail: detail}, source, source)
			if group, ok := seen[symptom]; ok && group != i || !ok && j > 0 {
				t.Errorf("failure %d of group %d has the symptom %q", j, i, symptom)
			}
			seen[symptom] = i
		}
	}
}
