package syntax

// slab allocates nodes in batches that grow with the input.
type slab[T any] struct {
	free []T
	made int
}

// one returns a slice that holds only node, and has no room for more.
func (s *slab[T]) one(node T) []T {
	if len(s.free) == 0 {
		s.free = make([]T, min(s.made/2+1, 256))
	}
	s.made++
	one := s.free[:1:1]
	one[0], s.free = node, s.free[1:]
	return one
}

func (s *slab[T]) new(node T) *T { return &s.one(node)[0] }

// append is the built-in append, for lists that usually have one node.
func (s *slab[T]) append(list []T, node T) []T {
	if list == nil {
		return s.one(node)
	}
	return append(list, node)
}
