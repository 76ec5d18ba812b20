package isa

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func TestEveryCompressedEncodingRoundTrips(t *testing.T) {
	valid := 0
	for half := range 1 << 16 {
		if half&3 == 3 {
			continue
		}
		in := decompress(uint16(half))
		if in.Op == 0 {
			continue
		}
		valid++
		// c.addi sp, 16 and c.addi16sp 16 are one instruction.
		if again, ok := in.Compress(); !ok || decompress(again) != in {
			t.Fatalf("%#04x is %v, which compresses to %#04x, %v", half, in, again, ok)
		}
	}
	if valid < 46000 {
		t.Errorf("only %d encodings decode", valid)
	}
}

func TestDecodeRefusesWhatItCannotEncode(t *testing.T) {
	for _, word := range []uint32{0xffffffff, 0x00005053 /* reserved rounding */, 0x0200101b /* slliw by 32 */} {
		if in, size := Decode(binary.LittleEndian.AppendUint32(nil, word)); in.Op != 0 || size != 4 {
			t.Errorf("%#08x decodes to %v in %d bytes", word, in, size)
		}
	}
}

func TestEncodeChecksOperands(t *testing.T) {
	for _, in := range []Inst{{Op: ADDI, Imm: 2048}, {Op: SLLIW, Imm: 32}, {Op: ADD, Rd: FA0}, {Op: FLW, Rd: A0}} {
		if _, err := in.Encode(); err == nil {
			t.Errorf("%v was encoded", in)
		}
	}
}

func evaluate(t *testing.T, code []Inst) int64 {
	var value int64
	for _, in := range code {
		if _, err := in.Encode(); err != nil {
			t.Fatal(err)
		}
		if in.Rs1 == Zero {
			value = 0
		}
		value = map[Op]int64{
			LUI: int64(int32(in.Imm << 12)), ADDI: value + in.Imm, ADDIW: int64(int32(value + in.Imm)),
			SLLI: value << (in.Imm & 63), SRLI: int64(uint64(value) >> (in.Imm & 63)), SLLIUW: int64(uint32(value)) << (in.Imm & 63),
			SH1ADD: value * 3, SH2ADD: value * 5, SH3ADD: value * 9,
		}[in.Op]
	}
	return value
}

func TestConstants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []int64{0, -1, 2047, 2048, 0x7ffff800, 0x7fffffff, 0x80000000, 0xffffffff, -1 << 31, 1<<63 - 1, -1 << 63}
	for range 3000 {
		values = append(values, random.Int64()<<random.IntN(64)>>random.IntN(64)+random.Int64N(3)-1)
	}
	for _, value := range values {
		plain := ExpandLI(nil, A0, value)
		for _, code := range [][]Inst{plain, LoadConstant(A0, value, RV64GC), LoadConstant(A0, value, RV64GC|ExtZba)} {
			if got := evaluate(t, code); got != value || len(code) > len(plain) || liLength(value) != len(plain) {
				t.Fatalf("%v makes %#x, want %#x in at most %d instructions", code, got, value, len(plain))
			}
		}
	}
	if code := LoadConstant(A0, 0xffffffff, RV64GC); len(code) != 2 {
		t.Errorf("a 32-bit mask takes %v", code)
	}
}

func TestInverse(t *testing.T) {
	for op, want := range map[Op]Op{BEQ: BNE, BLT: BGE, BGEU: BLTU, BEQZ: BNEZ, BLEZ: BGTZ, BLTZ: BGEZ, BGT: BLE, BLEU: BGTU} {
		if op.Inverse() != want || want.Inverse() != op {
			t.Errorf("%v and %v are not each other's inverse", op, want)
		}
	}
}

func TestParseArch(t *testing.T) {
	for text, want := range map[string]string{
		"rv64gc": "rv64gc", "rv64gc_zbb_zba": "rv64gc_zba_zbb", "rv64im": "rv64im",
		"rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0_zifencei2p0_zmmul1p0_zba1p0": "rv64gc_zba",
		"rv32gc": "", "rv64": "", "rv64gcv": "", "rv64gc_zbs": "",
	} {
		arch, err := ParseArch(text)
		if (err != nil) != (want == "") || err == nil && arch.String() != want {
			t.Errorf("ParseArch(%q) = %v, %v; want %q", text, arch, err, want)
		}
	}
}
