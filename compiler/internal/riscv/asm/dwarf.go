package asm

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	naming "github.com/rules-sysy/rules_sysy/internal/symbol"
)

// DWARF 4 constants that debug/dwarf does not export.
const (
	dwarfVersion = 4

	formAddress, formData1, formData4, formString, formSectionOffset = 0x01, 0x0b, 0x06, 0x08, 0x17

	languageC99 = 0x0c

	lineCopy, lineAdvance, lineSetFile, lineSetColumn = 1, 3, 4, 5
	lineEndSequence, lineSetAddress                   = 1, 2

	cfaAdvance4, cfaRestore, cfaDefine, cfaOffset = 0x04, 0x06, 0x0c, 0x11
)

// debugInfo describes the code of a unit, as statements. The linker moves code about,
// so every address and distance is left to it as an expression over labels.
type debugInfo struct {
	emit      func(*Stmt) // takes the unit, with a label for each place that is described
	labels    int
	sequences []*sequence
	frames    writer
	frameEnd  string // the label that will end the open frame description, if there is one
	frameAt   string
}

// A sequence is the line program and the functions of one section.
type sequence struct {
	section     Stmt
	program     writer
	functions   writer
	start, end  string
	files       []string
	fileNumbers map[string]int // from 1
	file, line  int            // of the last row; file is 0 if the rows before it are ended
}

func newSequence(section Stmt) *sequence {
	return &sequence{section: section, fileNumbers: map[string]int{}}
}

// A writer collects data statements.
type writer []Stmt

func (w *writer) add(stmts ...Stmt)   { *w = append(*w, stmts...) }
func (w *writer) string(text string)  { w.bytes([]byte(text + "\x00")...) }
func (w *writer) offset(label string) { w.add(distanceBetween(4, label, "")) }

// bytes joins short runs of data, since a statement is far larger than they are.
func (w *writer) bytes(data ...byte) {
	const shortRun = 64
	if n := len(*w); n > 0 && (*w)[n-1].Kind == KindBytes && len((*w)[n-1].Sym) < shortRun {
		(*w)[n-1].Sym += string(data)
	} else {
		w.add(Bytes(string(data)))
	}
}

func (w *writer) unsigned(op byte, values ...int64) {
	data := []byte{op}
	for _, value := range values {
		data = binary.AppendUvarint(data, uint64(value))
	}
	w.bytes(data...)
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}

func (d *debugInfo) newLabel() string {
	d.labels++
	return ".Ldwarf." + strconv.Itoa(d.labels)
}

// flush emits what w holds, and then each of the others. They are too long to be worth joining.
func (d *debugInfo) flush(w *writer, others ...writer) {
	for _, stmts := range append([]writer{*w}, others...) {
		for i := range stmts {
			d.emit(&stmts[i])
		}
	}
	*w = nil
}

// mark labels the present place in the code.
func (d *debugInfo) mark() string {
	label := d.newLabel()
	d.emit(new(Label(label)))
	return label
}

// open starts a record with its length, and returns the label that must end it.
func (d *debugInfo) open(w *writer) string {
	start, end := d.newLabel(), d.newLabel()
	w.add(distanceBetween(4, end, start), Label(start))
	return end
}

// lowerDebugInfo emits the statements, and then DWARF sections for their locations and frame rules.
// Without locations there is nothing to debug, and it adds nothing.
func lowerDebugInfo(stmts writer, emit func(*Stmt)) {
	d := &debugInfo{emit: emit}
	if !slices.ContainsFunc(stmts, func(s Stmt) bool { return s.Kind == KindLocation }) {
		d.flush(&stmts)
		return
	}
	hasOwnInfo := d.scan(stmts)
	for _, s := range d.sequences {
		if s.start != "" {
			d.emit(&s.section)
			s.end = d.mark()
			s.endRows(s.end)
		}
	}
	d.sequences = slices.DeleteFunc(d.sequences, func(s *sequence) bool { return s.start == "" })
	var out writer
	lines := d.writeLines(&out)
	if !hasOwnInfo {
		d.writeUnits(&out, lines)
	}
	if len(d.frames) > 0 && d.frameEnd == "" {
		d.writeFrames(&out)
	}
	d.flush(&out)
}

// scan fills in d, and reports whether the unit brings its own .debug_info.
func (d *debugInfo) scan(stmts []Stmt) (hasOwnInfo bool) {
	current := newSequence(Section(".text"))
	d.sequences = []*sequence{current}
	bySection := map[string]*sequence{".text": current}
	isFunction := map[string]bool{}
	var location *Stmt // not yet given to an instruction
	for i := range stmts {
		stmt := &stmts[i]
		switch stmt.Kind {
		case KindSection:
			if bySection[stmt.Name] == nil {
				bySection[stmt.Name] = newSequence(*stmt)
				d.sequences = append(d.sequences, bySection[stmt.Name])
			}
			current, hasOwnInfo = bySection[stmt.Name], hasOwnInfo || stmt.Name == ".debug_info"
		case KindLocation:
			location = stmt
		case KindInstruction:
			if location != nil {
				current.addRow(d.mark(), location)
				location = nil
			}
		case KindType:
			isFunction[stmt.Name] = elf.SymType(stmt.Imm) == elf.STT_FUNC
		case KindLabel:
			if isFunction[stmt.Name] && current.start == "" {
				current.start = d.mark()
			}
		case KindSize:
			if isFunction[stmt.Name] {
				current.addFunction(stmt.Name, d.mark())
			}
		case KindFrame:
			d.frameRule(stmt)
		}
		d.emit(stmt)
	}
	return hasOwnInfo
}

func (s *sequence) setAddress(label string) {
	s.program.bytes(0, 9, lineSetAddress)
	s.program.add(Address(label, 0))
}

// addFunction describes a function that ends at the label. Its last line
// ends there too, so that it does not cover a routine that follows and has no source.
func (s *sequence) addFunction(name, end string) {
	s.functions.bytes(functionAbbreviation)
	s.functions.string(naming.BareName(name))
	s.functions.add(Address(name, 0), distanceBetween(4, end, name))
	s.endRows(end)
}

func (s *sequence) endRows(label string) {
	if s.file != 0 {
		s.setAddress(label)
		s.program.bytes(0, 1, lineEndSequence)
		s.file = 0
	}
}

func (s *sequence) addRow(label string, location *Stmt) {
	if s.start == "" {
		s.start = label
	}
	if s.file == 0 {
		s.file, s.line = 1, 1 // where DWARF starts from
	}
	if s.fileNumbers[location.Name] == 0 {
		s.files = append(s.files, location.Name)
		s.fileNumbers[location.Name] = len(s.files)
	}
	file := s.fileNumbers[location.Name]
	s.setAddress(label)
	if file != s.file {
		s.program.unsigned(lineSetFile, int64(file))
	}
	s.program.unsigned(lineSetColumn, int64(location.Column))
	s.program.bytes(append(appendSigned([]byte{lineAdvance}, int64(location.Line)-int64(s.line)), lineCopy)...)
	s.file, s.line = file, int(location.Line)
}

// writeLines writes a line table for each sequence, and returns their labels.
func (d *debugInfo) writeLines(w *writer) (labels []string) {
	w.add(Section(".debug_line"))
	for _, s := range d.sequences {
		labels = append(labels, d.newLabel())
		w.add(Label(labels[len(labels)-1]))
		end := d.open(w)
		w.add(Integer(2, dwarfVersion))
		headerEnd := d.open(w)
		// Instructions of any length, all statements; the standard opcodes' operand counts; no directories.
		w.bytes(1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0)
		for _, file := range s.files {
			w.string(file)
			w.bytes(0, 0, 0) // no directory, time or size
		}
		w.add(Integer(1, 0), Label(headerEnd))
		d.flush(w, s.program)
		w.add(Label(end))
	}
	return labels
}

const unitAbbreviation, functionAbbreviation = 1, 2

// writeUnits writes a compilation unit for each sequence, so that each covers one range of addresses.
func (d *debugInfo) writeUnits(w *writer, lineTables []string) {
	abbreviations := d.newLabel()
	w.add(Section(".debug_abbrev"), Label(abbreviations))
	named := []byte{byte(dwarf.AttrName), formString, byte(dwarf.AttrLowpc), formAddress, byte(dwarf.AttrHighpc), formData4}
	w.bytes(slices.Concat([]byte{unitAbbreviation, byte(dwarf.TagCompileUnit), 1}, named,
		[]byte{byte(dwarf.AttrLanguage), formData1, byte(dwarf.AttrStmtList), formSectionOffset, 0, 0},
		[]byte{functionAbbreviation, byte(dwarf.TagSubprogram), 0}, named, []byte{0, 0, 0})...)
	w.add(Section(".debug_info"))
	for i, s := range d.sequences {
		name := s.section.Name
		if len(s.files) > 0 {
			name = s.files[len(s.files)-1] // headers come before the file that includes them
		}
		end := d.open(w)
		w.add(Integer(2, dwarfVersion))
		w.offset(abbreviations)
		w.bytes(8, unitAbbreviation)
		w.string(name)
		w.add(Address(s.start, 0), distanceBetween(4, s.end, s.start), Integer(1, languageC99))
		w.offset(lineTables[i])
		d.flush(w, s.functions)
		w.add(Integer(1, 0), Label(end))
	}
}

// commonFrame labels the record that all frame descriptions share.
const commonFrame = ".Ldwarf.cie"

func (d *debugInfo) writeFrames(w *writer) {
	w.add(Section(".debug_frame"), Align(8), Label(commonFrame))
	end := d.open(w)
	w.add(Integer(4, -1))
	// Version 1, no augmentation, offsets in bytes, the return address in ra, the frame address at sp.
	w.bytes(1, 0, 1, 1, byte(isa.RA), cfaDefine, byte(isa.SP), 0)
	w.add(Align(8), Label(end))
	d.flush(w, d.frames)
}

// frameRule adds to the frame descriptions. DWARF numbers registers as isa does.
func (d *debugInfo) frameRule(stmt *Stmt) {
	w, rule := &d.frames, frameRule(stmt.Width)
	if (rule == frameStart) != (d.frameEnd == "") {
		return
	}
	previous := d.frameAt
	d.frameAt = d.mark()
	if rule == frameStart {
		d.frameEnd = d.open(w)
		w.offset(commonFrame)
		w.add(Address(d.frameAt, 0), distanceBetween(8, d.frameEnd+".code", d.frameAt))
		return
	}
	if rule == frameEnd {
		d.emit(new(Label(d.frameEnd + ".code")))
		w.add(Align(8), Label(d.frameEnd))
		d.frameEnd = ""
		return
	}
	w.bytes(cfaAdvance4)
	w.add(distanceBetween(4, d.frameAt, previous))
	switch rule {
	case frameAddress:
		w.unsigned(cfaDefine, int64(stmt.Rd), stmt.Imm)
	case frameSaved:
		w.bytes(appendSigned([]byte{cfaOffset, byte(stmt.Rd)}, stmt.Imm)...)
	default:
		w.unsigned(cfaRestore, int64(stmt.Rd))
	}
}
