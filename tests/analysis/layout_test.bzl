"""Tests of how a corpus finds the files of a case."""

load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//rules/private:layout.bzl", "find_companions", "index_files", "nearby_folders", "output_folders")

def _companions_test_impl(ctx):
    env = unittest.begin(ctx)
    for source, others, want in [
        ("x.sy", ["x.in"], ["x.in"]),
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

def _output_folders_test_impl(ctx):
    env = unittest.begin(ctx)
    sources = ["src/new.sy", "src/old.sy", "other/bare.sy"]
    asserts.equals(env, {"src": "output"}, output_folders(index_files(sources + ["output/old.out"]), sources))
    return unittest.end(env)

def _nearby_folders_test_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, ["", "*"], nearby_folders(""))
    asserts.equals(env, ["*", "*/*", "", "*", "*/*"], nearby_folders("why?"))
    asserts.equals(env, ["*/a/b", "*/b", "a", "a/*", "a/*/b", "a/b", "a/b/*", "b"], sorted(nearby_folders("a/b")))
    return unittest.end(env)

companions_test = unittest.make(_companions_test_impl)
nearby_folders_test = unittest.make(_nearby_folders_test_impl)
output_folders_test = unittest.make(_output_folders_test_impl)

def layout_test_suite(name):
    companions_test(name = "companions_test", size = "small")
    nearby_folders_test(name = "nearby_folders_test", size = "small")
    output_folders_test(name = "output_folders_test", size = "small")
    native.test_suite(name = name, tests = [":companions_test", ":nearby_folders_test", ":output_folders_test"])
