package syntax

// The limits keep time, memory and the depth of every recursive walk bounded.
const (
	maxFileBytes    = 32 << 20
	maxScannedBytes = 256 << 20 // counting a header each time it is included
	maxTokens       = 4_000_000 // counting those that macros make and consume
	bytesPerToken   = 16        // a longer token of a macro counts as several
	maxNesting      = 10_000    // of statements, expressions and initializers together
	maxMacroDepth   = 1_000
	maxIncludeDepth = 200
	maxIncludes     = 100_000
)
