package buildgen

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const (
	defsFile = "@rules_sysy//rules:defs.bzl"
	defsPath = "rules/defs.bzl"
)

// literal returns a string with its own spelling, because the formatter would write Chinese as octal escapes.
func literal(text string) *build.StringExpr {
	return &build.StringExpr{Value: text, Token: `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`}
}

func literals(texts ...string) *build.ListExpr {
	list := &build.ListExpr{}
	for _, text := range texts {
		list.List = append(list.List, literal(text))
	}
	return list
}

func newCall(function string, args ...build.Expr) *build.CallExpr {
	return &build.CallExpr{X: &build.Ident{Name: function}, List: args}
}

// findRule returns the call of a kind that has a name, or nil.
func findRule(file *build.File, kind, name string) *build.Rule {
	for _, rule := range file.Rules(kind) {
		if rule.ExplicitName() == name {
			return rule
		}
	}
	return nil
}

// addRule appends a call of one of our rules, and loads that rule.
func addRule(file *build.File, kind, name string) *build.Rule {
	call := newCall(kind)
	file.Stmt = append(file.Stmt, call)
	rule := file.Rule(call)
	rule.SetAttr("name", literal(name))
	i := slices.IndexFunc(file.Stmt, isOurLoad)
	if i < 0 {
		i = slices.IndexFunc(file.Stmt, func(statement build.Expr) bool {
			switch statement.(type) {
			case *build.CommentBlock, *build.StringExpr:
				return false
			}
			return true
		})
		file.Stmt = slices.Insert(file.Stmt, i, build.Expr(&build.LoadStmt{Module: literal(defsFile), ForceCompact: true}))
	}
	if load := file.Stmt[i].(*build.LoadStmt); !slices.ContainsFunc(load.To, func(to *build.Ident) bool { return to.Name == kind }) {
		load.From, load.To = append(load.From, &build.Ident{Name: kind}), append(load.To, &build.Ident{Name: kind})
	}
	return rule
}

// removeRule deletes a rule, and its load if nothing else mentions it.
func removeRule(file *build.File, rule *build.Rule) {
	file.Stmt = slices.DeleteFunc(file.Stmt, func(statement build.Expr) bool { return statement == rule.Call })
	mentioned := false
	for _, statement := range file.Stmt {
		build.Walk(statement, func(e build.Expr, _ []build.Expr) {
			name, ok := e.(*build.Ident)
			mentioned = mentioned || ok && name.Name == rule.Kind() && !isOurLoad(statement)
		})
	}
	if at := slices.IndexFunc(file.Stmt, isOurLoad); at >= 0 && !mentioned {
		load := file.Stmt[at].(*build.LoadStmt)
		if i := slices.IndexFunc(load.To, func(to *build.Ident) bool { return to.Name == rule.Kind() }); i >= 0 {
			load.From, load.To = slices.Delete(load.From, i, i+1), slices.Delete(load.To, i, i+1)
		}
		if len(load.To) == 0 && len(load.Before) == 0 {
			file.Stmt = slices.Delete(file.Stmt, at, at+1)
		}
	}
}

func isOurLoad(statement build.Expr) bool {
	load, ok := statement.(*build.LoadStmt)
	return ok && strings.HasSuffix(load.Module.Value, "//rules:defs.bzl")
}

// isKept reports whether a "# keep" comment stands before or after e.
func isKept(e build.Expr) bool {
	return slices.ContainsFunc(slices.Concat(e.Comment().Before, e.Comment().Suffix), func(c build.Comment) bool {
		words := strings.Fields(strings.TrimLeft(c.Token, "#"))
		return len(words) > 0 && strings.TrimRight(words[0], ":") == "keep"
	})
}

// listEdit says what a list of strings must gain, and what it may lose.
type listEdit struct {
	add   []string
	stale func(string) bool
	same  func(a, b string) bool // nil for plain equality
}

// apply returns the edited list, or nil for an empty one. Any expression but a plain list is left unchanged.
func (edit listEdit) apply(e build.Expr) build.Expr {
	list, ok := e.(*build.ListExpr)
	if e == nil {
		list = &build.ListExpr{}
	} else if !ok || isKept(e) {
		return e
	}
	var present []string
	list.List = slices.DeleteFunc(list.List, func(element build.Expr) bool {
		text, ok := element.(*build.StringExpr)
		if !ok {
			return false
		}
		present = append(present, text.Value)
		return edit.stale != nil && !isKept(text) && edit.stale(text.Value)
	})
	for _, text := range edit.add {
		if !slices.ContainsFunc(present, func(old string) bool { return old == text || edit.same != nil && edit.same(old, text) }) {
			list.List = append(list.List, literal(text))
		}
	}
	if len(list.List) == 0 {
		return nil
	}
	return list
}

func (edit listEdit) applyTo(rule *build.Rule, attribute string) {
	if definition := rule.AttrDefn(attribute); definition != nil && isKept(definition) {
		return
	}
	if edited := edit.apply(rule.Attr(attribute)); edited != nil {
		rule.SetAttr(attribute, edited)
	} else {
		rule.DelAttr(attribute)
	}
}

// entry returns the entry of a dict for a key, or nil.
func entry(dict *build.DictExpr, key string) *build.KeyValueExpr {
	for _, e := range dict.List {
		if text, ok := e.Key.(*build.StringExpr); ok && text.Value == key {
			return e
		}
	}
	return nil
}

// setEntry sets the value for a key, or with nil deletes it.
func setEntry(dict *build.DictExpr, key string, value build.Expr) {
	switch e := entry(dict, key); {
	case value == nil:
		dict.List = slices.DeleteFunc(dict.List, func(other *build.KeyValueExpr) bool { return other == e })
	case e == nil:
		dict.List = append(dict.List, &build.KeyValueExpr{Key: literal(key), Value: value})
	default:
		e.Value = value
	}
}

// asGlob returns e as a call of glob whose first argument is a list, or nil.
func asGlob(e build.Expr) (*build.Rule, *build.ListExpr) {
	call, ok := e.(*build.CallExpr)
	if !ok || len(call.List) == 0 || build.NewRule(call).Kind() != "glob" {
		return nil, nil
	}
	if patterns, ok := call.List[0].(*build.ListExpr); ok {
		return build.NewRule(call), patterns
	}
	return nil, nil
}

// selectFiles returns those of a package's files that an attribute names, as far as it can tell without evaluating Starlark.
func selectFiles(e build.Expr, files []string) []string {
	if sum, ok := e.(*build.BinaryExpr); ok && sum.Op == "+" {
		return slices.Concat(selectFiles(sum.X, files), selectFiles(sum.Y, files))
	}
	var selected []string
	if glob, patterns := asGlob(e); glob != nil {
		include, exclude := build.Strings(patterns), glob.AttrStrings("exclude")
		for _, file := range files {
			if matchesAny(include, file) && !matchesAny(exclude, file) {
				selected = append(selected, file)
			}
		}
	}
	for _, name := range build.Strings(e) {
		if name = strings.TrimPrefix(name, ":"); slices.Contains(files, name) {
			selected = append(selected, name)
		}
	}
	return selected
}

func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, file) })
}

// matches applies a pattern of Bazel's glob, which has * and ** and no other special character.
func matches(pattern, file string) bool {
	first, rest, more := strings.Cut(pattern, "/")
	name, below, deeper := strings.Cut(file, "/")
	if first == "**" {
		return !more || matches(rest, file) || deeper && matches(pattern, below)
	}
	for _, special := range []string{`\`, "[", "?"} {
		first = strings.ReplaceAll(first, special, `\`+special)
	}
	matched, _ := path.Match(first, name)
	return matched && more == deeper && (!more || matches(rest, below))
}
