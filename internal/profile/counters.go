// Package profile turns the counters that an instrumented program
// writes into exact costs by block, function and source line.
package profile

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// CountersVariable names the environment variable that tells a program where to write its counters.
const CountersVariable = "SYSY_COUNTS"

// Counters holds the tables of one run, by key.
type Counters map[string][]uint64

// A counters file is this magic and the number of tables, then for each the length
// of its key, the key, the number of counters and the counters. Numbers are 64-bit.
const countersMagic = "SYSYCNT1"

var le = binary.LittleEndian

// CountersHeader returns the start of a counters file.
func CountersHeader(tables int) []byte { return le.AppendUint64([]byte(countersMagic), uint64(tables)) }

// TableHeader returns what comes before the counters of a table.
func TableHeader(key string, count int) []byte {
	return le.AppendUint64(append(le.AppendUint64(nil, uint64(len(key))), key...), uint64(count))
}

// ReadCounters decodes the file that a program wrote.
func ReadCounters(data []byte) (Counters, error) {
	data, ok := bytes.CutPrefix(data, []byte(countersMagic))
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
	counters := Counters{}
	for tables := number(); tables > 0 && ok; tables-- {
		key := string(take(number(), 1))
		raw := take(number(), 8)
		counters[key] = make([]uint64, len(raw)/8)
		for i := range counters[key] {
			counters[key][i] = le.Uint64(raw[8*i:])
		}
	}
	if !ok || len(data) > 0 {
		return nil, errors.New("the counters file is truncated or damaged")
	}
	return counters, nil
}
