package pass

import (
	"fmt"
	"strings"
)

// Outline describes a pipeline for a person: a line for each group, which later lines refer to by name.
func Outline(pipeline *Group) string {
	var text strings.Builder
	groups := []*Group{pipeline}
	seen := map[*Group]bool{pipeline: true}
	var mention func(Step) string
	mention = func(step Step) string {
		if g, ok := step.(*Group); ok {
			if !seen[g] {
				seen[g], groups = true, append(groups, g)
			}
			return "[" + g.Name + "]"
		}
		p := step.(*Pass)
		if p.nested != nil {
			return p.Name + " with " + mention(p.nested)
		}
		return p.Name
	}
	for i := 0; i < len(groups); i++ {
		g := groups[i]
		names := make([]string, len(g.Steps))
		for i, step := range g.Steps {
			names[i] = mention(step)
		}
		fmt.Fprintf(&text, "  [%s]", g.Name)
		if g.Rounds > 1 {
			fmt.Fprintf(&text, ", up to %d rounds", g.Rounds)
		}
		fmt.Fprintf(&text, ": %s\n", strings.Join(names, ", "))
	}
	return text.String()
}
