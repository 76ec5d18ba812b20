"""sysy_corpus: a test for each case in a folder."""

load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "SOURCE_EXTENSIONS", "has_extension", "in_any_case")
load(":layout.bzl", "RUN_FILES", "case_files", "find_cases", "new_output_path", "output_folders")
load(":test.bzl", "sysy_case_test")
load(":text.bzl", "display_label")
load(":update.bzl", "sysy_update")

visibility("//...")

# Bazel's timeouts in seconds. Its shortest is too short for the contest's benchmarks on a busy machine.
_TIMEOUTS = {"moderate": 300, "long": 900}  # buildifier: disable=unsorted-dict-items

def _matches(pattern):
    """Returns the files that a glob pattern matches, with its extension in any case."""
    stem, dot, extension = pattern.rpartition(".")
    patterns = [stem + spelling for spelling in in_any_case([dot + extension])] if dot + extension in SOURCE_EXTENSIONS else [pattern]
    return [path.removeprefix(":") for path in native.glob(patterns, allow_empty = True)]

def _apply_overrides(sources, common, overrides):
    """Returns the attributes of each case."""
    cases = {source: dict(common) for source in sources}
    for pattern, attributes in overrides.items():
        matches = [pattern] if pattern in cases else _matches(pattern)
        matches = [source for source in matches if source in cases]
        if not matches:
            fail("the override %r matches no case of this corpus" % pattern)
        for source in matches:
            tags = cases[source].get("tags", []) + attributes.get("tags", [])
            cases[source].update(attributes, tags = depset(tags).to_list())
    return cases

def _companion_attributes(index, source, attributes, folders, update):
    """Returns the attributes that name a case's files, or say what is wrong with them."""
    must_fail = attributes.get("must_fail")
    wanted = {"expected": ".err"} if must_fail else RUN_FILES
    found = case_files(index, source, {name: extension for name, extension in wanted.items() if name not in attributes})
    if not must_fail and "problem" not in found and "expected" not in attributes | found:
        found["missing_output"] = new_output_path(index, folders, source)
        found["problem"] = "there is no %s: write it, or record a reference compiler's output with `bazel run %s`" % (found["missing_output"], update)
    return found

def _size_attributes(attributes):
    """Returns defaults under which a case reaches its own time limit before Bazel's, on a busy machine too."""
    if "size" in attributes:
        return {}
    enough = [name for name, seconds in _TIMEOUTS.items() if seconds >= 3 * attributes.get("time_limit", 0)]
    return {"size": "small", "timeout": (enough + ["eternal"])[0]}

def _may_be_skipped(source, attributes):
    """Returns whether a case is skipped when the flag names another compiler."""
    needs_builtin = has_extension(source, BUILTIN_ONLY_EXTENSIONS) or any([attributes.get(name) for name in ["defines", "deps", "local_defines"]])
    return needs_builtin and not attributes.get("compiler")

def sysy_corpus(name, srcs, overrides = {}, **kwargs):
    """Declares a test `NAME/PATH` for each source, the suite `NAME`, and `NAME.update`, which writes the missing `.out` files.

    Args:
      name: The suite's name.
      srcs: The cases, one source each, from this package.
      overrides: Attributes for some of the cases, by a source's path or a `glob` pattern. A later entry wins, and `tags` add up.
      **kwargs: Attributes of `sysy_test` for every case, such as `compiler`, `comparator`, `must_fail` and `time_limit`.
    """
    found = find_cases(srcs)
    sources = found.names.keys()
    folders = output_folders(found.index, sources)
    update_label = display_label(native.package_relative_label(":%s.update" % name))

    tests, automatic, recorded = [], [], []
    for source, attributes in _apply_overrides(sources, kwargs, overrides).items():
        test = "%s/%s" % (name, found.names[source])
        files = _companion_attributes(found.index, source, attributes, folders, update_label)
        attributes = _size_attributes(attributes) | files | attributes
        sysy_case_test(name = test, srcs = [":" + source], **attributes)
        tests.append(":" + test)
        if "manual" not in attributes.get("tags", []):
            automatic.append(":" + test)

        # A skipped case would make Bazel skip the whole update, so a copy on the built-in compiler stands in.
        if _may_be_skipped(source, attributes):
            label = display_label(native.package_relative_label(":" + test))
            test = "%s.update.cases/%s" % (name, found.names[source])
            sysy_case_test(name = test, srcs = [":" + source], records_for = label, **(attributes | {"compiler": Label("//toolchains:sysy"), "tags": ["manual"]}))
        recorded.append(":" + test)

    for path in found.misnamed:
        test = "%s/%s" % (name, path)
        problem = "%s looks like a case, but only a name that ends in .sy gets a test: rename it" % path
        sysy_case_test(name = test, problem = problem, size = "small", tags = kwargs.get("tags"), visibility = kwargs.get("visibility"))
        if automatic:
            automatic.append(":" + test)

    # A suite runs the manual tests that it lists, and with an empty list every test of the package.
    native.test_suite(name = name, tests = automatic or tests, tags = [] if automatic else ["manual"], visibility = kwargs.get("visibility"))
    sysy_update(name = name + ".update", tests = recorded, tags = ["manual"], testonly = True, visibility = kwargs.get("visibility"))
