package analysis

import "slices"

// objectID names memory that outlives a call: a private global, or all exposed memory as one.
type objectID int32

// exposedMemory is every object whose address is stored, made an integer, or known outside the module.
const exposedMemory objectID = 0

// maxObjects keeps the work on sets linear in the program. A larger set is widened to all objects.
const maxObjects = 128

// objectSet is an immutable set of objects.
type objectSet struct {
	ids []objectID // sorted
	all bool
}

func (s objectSet) isEmpty() bool { return !s.all && len(s.ids) == 0 }

func (s objectSet) intersects(other objectSet) bool {
	if s.all || other.all {
		return !s.isEmpty() && !other.isEmpty()
	}
	for a, b := s.ids, other.ids; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			return true
		}
	}
	return false
}

// add makes s the union with other, and reports whether it grew.
func (s *objectSet) add(other objectSet) bool {
	if s.all || other.isEmpty() {
		return false
	}
	if other.all || s.isEmpty() {
		*s = other
		return true
	}
	lacks := func(id objectID) bool {
		_, found := slices.BinarySearch(s.ids, id)
		return !found
	}
	if !slices.ContainsFunc(other.ids, lacks) {
		return false
	}
	*s = newObjectSet(slices.Concat(s.ids, other.ids))
	return true
}

// newObjectSet reuses the slice ids, which may be in any order and repeat.
func newObjectSet(ids []objectID) objectSet {
	slices.Sort(ids)
	if ids = slices.Compact(ids); len(ids) > maxObjects {
		return objectSet{all: true}
	}
	return objectSet{ids: ids}
}
