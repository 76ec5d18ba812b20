package main

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

var irFaults = []fault{
	{"division-is-a-shift", plainIR, byPowerOfTwo("sdiv", func(x string, shift int) string { return fmt.Sprintf("ashr i32 %s, %d", x, shift) })},
	{"remainder-is-a-mask", plainIR, byPowerOfTwo("srem", func(x string, shift int) string { return fmt.Sprintf("and i32 %s, %d", x, 1<<shift-1) })},
	{"local-array-not-cleared", plainIR, replace(`(?m)^ *call void @llvm\.memset.*\n`, "")},
	{"nan-compares-as-negation", plainIR, replace(`fcmp o([gl]e)`, "fcmp u$1")},
	{"float-division-by-reciprocal", plainIR, rewrite(`(?m)fdiv float (%\w+), (-?\d+\.\d+)$`, func(m []string) string {
		divisor, _ := strconv.ParseFloat(m[2], 32)
		return fmt.Sprintf("fmul float %s, 0x%016X", m[1], math.Float64bits(float64(1/float32(divisor))))
	})},
	{"call-with-unused-result-deleted", plainIR, rewrite(`(?ms)^define .*?^}`, func(function []string) string {
		return rewrite(`(?m)^ *(%\w+) = call .*\n`, func(m []string) string {
			if regexp.MustCompile(`[^ ] ` + m[1] + `\b`).MatchString(function[0]) {
				return m[0]
			}
			return ""
		})(function[0])
	})},
	{"global-kept-across-calls", plainIR, rewrite(`(?m)(^  .*\n)+`, func(block []string) string {
		known := map[string]string{}
		return rewrite(`store i32 (\S+), ptr (@\w+),|(%\w+) = load i32, ptr (@\w+),.*`, func(m []string) string {
			switch value := known[m[4]]; {
			case m[2] != "":
				known[m[2]] = m[1]
			case value != "":
				return fmt.Sprintf("%s = add i32 %s, 0", m[3], value)
			default:
				known[m[4]] = m[3]
			}
			return m[0]
		})(block[0])
	})},
	{"folder-divides-by-zero", ssaIR, failOn(`(?m)s(div|rem)( i32 \S+, 0$|\.i32\(i32 \S+, i32 0\))`, func() { panic("integer divide by zero") })},
	{"phis-copied-one-by-one", ssaIR, rewrite(`(?m)(^  \S+ = phi .*\n)+`, func(phis []string) string {
		copied := map[string]string{} // by phi and predecessor
		return rewrite(`(\S+) = phi .*`, func(phi []string) string {
			return rewrite(`\[ ?(\S+), (%\w+) ?\]`, func(m []string) string {
				value, ok := copied[m[1]+m[2]]
				if !ok {
					value = m[1]
				}
				copied[phi[1]+m[2]] = value
				return strings.Replace(m[0], m[1], value, 1)
			})(phi[0])
		})(phis[0])
	})},
}

func byPowerOfTwo(operation string, instead func(x string, shift int) string) func(string) string {
	return rewrite(operation+` i32 (\S+), (\d+)`, func(m []string) string {
		if divisor, _ := strconv.ParseUint(m[2], 10, 32); bits.OnesCount64(divisor) == 1 {
			return instead(m[1], bits.TrailingZeros64(divisor))
		}
		return m[0]
	})
}
