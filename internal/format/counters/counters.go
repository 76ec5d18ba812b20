// Package counters is the format of what a counting program writes, and of the map
// that says which code each counter stands for.
package counters

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Variable names the environment variable that tells a program where to write its counters.
const Variable = "SYSY_COUNTS"

// Tables holds the tables of one run, by key.
type Tables map[string][]uint64

// A counters file is this magic and the number of tables, then for each the length
// of its key, the key, the number of counters and the counters. Numbers are 64-bit.
const magic = "SYSYCNT1"

var le = binary.LittleEndian

// Header returns the start of a counters file.
func Header(tables int) []byte { return le.AppendUint64([]byte(magic), uint64(tables)) }

// TableHeader returns what comes before the counters of a table.
func TableHeader(key string, count int) []byte {
	return le.AppendUint64(append(le.AppendUint64(nil, uint64(len(key))), key...), uint64(count))
}

// Read decodes the file that a program wrote.
func Read(data []byte) (Tables, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errors.New("not a counters file of this version")
	}
	// take returns count items of the size, or clears ok.
	take := func(count, size uint64) []byte {
		if ok = ok && count <= uint64(len(data))/size; !ok {
			return make([]byte, 8)
		}
		taken := data[:count*size]
		data = data[count*size:]
		return taken
	}
	number := func() uint64 { return le.Uint64(take(1, 8)) }
	tables := Tables{}
	for left := number(); left > 0 && ok; left-- {
		key := string(take(number(), 1))
		raw := take(number(), 8)
		tables[key] = make([]uint64, len(raw)/8)
		for i := range tables[key] {
			tables[key][i] = le.Uint64(raw[8*i:])
		}
	}
	if !ok || len(data) > 0 {
		return nil, errors.New("the counters file is truncated or damaged")
	}
	return tables, nil
}
