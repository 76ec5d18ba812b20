package benchmark

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/report/hotloop"
)

// A loop's code is folded away until it has this share of a run, or of a change.
const openShare = 0.05

// A caseView is what the page shows of one case.
type caseView struct {
	Case
	Tags      string   // For the filter.
	Columns   []column // Today's runs, each after the stored one if that differs.
	HasCycles bool     // Whether any of them has.
	Loops     []loopSection
}

// A column is a run under a heading. Only today's have an ID.
type column struct {
	*Run
	Title, ID string
	Measure   Measure
	Most      uint64 // The largest figure among the case's columns of that measure.
}

// HasCycles reports whether the column has a row in the table of causes.
func (c column) HasCycles() bool { return c.Figure > 0 && c.Measure.Unit == Cycles }

// A loopSection has the hot loops of some columns side by side.
type loopSection struct {
	Heading string
	// IsChange says that the columns are one compiler's, before and now.
	IsChange bool
	Tables   []loopTable
}

// A loopTable is one loop in each column.
type loopTable struct {
	Name, Amount string
	Open         bool
	Loops        []placedLoop
	Rows         []loopRow
	Hottest      uint64 // The most cycles of one instruction.
	weight       float64
}

// A placedLoop has a nil loop if its column has none that matches.
type placedLoop struct {
	Column column
	Loop   *hotloop.Loop
}

type loopRow struct {
	Cells []hotloop.Cell
	// Change is in percent of the earlier figure.
	Change float64
}

func (p Presentation) caseView(index int, tracks []Track, changes map[runName]Change) caseView {
	view := caseView{Case: p.Cases[index]}
	var tags []string
	isShown := map[Measure]bool{}
	today := map[Measure][]column{}
	for i, compiler := range p.Compilers {
		now := column{Run: &view.Runs[i], Title: compiler.Name, ID: fmt.Sprintf("run%d-%d", index, i), Measure: p.MeasureOf(compiler)}
		if change, found := changes[runName{view.Name, compiler.Name}]; found && change.IsListed() {
			tags = append(tags, "changed")
			if change.Before != nil && change.comparesFigures() {
				before := column{Run: change.Before, Title: compiler.Name + " at " + p.Previous.Label, Measure: now.Measure}
				view.Columns = append(view.Columns, before)
				if len(before.Loops) > 0 && len(now.Loops) > 0 {
					view.Loops = append(view.Loops, changedLoops(compiler.Name+" since "+p.Previous.Label, before, now))
					isShown[now.Measure] = true
				}
			}
		}
		if now.Failed() {
			tags = append(tags, "failing")
		}
		if now.Outlier {
			tags = append(tags, "outlier")
		}
		if len(now.Loops) > 0 {
			today[now.Measure] = append(today[now.Measure], now)
		}
		view.Columns = append(view.Columns, now)
	}
	for _, track := range tracks {
		if columns := today[track.Measure]; len(columns) > 1 || len(columns) == 1 && !isShown[track.Measure] {
			section := hotLoops(columns)
			if len(today) > 1 {
				section.Heading += " for " + track.Target
			}
			view.Loops = append(view.Loops, section)
		}
	}
	most := map[Measure]uint64{}
	for _, c := range view.Columns {
		most[c.Measure] = max(most[c.Measure], c.Figure)
	}
	for i, c := range view.Columns {
		view.Columns[i].Most = most[c.Measure]
		view.HasCycles = view.HasCycles || c.HasCycles()
	}
	view.Tags = strings.Join(tags, " ")
	return view
}

// hotLoops puts first the loops that are the greatest part of any of the runs.
func hotLoops(columns []column) loopSection {
	tables := loopTables(columns)
	for i := range tables {
		table := &tables[i]
		for _, placed := range table.Loops {
			if placed.Loop != nil {
				table.weight = max(table.weight, fraction(placed.Loop.Cycles, placed.Column.Figure))
			}
		}
		table.Amount, table.Open = fmt.Sprintf("up to %.1f%% of a run", 100*table.weight), table.weight >= openShare
	}
	return loopSection{Heading: "Hot loops", Tables: heaviestFirst(tables)}
}

// changedLoops puts first the loops whose cycles moved most.
func changedLoops(heading string, before, now column) loopSection {
	percent := func(old, current uint64) float64 {
		return 100 * (float64(current) - float64(old)) / float64(max(before.Figure, 1))
	}
	tables := loopTables([]column{before, now})
	for i := range tables {
		table := &tables[i]
		var totals [2]uint64
		for side, placed := range table.Loops {
			if placed.Loop != nil {
				totals[side] = placed.Loop.Cycles
			}
		}
		moved := percent(totals[0], totals[1])
		table.Amount, table.weight = percentText(moved)+" of the run", math.Abs(moved)
		table.Open = table.weight > openShare*math.Abs(percent(before.Figure, now.Figure))
		for j, row := range table.Rows {
			table.Rows[j].Change = percent(cyclesOf(row.Cells[0]), cyclesOf(row.Cells[1]))
		}
	}
	return loopSection{Heading: heading, IsChange: true, Tables: heaviestFirst(tables)}
}

func loopTables(columns []column) (tables []loopTable) {
	var builds [][]hotloop.Loop
	for _, c := range columns {
		builds = append(builds, c.Loops)
	}
	for _, group := range hotloop.Match(builds) {
		var table loopTable
		for i, loop := range group {
			table.Loops = append(table.Loops, placedLoop{columns[i], loop})
			if loop != nil && table.Name == "" {
				table.Name = loopName(loop)
			}
		}
		for _, cells := range hotloop.Align(group) {
			table.Rows = append(table.Rows, loopRow{Cells: cells})
			for _, cell := range cells {
				table.Hottest = max(table.Hottest, cyclesOf(cell))
			}
		}
		tables = append(tables, table)
	}
	return tables
}

func loopName(loop *hotloop.Loop) string {
	name := fmt.Sprintf("%s, loop of depth %d", loop.Function, loop.Depth)
	if loop.Depth == 0 {
		name = loop.Function + ", outside loops"
	}
	if loop.Runtime {
		return name + " (runtime)"
	} else if loop.Line > 0 {
		return fmt.Sprintf("%s, at %s:%d", name, loop.File, loop.Line)
	}
	return name
}

func cyclesOf(cell hotloop.Cell) uint64 {
	if cell.Instruction == nil {
		return 0
	}
	return cell.Cycles
}

func heaviestFirst(tables []loopTable) []loopTable {
	slices.SortStableFunc(tables, func(a, b loopTable) int { return cmp.Compare(b.weight, a.weight) })
	return tables
}

func fraction(part, whole uint64) float64 { return float64(part) / float64(max(whole, 1)) }
