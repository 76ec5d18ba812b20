package reduce

import (
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// dimensions removes one from each array, with its subscripts, and from the arrays that stand for it in calls.
func dimensions(s *specimen) (changes []change) {
	uses := s.tree.uses()
	families := s.arrayFamilies(uses)
	if tensors := withTensors(families); tensors != nil {
		families = append(families, tensors)
	}
	for _, family := range families {
		rank := 0
		for _, v := range family {
			rank = max(rank, len(v.kids[0].kids))
		}
		for fromLast := range rank {
			changes = append(changes, func(e *edit) {
				for _, v := range family {
					e.removeDimension(v, len(v.kids[0].kids)-1-fromLast, uses[v.symbol])
				}
			})
		}
	}
	return changes
}

// arrayFamilies returns the arrays, each with the parameters that it is passed for, and the others that are.
func (s *specimen) arrayFamilies(uses map[*sema.Symbol][]*node) (families [][]*node) {
	heads := map[*sema.Symbol]*sema.Symbol{}
	head := func(symbol *sema.Symbol) *sema.Symbol {
		for heads[symbol] != nil {
			symbol = heads[symbol]
		}
		return symbol
	}
	for _, f := range s.functions() {
		for i, parameter := range f.kids[0].kids {
			for _, c := range uses[f.symbol] {
				if formal := parameter.kids[0].symbol; formal.Type.IsArray() && head(formal) != head(c.kids[i].symbol) {
					heads[head(formal)] = head(c.kids[i].symbol)
				}
			}
		}
	}
	places := map[*sema.Symbol]int{}
	for v := range s.tree.all() {
		if v.kind != variable || !v.symbol.Type.IsArray() {
			continue
		}
		place, ok := places[head(v.symbol)]
		if !ok {
			place, places[head(v.symbol)], families = len(families), len(families), append(families, nil)
		}
		families[place] = append(families[place], v)
	}
	return families
}

// withTensors joins the families that have a tensor, since operators tie their shapes together.
func withTensors(families [][]*node) (joined []*node) {
	for _, family := range families {
		if slices.ContainsFunc(family, func(v *node) bool { return v.symbol.Type.IsTensor }) {
			joined = append(joined, family...)
		}
	}
	return joined
}

// shapes shortens all the dimensions of tensors that have one length.
func shapes(s *specimen) (changes []change) {
	uses := s.tree.uses()
	tensors := withTensors(s.arrayFamilies(uses))
	var lengths []int32
	for _, v := range tensors {
		lengths = append(lengths, v.symbol.Type.Dims...)
	}
	slices.Sort(lengths)
	for _, from := range slices.Backward(slices.Compact(lengths)) {
		for to := int32(1); to < min(from, 4); to++ {
			changes = append(changes, func(e *edit) {
				for _, v := range tensors {
					e.shorten(v, from, to, uses[v.symbol])
				}
			})
		}
	}
	return changes
}

func (e *edit) shorten(v *node, from, to int32, uses []*node) {
	room := v.symbol.Type.Elements()
	for i, length := range v.symbol.Type.Dims {
		if length != from {
			continue
		}
		room = room / int64(from) * int64(to)
		e.replace(v.kids[0].kids[i], number(sema.Int, uint32(to)))
		for _, use := range uses {
			if i >= len(use.kids) {
				continue
			}
			if index, err := strconv.Atoi(use.kids[i].text); err == nil && index >= int(to) {
				e.replace(use.kids[i], number(sema.Int, uint32(to-1)))
			}
		}
	}
	if init := v.initializer(); init != nil && init.kind == braces && room < v.symbol.Type.Elements() {
		e.replace(init, init.with(init.firstScalars(room)...))
	}
}

// firstScalars returns at most a count of the expressions in braces.
func (n *node) firstScalars(count int64) (scalars []*node) {
	n.walk(func(x *node) bool {
		if x.kind != braces {
			scalars = append(scalars, x)
		}
		return x.kind == braces
	})
	slices.Reverse(scalars)
	return scalars[:min(int64(len(scalars)), count)]
}

func (e *edit) removeDimension(v *node, index int, uses []*node) {
	lengths := v.kids[0].kids
	if index < 0 {
		return
	}
	if isUnsized := lengths[index].text == "" && lengths[index].kind == literal; isUnsized && len(lengths) > 1 {
		e.remove(lengths[1])
	} else {
		e.remove(lengths[index])
	}
	for _, use := range uses {
		if index < len(use.kids) {
			e.remove(use.kids[index])
		}
	}
	switch init := v.initializer(); {
	case init == nil:
	case init.kind == braces && len(lengths) > 1:
		e.replace(init, init.with(init.firstScalars(v.symbol.Type.Elements()/int64(max(v.symbol.Type.Dims[index], 1)))...))
	case init.kind == braces:
		e.replace(init, append(init.firstScalars(1), number(sema.Int, 0))[0])
	case init.isString():
		e.replace(init, number(sema.Int, 1))
	}
}
