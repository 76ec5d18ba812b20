package source

import (
	"iter"
	"strings"
)

// longestSuggestion keeps the quadratic edit distance away from generated names.
const longestSuggestion = 64

// Nearest returns the candidate that name most likely misspells, or "" if none
// is close. Ties go to the alphabetically first, so the order of candidates does not matter.
func Nearest(name string, candidates iter.Seq[string]) string {
	if len(name) > longestSuggestion {
		return ""
	}
	best, bestDistance := "", (len(name)+1)/3
	lower := strings.ToLower(name)
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > bestDistance {
			continue
		}
		d := editDistance(lower, strings.ToLower(candidate))
		if d < bestDistance || d == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b string) int {
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, previous, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := previous[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
