"""Tests of how a corpus finds the files of a case."""

load("@bazel_skylib//lib:partial.bzl", "partial")
load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//rules/private:layout.bzl", "case_file", "find_companions", "index_files", "nearby_folders", "new_output_paths", "overlooked_sources")
load("//rules/private:name_patterns.bzl", "match_pattern", "parse_pattern")
load("//rules/private:stated_layout.bzl", "file_globs", "parse_layout", "stated_cases")

def _companions_test_impl(ctx):
    env = unittest.begin(ctx)
    for source, others, want in [
        ("x.sy", ["x.in"], ["x.in"]),
        ("x.SY", ["x.IN"], ["x.IN"]),
        ("x.sy", ["x.IN", "x.in"], ["x.in"]),
        ("x.sy", ["x.IN", "x.In"], ["x.IN", "x.In"]),
        ("a/x.sy", ["b/x.SY", "b/x.in"], []),
        ("a/x.y.sy", ["a/x.y.in", "a/x.in"], ["a/x.y.in"]),
        ("a/x.sy", ["a/x.in", "input/x.in"], ["a/x.in"]),
        ("src/x.sy", ["input/x.in"], ["input/x.in"]),
        ("x.sy", ["input/x.in"], ["input/x.in"]),
        ("src/x.sy", ["x.in"], ["x.in"]),
        ("src/a/x.sy", ["input/a/x.in", "input/b/x.in"], ["input/a/x.in"]),
        ("2021/src/x.sy", ["2021/in/x.in", "2022/in/x.in"], ["2021/in/x.in"]),
        ("2021/src/x.sy", ["2022/in/x.in"], []),
        ("a/x.sy", ["b/x.c", "b/x.in"], []),
        ("src/x.sy", ["big/x.in", "small/x.in"], ["big/x.in", "small/x.in"]),
        ("a/b/x.sy", ["a/x.in", "c/b/x.in", "c/d/x.in"], ["a/x.in"]),
        ("x.sy", ["x.in.gz"], ["x.in.gz"]),
        ("x.sy", ["x.in.gz", "x.in"], ["x.in"]),
        ("a/x.sy", ["input/x.IN.gz"], ["input/x.IN.gz"]),
        ("x.sysu.c", ["x.in"], ["x.in"]),
        ("x.sysu.c", ["x.sy", "x.in", "x.sysu.in"], ["x.sysu.in"]),
        ("x.sy", ["x.sysu.c", "x.in", "x.sysu.in"], ["x.in"]),
        ("x.v2.sy", ["x.sy", "x.in"], []),
    ]:
        asserts.equals(env, want, find_companions(index_files([source] + others), source, ".in"), str(others))
    return unittest.end(env)

def _near_misses_test_impl(ctx):
    env = unittest.begin(ctx)
    for others, is_named in [
        (["a/x.in.txt"], True),
        (["a/X.in"], True),
        (["a/x.sy.in"], True),
        (["a/x.in.in"], True),
        (["a/x.in "], True),
        (["a/x.input"], True),
        (["input/x.IN.xz"], True),
        (["a/x.in.txt", "a/x.in"], False),
        (["a/X.in", "a/X.sy"], False),
        (["b/x.in.txt", "b/x.sy"], False),
        (["a/x.in.bak", "a/x.txt", "a/x.out"], False),
    ]:
        problem = case_file(index_files(["a/x.sy"] + others), "a/x.sy", "stdin", ".in").get("problem", "")
        asserts.equals(env, is_named, others[0] in problem, str(others))
    return unittest.end(env)

def _overlooked_sources_test_impl(ctx):
    env = unittest.begin(ctx)
    others = ["a/y.SY", "a/z.sy.txt", "a/x.sy.txt", "a/notes.txt", "b/y.SY"]
    asserts.equals(env, (["a/y.SY"], ["a/z.sy.txt"]), overlooked_sources(["a/x.sy"], ["a/x.sy"] + others))
    asserts.equals(env, ([], []), overlooked_sources(["a/x.sy"], ["a/x.sy", "a/unlisted.sy"] + others))
    several = ["c/x.sy", "d/x.sy"]
    asserts.equals(env, (["b/y.SY"], []), overlooked_sources(several, several + ["b/y.SY"]))
    asserts.equals(env, ([], []), overlooked_sources(several, several + ["b/y.SY", "e/unlisted.sy"]))
    return unittest.end(env)

def _new_outputs_test_impl(ctx):
    env = unittest.begin(ctx)
    for more, others, want in [
        ([], [], "output/x.out"),
        (["output/x.sy"], ["output/x.out"], "src/x.out"),
        (["more/x.sy", "more/y.sy"], ["output/y.out"], "src/x.out"),
        (["src/x.sysu.c"], [], "output/x.out"),
    ]:
        sources = ["src/x.sy", "src/old.sy", "other/bare.sy"] + more
        paths = new_output_paths(index_files(sources + others + ["output/old.out"]), sources, ["src/x.sy", "other/bare.sy"])
        asserts.equals(env, {"other/bare.sy": "other/bare.out", "src/x.sy": want}, paths, str(more))
    return unittest.end(env)

def _name_patterns_test_impl(ctx):
    env = unittest.begin(ctx)
    for pattern, text, want in [
        ("a.txt", "a.txt", [{}]),
        ("a", "aa", []),
        ("a{n}a", "a", []),
        ("t{n}.txt", "t.txt", []),
        ("t{n}.txt", "t{1}.txt", [{"n": "{1}"}]),
        ("{a}_{b}", "x_y_z", [{"a": "x", "b": "y_z"}, {"a": "x_y", "b": "z"}]),
        ("{a}/{a}.c", "x/x.c", [{"a": "x"}]),
        ("{a}/{a}.c", "x/y.c", []),
    ]:
        asserts.equals(env, want, match_pattern(parse_pattern(pattern), text), pattern)
    for pattern in ["{n", "n}", "{}", "{a b}", "{{n}}"]:
        asserts.equals(env, None, parse_pattern(pattern), pattern)
    return unittest.end(env)

def _show(file):
    return "-" if not file else file.path or "no %s, %s" % (file.name, file.near_miss)

def _stated_layouts_test_impl(ctx):
    env = unittest.begin(ctx)
    for inputs, outputs, sources, others, want in [
        (
            {"t{n}.txt": "i{n}.txt"},
            {"t{n}.txt": "o{n}.txt"},
            ["a/t1.TXT", "a/t2.txt", "t3.txt", "x.sy"],
            ["a/i1.txt.gz", "a/o1.Txt", "a/I2.txt", "a/o2.txt.txt", "a/o3.txt"],
            ["a/t1.TXT: a/i1.txt.gz; a/o1.Txt", "a/t2.txt: no a/i2.txt, a/I2.txt; no a/o2.txt, a/o2.txt.txt", "t3.txt: no i3.txt, None; no o3.txt, None"],
        ),
        (
            {"{task}.c": "{n}.in"},
            {"{task}.c": "{n}.in.out"},
            ["a/t.c", "b/t.c"],
            ["a/1.in", "a/1.in.out", "a/2.in.gz", "a/3.in.out", "b/t.in"],
            ["a/t.c/1: a/1.in; a/1.in.out", "a/t.c/2: a/2.in.gz; no a/2.in.out, None", "a/t.c/3: no a/3.in, None; a/3.in.out", "b/t.c: -; -"],
        ),
        (
            {"{x}.sy": "../data/{x}_{n}"},
            {"{x}.sy": "../data/{x}_{n}.ans"},
            ["src/a_b.sy", "src/c.sy"],
            ["data/a_b_1", "data/a_b_1.ans", "data/c_1_2", "data/c_1_2.ans"],
            ["src/a_b.sy/1: data/a_b_1; data/a_b_1.ans", "src/c.sy/1_2: data/c_1_2; data/c_1_2.ans"],
        ),
        (
            {},
            {"t.txt": "ans.txt", "new/{case}/t.txt": "../{case}.txt"},  # buildifier: disable=unsorted-dict-items
            ["old/1/t.txt", "new/1/t.txt"],
            ["old/1/ans.txt", "new/1/ans.txt", "new/1.txt"],
            ["old/1/t.txt: -; old/1/ans.txt", "new/1/t.txt: -; new/1.txt"],
        ),
    ]:
        paths = sources + others
        cases = stated_cases(parse_layout(inputs, outputs), sources, paths, index_files(paths, {source: None for source in sources}).owned)
        asserts.equals(env, want, ["%s%s: %s; %s" % (source, case.suffix, _show(case.stdin), _show(case.expected)) for source in cases for case in cases[source]])
    asserts.equals(env, ["a/data/*/*"], file_globs(parse_layout({"{x}.sy": "../data/{x}/{n}.in"}, {}), ["a/b", ""]))
    return unittest.end(env)

def _nearby_folders_test_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, ["", "*"], nearby_folders(""))
    asserts.equals(env, ["why*", "why*/*", "", "*", "*/why*"], nearby_folders("why?("))
    asserts.equals(env, ["*/a/b", "*/b", "a", "a/*", "a/*/b", "a/b", "a/b/*", "b"], sorted(nearby_folders("a/b")))
    return unittest.end(env)

companions_test = unittest.make(_companions_test_impl)
name_patterns_test = unittest.make(_name_patterns_test_impl)
near_misses_test = unittest.make(_near_misses_test_impl)
nearby_folders_test = unittest.make(_nearby_folders_test_impl)
new_outputs_test = unittest.make(_new_outputs_test_impl)
overlooked_sources_test = unittest.make(_overlooked_sources_test_impl)
stated_layouts_test = unittest.make(_stated_layouts_test_impl)

def layout_test_suite(name):
    tests = [companions_test, name_patterns_test, near_misses_test, nearby_folders_test, new_outputs_test, overlooked_sources_test, stated_layouts_test]
    unittest.suite(name, *[partial.make(test, size = "small") for test in tests])
