package timing

// The lengths, in instructions, that decide which traces go through the pipeline.
const (
	// exactLength is the start of a part, all of which does.
	exactLength = 24_000_000
	// A window is warmed up first, so that its predictor and its instruction cache fit the code.
	warmUpLength, windowLength = 16_000, 32_000
	// pricingLength is the least that goes through for a block that needs a price, since a trace may be short.
	pricingLength = 4_000
	// A gap between windows is about this fraction of the part so far, beyond exactLength.
	gapDivisor = 250
	// ownWeight is the weight of instructions that stand only for themselves.
	ownWeight = 16
)

// A sampler picks the traces of one part of a run that go through the pipeline.
type sampler struct {
	instructions                   uint64
	warmUpStart, windowStart, done uint64
	pricedUntil                    uint64
	weight                         uint64
	random                         uint64
}

// weigh reports whether the next trace goes through the pipeline, and how many like it it stands for, times ownWeight.
// One with a block that needs a price always does.
func (s *sampler) weigh(instructions uint64, needsPrice bool) (weight uint64, inWindow bool) {
	now := s.instructions
	s.instructions += instructions
	if now < exactLength {
		return ownWeight, true
	}
	if needsPrice {
		s.pricedUntil = now + pricingLength
	}
	if now >= s.done {
		// Gaps vary, so as not to fall in step with a loop.
		mean := (now - exactLength) / gapDivisor
		s.random++
		s.warmUpStart = now + mean/2 + scramble(s.random)%(mean+1)
		s.windowStart = s.warmUpStart + min(mean, warmUpLength)
		s.done = s.windowStart + windowLength
		s.weight = ownWeight * (s.done - now) / windowLength
	}
	switch {
	case now >= s.windowStart:
		return s.weight, true
	case now < s.pricedUntil:
		return ownWeight, true
	}
	return 0, now >= s.warmUpStart
}

// scramble mixes the bits of x.
func scramble(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}
