package subject

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bazelbuild/buildtools/build"
)

// readConstants fills result, as JSON would, with the variables of a .bzl file that has only
// strings, lists, dicts, subscripts, and sums of strings or of lists.
func readConstants(files fs.FS, name string, result any) error {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	file, err := build.ParseBzl(name, text)
	if err != nil {
		return err
	}
	c := constants{values: map[string]any{}}
	for _, statement := range file.Stmt {
		if assignment, ok := statement.(*build.AssignExpr); ok {
			c.values[build.FormatString(assignment.LHS)] = c.evaluate(assignment.RHS)
		}
	}
	if c.unknown != nil {
		return fmt.Errorf("%s: %s is no constant", name, build.FormatString(c.unknown))
	}
	if text, err = json.Marshal(c.values); err != nil {
		return err
	}
	return json.Unmarshal(text, result)
}

type constants struct {
	values  map[string]any
	unknown build.Expr
}

func (c *constants) evaluate(e build.Expr) any {
	value := c.valueOrNil(e)
	if value == nil && c.unknown == nil {
		c.unknown = e
	}
	return value
}

func (c *constants) valueOrNil(e build.Expr) any {
	switch e := e.(type) {
	case *build.StringExpr:
		return e.Value
	case *build.Ident:
		return c.values[e.Name]
	case *build.ListExpr:
		items := []any{}
		for _, item := range e.List {
			items = append(items, c.evaluate(item))
		}
		return items
	case *build.DictExpr:
		entries := map[string]any{}
		for _, entry := range e.List {
			entries[fmt.Sprint(c.evaluate(entry.Key))] = c.evaluate(entry.Value)
		}
		return entries
	case *build.IndexExpr:
		entries, _ := c.evaluate(e.X).(map[string]any)
		return entries[fmt.Sprint(c.evaluate(e.Y))]
	case *build.BinaryExpr:
		if e.Op == "+" {
			return sum(c.evaluate(e.X), c.evaluate(e.Y))
		}
	}
	return nil
}

func sum(x, y any) any {
	switch x := x.(type) {
	case string:
		if y, ok := y.(string); ok {
			return x + y
		}
	case []any:
		if y, ok := y.([]any); ok {
			return slices.Concat(x, y)
		}
	}
	return nil
}
