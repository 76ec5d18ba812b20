package cycles

import "encoding/json"

// Cause is what a cycle was spent on.
type Cause uint8

// The causes.
const (
	Issue      Cause = iota // starting instructions, and following taken branches
	Operand                 // waiting for an operand
	Divide                  // waiting for the divider or its result
	WrongGuess              // recovering from a mispredicted branch
	CacheMiss               // of data or of code
	TLBMiss
	PageFault
	NumCauses
)

var causeNames = [NumCauses]struct{ key, words string }{
	{"issue", "issuing"}, {"operand", "waiting for an operand"}, {"divide", "dividing"}, {"wrong_guess", "wrong guess"},
	{"cache_miss", "cache miss"}, {"tlb_miss", "TLB miss"}, {"page_fault", "page fault"},
}

// Key returns the name of the cause in JSON.
func (c Cause) Key() string { return causeNames[c].key }

func (c Cause) String() string { return causeNames[c].words }

// Causes has the cycles of each cause. In JSON it is an object, without the causes that have none.
type Causes [NumCauses]uint64

// MarshalJSON implements json.Marshaler.
func (c Causes) MarshalJSON() ([]byte, error) {
	object := map[string]uint64{}
	for cause, cycles := range c {
		if cycles > 0 {
			object[Cause(cause).Key()] = cycles
		}
	}
	return json.Marshal(object)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Causes) UnmarshalJSON(text []byte) error {
	var object map[string]uint64
	err := json.Unmarshal(text, &object)
	for cause := range NumCauses {
		c[cause] = object[cause.Key()]
	}
	return err
}
