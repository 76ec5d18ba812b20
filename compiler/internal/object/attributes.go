package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

const (
	attributesType   elf.SectionType = 0x70000003
	attributesVendor                 = "riscv\x00"
	tagFile                          = 1
	tagArch                          = 5
	// attributesHeader covers the version, a length, the vendor, tagFile and another length.
	attributesHeader = 1 + 4 + len(attributesVendor) + 1 + 4
)

func encodeAttributes(arch string) []byte {
	size := uint32(attributesHeader + 1 + len(arch) + 1)
	data := append(le.AppendUint32([]byte{'A'}, size-1), attributesVendor...)
	data = le.AppendUint32(append(data, tagFile), size-uint32(len(data)))
	return append(append(append(data, tagArch), arch...), 0)
}

// decodeArch returns the architecture in an attributes section, or "".
func decodeArch(data []byte) string {
	data = data[min(attributesHeader, len(data)):]
	for {
		tag, size := binary.Uvarint(data)
		if size <= 0 {
			return ""
		}
		data = data[size:]
		if tag%2 == 0 { // even tags have a number, odd ones a string
			_, size = binary.Uvarint(data)
			data = data[max(size, 0):]
			continue
		}
		text, rest, _ := bytes.Cut(data, []byte{0})
		if tag == tagArch {
			return string(text)
		}
		data = rest
	}
}
