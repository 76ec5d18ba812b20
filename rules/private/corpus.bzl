"""sysy_corpus: a test for each case in a folder."""

load(":layout.bzl", "RUN_FILES", "case_files", "index_near", "name_cases", "output_folders", "split_path")
load(":test.bzl", "sysy_case_test")
load(":text.bzl", "display_label", "join_path")
load(":update.bzl", "declare_update")

visibility("//...")

# Bazel's timeouts in seconds. Its shortest is too short for the contest's benchmarks on a busy machine.
_TIMEOUTS = {"moderate": 300, "long": 900}  # buildifier: disable=unsorted-dict-items

def _apply_overrides(sources, common, overrides):
    """Returns the attributes of each case."""
    cases = {source: dict(common) for source in sources}
    for pattern, attributes in overrides.items():
        matches = [pattern] if pattern in cases else [path.removeprefix(":") for path in native.glob([pattern], allow_empty = True)]
        matches = [source for source in matches if source in cases]
        if not matches:
            fail("the override %r matches no case of this corpus" % pattern)
        for source in matches:
            tags = cases[source].get("tags", []) + attributes.get("tags", [])
            cases[source].update(attributes, tags = depset(tags).to_list())
    return cases

def _companion_attributes(index, source, attributes, output_folder, update):
    """Returns the attributes that name a case's files, or say what is wrong with them."""
    must_fail = attributes.get("must_fail")
    wanted = {"expected": ".err"} if must_fail else RUN_FILES
    found = case_files(index, source, {name: extension for name, extension in wanted.items() if name not in attributes})
    if not must_fail and "problem" not in found and "expected" not in attributes | found:
        found["missing_output"] = join_path(output_folder, split_path(source)[1] + ".out")
        found["problem"] = "there is no %s: write it, or record today's output with `bazel run %s`" % (found["missing_output"], update)
    return found

def _size_attributes(attributes):
    """Returns defaults under which a case reaches its own time limit before Bazel's, on a busy machine too."""
    if "size" in attributes:
        return {}
    enough = [name for name, seconds in _TIMEOUTS.items() if seconds >= 3 * attributes.get("time_limit", 0)]
    return {"size": "small", "timeout": (enough + ["eternal"])[0]}

def sysy_corpus(name, srcs, overrides = {}, **kwargs):
    """Declares a test `NAME/PATH` for each source, the suite `NAME`, and `NAME.update`, which writes the `.out` files.

    Args:
      name: The suite's name.
      srcs: The cases, one source each, from this package.
      overrides: Attributes for some of the cases, by a source's path or a `glob` pattern. A later entry wins, and `tags` add up.
      **kwargs: Attributes of `sysy_test` for every case, such as `compiler`, `comparator`, `must_fail` and `time_limit`.
    """
    case_names = name_cases(srcs)
    sources = case_names.keys()
    index = index_near(sources)
    folders = output_folders(index, sources)
    update_label = display_label(native.package_relative_label(":%s.update" % name))

    tests, automatic = [], []
    for source, attributes in _apply_overrides(sources, kwargs, overrides).items():
        test = "%s/%s" % (name, case_names[source])
        folder = split_path(source)[0]
        files = _companion_attributes(index, source, attributes, folders.get(folder, folder), update_label)
        sysy_case_test(name = test, srcs = [":" + source], **(_size_attributes(attributes) | files | attributes))
        tests.append(":" + test)
        if "manual" not in attributes.get("tags", []):
            automatic.append(":" + test)

    # A suite runs the manual tests that it lists, and with an empty list every test of the package.
    native.test_suite(name = name, tests = automatic or tests, tags = [] if automatic else ["manual"], visibility = kwargs.get("visibility"))
    declare_update(name, tests, kwargs.get("visibility"))
