package generate

import (
	"fmt"
	"slices"
	"strings"
)

// storage writes functions over arrays so large that the compiler may change their layout. Loops touch
// a few elements, many at the edges; at the end every element goes into the sum that is printed.
type storage struct {
	*generator
	sum       string // a global
	byColumns int    // the percentage of nests that walk down columns
	float     bool
	elements  flavour
	modulus   int64 // of most stored values, or 0
	signed    bool
	visible   []array
	helpers   []storageHelper
}

// storageHelper takes two arrays of some dimensions.
type storageHelper struct {
	name string
	dims []int64
}

// maxStorageTrips bounds the parameters n and m, up to which the loops count. Every dimension is longer.
const maxStorageTrips = 6

// largeArrays writes such functions, and has main start with them.
func (g *generator) largeArrays() {
	s := &storage{
		generator: g, sum: g.name("sum"), byColumns: oneOf(g, 0, 50, 100, 100), float: g.chance(20) && !g.isCourse(), signed: g.chance(50),
		modulus: oneOf[int64](g, 0, 0, 0, 0, 2, 128, 129, 256, 257, 32768, 32769, 65536, 65537),
	}
	if g.isCourse() {
		s.elements = charFlavour
	}
	g.line("int %s;", s.sum)
	columns := oneOf[int64](g, 128, 128, 160, 256, 256, 257, 512, 75)
	matrix := []int64{4096/columns + g.between(1, 4), columns}
	dims := oneOf(g, matrix, matrix, matrix, []int64{g.between(4096, 4200)}, []int64{g.between(8200, 8300)}, []int64{g.between(7, 8), 8, 128})
	var locals []array
	for range g.between(1, 3) {
		a := array{name: g.name("big"), dims: slices.Clone(dims), float: s.float, flavour: s.elements}
		if g.chance(10) {
			a.dims[0]++
		}
		if g.chance(15) {
			locals = append(locals, a)
		} else {
			s.declare(a)
		}
	}
	for range oneOf(g, 0, 0, 1, 2) {
		s.helper(oneOf(g, dims, dims, dims, dims[len(dims)/2:]))
	}
	name := g.name("store")
	g.block(fmt.Sprintf("void %s(int n, int m)", name), func() {
		for _, a := range locals {
			s.declare(a)
		}
		for range g.between(2, 6) {
			g.choose(choice{8, s.nest}, choice{4, s.records}, choice{3, s.table}, choice{2, s.fill}, choice{6, s.call}, choice{2, s.transfer})
		}
		for _, a := range s.visible {
			s.addUp(a)
		}
		g.line("putint(%s); putch(10);", s.sum)
	})
	g.readInput = append(g.readInput, fmt.Sprintf("%s(%v, %v);", name, s.trips(), s.trips()))
}

func (s *storage) trips() expr {
	input := s.bounded[0]
	return s.plus(input, oneOf[int64](s.generator, 0, 1, 3, 5, maxStorageTrips, maxStorageTrips, maxStorageTrips)-input.low)
}

func (s *storage) declare(a array) {
	outer := s.arrays
	s.declareArray(a, func() expr { return literal(s.between(0, 1) * s.between(0, max(s.modulus-1, 1))) })
	s.arrays, s.visible = outer, append(s.visible, a)
}

// helper writes a function that recurses, so that its parameters stay.
func (s *storage) helper(dims []int64) {
	h, outer := storageHelper{s.name("walk"), dims}, slices.Clone(s.visible)
	param := func(name string) string {
		return fmt.Sprintf("%s %s[]%s", s.elements.typeName(s.float), name, subscripts(dims[1:]))
	}
	s.block(fmt.Sprintf("void %s(int depth, int n, int m, %s, %s)", h.name, param("p"), param("q")), func() {
		s.visible = append(s.visible[:s.random.IntN(len(s.visible)+1)], array{name: "p", dims: dims}, array{name: "q", dims: dims})
		s.line("if (depth > 0) %s(depth - 1, m, n, %s);", h.name, oneOf(s.generator, "q, p", "p, q", "p, p"))
		for range s.between(1, 2) {
			s.choose(choice{8, s.nest}, choice{1, s.records}, choice{3, s.table}, choice{1, s.fill})
		}
	})
	s.visible, s.helpers = outer, append(s.helpers, h)
}

func (s *storage) call() bool {
	if len(s.helpers) == 0 {
		return false
	}
	h := oneOf(s.generator, s.helpers...)
	argument := func() string {
		a := s.anyArray()
		if len(a.dims) > len(h.dims) {
			return fmt.Sprintf("%s[%s]", a.name, s.subscript("n / 2", a.dims[0]))
		}
		return a.name
	}
	s.line("%s(%d, n, m, %s, %s);", h.name, s.between(0, 2), argument(), argument())
	return true
}

func (s *storage) anyArray() array { return oneOf(s.generator, s.visible...) }

// subscript is within a dimension, for a counter below maxStorageTrips.
func (s *storage) subscript(counter string, dim int64) string {
	return oneOf(s.generator, counter, counter, fmt.Sprintf("%d - %s", dim-1, counter), fmt.Sprintf("%s + %d", counter, s.between(0, dim-maxStorageTrips)))
}

// element gives the last dimension one counter, and those before it the other.
func (s *storage) element(a array, row, column string) string {
	indices := make([]string, len(a.dims))
	for i, dim := range a.dims {
		if indices[i] = s.subscript(row, dim); i == len(indices)-1 {
			indices[i] = s.subscript(column, dim)
		}
		if s.chance(8) {
			indices[i] = fmt.Sprint(oneOf(s.generator, 0, 1, dim-1))
		}
	}
	return a.name + subscripts(indices)
}

// stored returns a value for an element. Some lie just outside what fewer bits hold.
func (s *storage) stored(source string) string {
	value, modulus := fmt.Sprintf("(%s * 75 + %d)", s.sum, s.between(0, 999)), s.modulus
	if s.float {
		modulus = 1000
	}
	switch {
	case s.chance(20):
		return source
	case s.chance(15):
		return fmt.Sprint(oneOf(s.generator, -1, 0, 1, modulus-1, modulus, -modulus))
	case modulus == 0:
		return value
	case s.signed:
		return fmt.Sprintf("%s %% %d", value, modulus)
	}
	return fmt.Sprintf("(%s %% %[2]d + %[2]d) %% %[2]d", value, modulus)
}

func (s *storage) count(limit any, body func(counter string)) { s.countFrom("0", limit, body) }

func (s *storage) countFrom(first string, limit any, body func(counter string)) {
	counter := s.name("i")
	s.line("int %s = %s;", counter, first)
	s.block(fmt.Sprintf("while (%s < %v)", counter, limit), func() {
		body(counter)
		s.line("%[1]s = %[1]s + 1;", counter)
	})
}

func (s *storage) read(element string) {
	name := s.name("v")
	s.line("int %s = %s;", name, element)
	s.line("%[1]s = %[1]s * 3 + %[2]s + 1;", s.sum, name)
}

func (s *storage) nest() bool {
	s.count(oneOf(s.generator, "1", "2", "n"), func(string) {
		s.count("n", func(row string) {
			s.count("m", func(column string) {
				if s.chance(s.byColumns) {
					row, column = column, row
				}
				element := func() string { return s.element(s.anyArray(), row, column) }
				s.read(element())
				if value := s.stored(element()); s.chance(25) {
					s.line("if (%s %% 3) %s = %s; else %s = %[3]s;", s.sum, element(), value, element())
				} else {
					s.line("%s = %s;", element(), value)
				}
			})
		})
	})
	return true
}

// table computes elements from a row and a column of their own array.
func (s *storage) table() bool {
	a := s.anyArray()
	s.count("m", func(string) {
		s.count("n", func(row string) {
			s.count("m", func(column string) {
				s.countFrom(row, oneOf(s.generator, "n", column), func(k string) {
					s.read(s.element(a, row, k))
					s.read(s.element(a, k, column))
				})
				s.line("%s = %s;", s.element(a, row, column), s.stored(s.element(a, column, row)))
			})
		})
	})
	return true
}

// records uses several arrays at one scattered place.
func (s *storage) records() bool {
	dims := s.anyArray().dims
	alike := slices.DeleteFunc(slices.Clone(s.visible), func(a array) bool { return len(a.dims) != len(dims) })
	s.count("n", func(string) {
		s.count("m * 4", func(string) {
			indices := make([]string, len(dims))
			for i, dim := range dims {
				indices[i] = s.name("at")
				span := oneOf(s.generator, maxStorageTrips, dim-1)
				s.line("int %s = (%s / %d %% %[4]d + %[4]d) %% %[4]d;", indices[i], s.sum, 1+5*i, span)
			}
			for _, a := range alike {
				if s.read(a.name + subscripts(indices)); s.chance(70) {
					s.line("%s%s = %s;", a.name, subscripts(indices), s.stored(oneOf(s.generator, alike...).name+subscripts(indices)))
				}
			}
		})
	})
	return true
}

// fill writes a loop that becomes a block operation on part of a row.
func (s *storage) fill() bool {
	row := func(a array) string {
		element := s.element(a, "m / 2", "0")
		return element[:strings.LastIndexByte(element, '[')]
	}
	to := s.anyArray()
	columns := to.dims[len(to.dims)-1] - 1
	length := oneOf(s.generator, columns, s.between(65, columns))
	shift := s.between(0, columns-length+1)
	s.count(length, func(i string) {
		s.line("%s[%s + %d] = %s;", row(to), i, shift, oneOf(s.generator, "0", "0", "-1", row(s.anyArray())+"["+i+"]"))
	})
	return true
}

// transfer hands the runtime an array or one of its rows, for a count that may reach into the next rows.
func (s *storage) transfer() bool {
	if s.elements == charFlavour {
		return false
	}
	a := s.anyArray()
	columns, start, left := a.dims[len(a.dims)-1], a.name, a.length()
	if len(a.dims) > 1 && s.chance(70) {
		row := s.between(0, a.dims[0]-1)
		start, left = fmt.Sprintf("%s[%d]", a.name, row), left-row*left/a.dims[0]
	}
	count, kind := min(oneOf(s.generator, 0, 3, columns, columns+1, 2*columns, 2*columns+5, 1030), left, 1100), ""
	if s.float {
		kind = "f"
	}
	if s.chance(50) {
		s.line("put%sarray(%d, %s);", kind, count, start)
		return true
	}
	s.line("get%sarray(%s);", kind, start)
	s.input = append(s.input, fmt.Sprint(count))
	for range count {
		s.input = append(s.input, fmt.Sprint(s.between(-999, 999)))
	}
	return true
}

func (s *storage) addUp(a array) {
	indices, order := make([]string, len(a.dims)), []int{0, 1, 2}[:len(a.dims)]
	if s.chance(s.byColumns) {
		slices.Reverse(order)
	}
	var walk func(order []int)
	walk = func(order []int) {
		if len(order) == 0 {
			s.read(a.name + subscripts(indices))
			return
		}
		s.count(a.dims[order[0]], func(counter string) {
			indices[order[0]] = counter
			walk(order[1:])
		})
	}
	walk(order)
}
