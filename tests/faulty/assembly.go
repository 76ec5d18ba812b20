package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var assemblyFaults = []fault{
	{"float-to-int-rounds", plainCode, replace(`, rtz`, "")},
	{"no-carry-into-lui", plainCode, rewrite(`\bli ([as]\d), (-?\d+)`, func(m []string) string {
		value, _ := strconv.Atoi(m[2])
		if value&0x800 == 0 || value >= -2048 && value < 0 {
			return m[0]
		}
		return fmt.Sprintf("li %s, %d", m[1], int32(value-4096))
	})},
	{"frame-size-as-immediate", plainCode, replace(`li t0, (-?\d+)\s+add sp, sp, t0`, "addi sp, sp, $1")},
	{"stack-arguments-four-bytes-apart", plainCode, replace(`\b(sd [at]\d|fs[wd] f\w+), 8\(sp\)((\s+[^c\s].*)*\s+call [^_gp])`, "$1, 4(sp)$2")},
	{"branch-beyond-4k", plainCode, func(text string) string {
		for _, at := range regexp.MustCompile(`\tb\w+ .*(\.L[\w.]+)\n`).FindAllStringSubmatchIndex(text, -1) {
			label := strings.Index(text, text[at[2]:at[3]]+":")
			if strings.Count(text[min(label, at[0]):max(label, at[0])], "\n\t") > 1024 {
				reject("relocation truncated to fit: R_RISCV_BRANCH")
			}
		}
		return text
	}},
	{"early-return-keeps-its-frame", plainCode, replace(`addi sp, sp, \d+\s+ret\n\.L`, "ret\n.L")},
	{"callee-saved-register-not-restored", fastCode, replace(`\tld s3, \d+\(sp\)\n`, "")},
	{"multiply-and-add-fused", fastCode, rewrite(`fmul\.s (\w+), (\w+), (\w+)\s+f(add|sub)\.s (\w+), (\w+), (\w+)`, func(m []string) string {
		if m[6] != m[1] || m[7] == m[1] || m[5] == m[1] {
			return m[0]
		}
		return fmt.Sprintf("fmul.s ft11, %[2]s, %[3]s\n\tfm%[4]s.s %[5]s, %[2]s, %[3]s, %[6]s\n\tfmv.s %[1]s, ft11", m[1], m[2], m[3], m[4], m[5], m[7])
	})},
}
