#pragma once

// A number from low to high, both included.
#define BETWEEN(low, high) ((low) + next_random() % ((high) - (low) + 1))
