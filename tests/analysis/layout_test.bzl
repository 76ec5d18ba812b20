"""Tests of how a corpus finds the files of a case."""

load("@bazel_skylib//lib:partial.bzl", "partial")
load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//rules/private:layout.bzl", "case_files", "find_companions", "index_files", "nearby_folders", "new_output_path", "output_folders", "overlooked_sources")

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
        (["input/x.IN.gz"], True),
        (["a/x.in.txt", "a/x.in"], False),
        (["a/X.in", "a/X.sy"], False),
        (["b/x.in.txt", "b/x.sy"], False),
        (["a/x.in.bak", "a/x.txt", "a/x.out"], False),
    ]:
        problem = case_files(index_files(["a/x.sy"] + others), "a/x.sy", {"stdin": ".in"}).get("problem", "")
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

def _output_folders_test_impl(ctx):
    env = unittest.begin(ctx)
    sources = ["src/new.sy", "src/old.sy", "other/bare.sy"]
    asserts.equals(env, {"src": "output"}, output_folders(index_files(sources + ["output/old.out"]), sources))
    for others, want in [([], "output/x.out"), (["output/x.sy", "output/x.out"], "src/x.out"), (["more/x.sy"], "src/x.out")]:
        path = new_output_path(index_files(["src/x.sy"] + others), {"more": "output", "src": "output"}, "src/x.sy")
        asserts.equals(env, want, path, str(others))
    return unittest.end(env)

def _nearby_folders_test_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, ["", "*"], nearby_folders(""))
    asserts.equals(env, ["*", "*/*", "", "*", "*/*"], nearby_folders("why?"))
    asserts.equals(env, ["*/a/b", "*/b", "a", "a/*", "a/*/b", "a/b", "a/b/*", "b"], sorted(nearby_folders("a/b")))
    return unittest.end(env)

companions_test = unittest.make(_companions_test_impl)
near_misses_test = unittest.make(_near_misses_test_impl)
nearby_folders_test = unittest.make(_nearby_folders_test_impl)
output_folders_test = unittest.make(_output_folders_test_impl)
overlooked_sources_test = unittest.make(_overlooked_sources_test_impl)

def layout_test_suite(name):
    tests = [companions_test, near_misses_test, nearby_folders_test, output_folders_test, overlooked_sources_test]
    unittest.suite(name, *[partial.make(test, size = "small") for test in tests])
