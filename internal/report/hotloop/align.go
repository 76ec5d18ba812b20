package hotloop

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Difference says how an instruction stands to the others of its row.
type Difference string

// The differences. An instruction that another loop has too, word for word, has none.
const (
	OtherOperands Difference = "operands"
	Elsewhere     Difference = "elsewhere" // Another loop runs its operation about as often, but not there.
	Alone         Difference = "alone"     // No other loop does.
)

// Cell is one loop's part of a row. Its instruction is nil in a gap.
type Cell struct {
	*Instruction
	Difference Difference
}

// Align lines up the code of a group from Match. Each row has a cell for each loop, and each column all of its loop's code, in order.
func Align(group []*Loop) [][]Cell {
	var rows [][]Cell
	work := map[int]map[string]uint64{} // By column.
	for column, loop := range group {
		if loop != nil && len(loop.Code) > 0 {
			rows, work[column] = addColumn(rows, loop.Code, column, len(group)), loop.work()
		}
	}
	if len(work) > 1 {
		for _, row := range rows {
			mark(row, work)
		}
	}
	return rows
}

// addColumn puts each instruction in the row whose first instruction matches it, and those between side by side.
func addColumn(rows [][]Cell, code []Instruction, column, width int) (merged [][]Cell) {
	var old, added []string
	for _, row := range rows {
		old = append(old, row[slices.IndexFunc(row, func(c Cell) bool { return c.Instruction != nil })].Text)
	}
	for _, instruction := range code {
		added = append(added, instruction.Text)
	}
	row, next := 0, 0
	place := func(rowEnd, codeEnd int) {
		for row < rowEnd || next < codeEnd {
			cells := make([]Cell, width)
			if row < rowEnd {
				cells = rows[row]
				row++
			}
			if next < codeEnd {
				cells[column].Instruction = &code[next]
				next++
			}
			merged = append(merged, cells)
		}
	}
	for _, edit := range edits(old, added) {
		place(edit.Start, edit.ReplStart)
		place(edit.End, edit.ReplEnd)
	}
	place(len(rows), len(code))
	return merged
}

// edits compares operations. If most of the text is the same, as after a small change to a compiler, that is matched first.
func edits(a, b []string) []lcs.Diff {
	gaps, unmatched := lcs.DiffLines(a, b), 0
	for _, gap := range gaps {
		unmatched += gap.End - gap.Start
	}
	if 2*(len(a)-unmatched) < min(len(a), len(b)) {
		// A short loop stands beside the first copy of an unrolled one, and is not strewn over all of them.
		window := min(len(a), len(b))*3/2 + 4
		gaps = []lcs.Diff{{End: min(len(a), window), ReplEnd: min(len(b), window)}}
	}
	var found []lcs.Diff
	for _, gap := range gaps {
		for _, edit := range lcs.DiffLines(operations(a[gap.Start:gap.End]), operations(b[gap.ReplStart:gap.ReplEnd])) {
			found = append(found, lcs.Diff{
				Start: gap.Start + edit.Start, End: gap.Start + edit.End,
				ReplStart: gap.ReplStart + edit.ReplStart, ReplEnd: gap.ReplStart + edit.ReplEnd,
			})
		}
	}
	return found
}

func operations(texts []string) []string {
	names := make([]string, len(texts))
	for i, text := range texts {
		names[i] = operation(text)
	}
	return names
}

func mark(row []Cell, work map[int]map[string]uint64) {
	for i, cell := range row {
		if cell.Instruction == nil {
			continue
		}
		name := operation(cell.Text)
		row[i].Difference = Alone
		for j := range work {
			if j != i && work[j][name] > work[i][name]/10*9 {
				row[i].Difference = Elsewhere
			}
		}
		for j, other := range row {
			if j == i || other.Instruction == nil || operation(other.Text) != name {
				continue
			}
			if row[i].Difference = OtherOperands; other.Text == cell.Text {
				row[i].Difference = ""
				break
			}
		}
	}
}
