package buildgen

import (
	"maps"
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

func boolean(value bool) *build.Ident {
	if value {
		return &build.Ident{Name: "True"}
	}
	return &build.Ident{Name: "False"}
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
	isPresent := setOf(present)
	for _, text := range edit.add {
		if !isPresent[text] && (edit.same == nil || !slices.ContainsFunc(present, func(old string) bool { return edit.same(old, text) })) {
			list.List = append(list.List, literal(text))
		}
	}
	if len(list.List) == 0 {
		return nil
	}
	return list
}

func (edit listEdit) applyTo(rule *build.Rule, attribute string) {
	if isKeptAttr(rule, attribute) {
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

// dictAttr returns a rule's attribute, or nil if that is no plain dict. For an absent one it returns a new dict, which needs setDictAttr.
func dictAttr(rule *build.Rule, attribute string) *build.DictExpr {
	if rule.Attr(attribute) == nil {
		return &build.DictExpr{ForceMultiLine: true}
	}
	dict, _ := rule.Attr(attribute).(*build.DictExpr)
	return dict
}

func setDictAttr(rule *build.Rule, attribute string, dict *build.DictExpr) {
	if len(dict.List) > 0 {
		rule.SetAttr(attribute, dict)
	} else {
		rule.DelAttr(attribute)
	}
}

// isEditable reports whether an attribute is absent, or a plain dict that no comment keeps.
func isEditable(rule *build.Rule, attribute string) bool {
	return dictAttr(rule, attribute) != nil && !isKeptAttr(rule, attribute)
}

func isKeptAttr(rule *build.Rule, attribute string) bool {
	definition := rule.AttrDefn(attribute)
	return definition != nil && isKept(definition)
}

// entriesByKey returns those entries of a dict, which may be nil, whose keys are strings.
func entriesByKey(dict *build.DictExpr) map[string]*build.KeyValueExpr {
	entries := map[string]*build.KeyValueExpr{}
	if dict != nil {
		for _, e := range dict.List {
			if key, ok := e.Key.(*build.StringExpr); ok {
				entries[key.Value] = e
			}
		}
	}
	return entries
}

func dictKeys(rule *build.Rule, attribute string) []string {
	return slices.Collect(maps.Keys(entriesByKey(dictAttr(rule, attribute))))
}

// appendEntry adds a new key to an attribute that is absent or a plain dict.
func appendEntry(rule *build.Rule, attribute, key string, value build.Expr) {
	dict := dictAttr(rule, attribute)
	dict.List = append(dict.List, &build.KeyValueExpr{Key: literal(key), Value: value})
	setDictAttr(rule, attribute, dict)
}

// dropEntries removes the stale entries of an attribute, unless a comment keeps them.
func dropEntries(rule *build.Rule, attribute string, stale func(key string) bool) {
	if !isEditable(rule, attribute) {
		return
	}
	dict := dictAttr(rule, attribute)
	dict.List = slices.DeleteFunc(dict.List, func(e *build.KeyValueExpr) bool {
		key, ok := e.Key.(*build.StringExpr)
		return ok && !isKept(e) && stale(key.Value)
	})
	setDictAttr(rule, attribute, dict)
}
