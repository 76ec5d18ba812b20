package object

import (
	"bytes"
	"debug/elf"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample() *File {
	return &File{
		Name: "x.o", Arch: "rv64i2p1", Flags: FlagDoubleABI,
		Sections: []Section{
			{Name: ".data", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC, Align: 8, Size: 8, Data: make([]byte, 8), Relocs: []Reloc{{0, elf.R_RISCV_64, 1, -4}}},
			{Name: ".bss", Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC, Align: 4, Size: 1 << 33},
		},
		Symbols: []Symbol{
			{Name: "private", Section: 1, Value: 4, Size: 12, Type: elf.STT_OBJECT},
			{Name: "wanted", Section: Undefined, Bind: elf.STB_GLOBAL},
			{Name: "shared", Section: Common, Value: 16, Size: 40, Bind: elf.STB_GLOBAL},
			{Name: "seven", Section: Absolute, Value: 7, Bind: elf.STB_WEAK},
		},
	}
}

func TestRoundTrip(t *testing.T) {
	got, err := Read("x.o", sample().Bytes())
	if difference := cmp.Diff(sample(), got); err != nil || difference != "" {
		t.Errorf("%v\n%s", err, difference)
	}
}

func TestDamagedFilesAreRefusedByName(t *testing.T) {
	whole := sample().Bytes()
	for i := range whole {
		if _, err := Read("x.o", whole[:i]); err == nil || !strings.HasPrefix(err.Error(), "x.o: error: ") {
			t.Fatalf("the first %d bytes give %v", i, err)
		}
		// Not every byte matters, but none may lead to an index that is out of range.
		changed := bytes.Clone(whole)
		changed[i] ^= 0xf3
		if file, err := Read("x.o", changed); err == nil {
			file.Bytes()
		} else if !strings.HasPrefix(err.Error(), "x.o: error: ") {
			t.Fatalf("changing byte %d gives %v", i, err)
		}
	}
}

func TestOverlappingNamesAreBounded(t *testing.T) {
	file := &File{Symbols: make([]Symbol, 40000)}
	file.Symbols[0].Name = strings.Repeat("n", 1<<20)
	data := file.Bytes()
	parsed, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for i := range file.Symbols {
		le.PutUint32(data[int(parsed.Section(".symtab").Offset)+(i+1)*symbolSize:], uint32(i+1))
	}
	if _, err := Read("x.o", data); err == nil || !strings.Contains(err.Error(), "the names in it add up to more") {
		t.Errorf("got %v", err)
	}
}
