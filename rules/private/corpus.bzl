"""sysy_corpus: a test for each case in a folder."""

load(":cases.bzl", "corpus_cases")
load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "has_extension")
load(":test.bzl", "sysy_case_test")
load(":text.bzl", "display_label")
load(":update.bzl", "sysy_update")

visibility("//...")

# Bazel's timeouts in seconds. Its shortest is too short for the contest's benchmarks on a busy machine.
_TIMEOUTS = {"moderate": 300, "long": 900}  # buildifier: disable=unsorted-dict-items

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
    update_label = display_label(native.package_relative_label(":%s.update" % name))

    tests, automatic, recorded = [], [], []
    for case in corpus_cases(srcs, overrides, kwargs, update_label):
        test = "%s/%s" % (name, case.name)
        attributes = _size_attributes(case.attributes) | case.attributes
        if not case.source:
            sysy_case_test(name = test, **attributes)
            if automatic:
                automatic.append(":" + test)
            continue
        sysy_case_test(name = test, srcs = [":" + case.source], **attributes)
        tests.append(":" + test)
        if "manual" not in attributes.get("tags", []):
            automatic.append(":" + test)

        # A skipped case would make Bazel skip the whole update, so a copy on the built-in compiler stands in.
        if _may_be_skipped(case.source, attributes):
            label = display_label(native.package_relative_label(":" + test))
            test = "%s.update.cases/%s" % (name, case.name)
            sysy_case_test(name = test, srcs = [":" + case.source], records_for = label, **(attributes | {"compiler": Label("//toolchains:sysy"), "tags": ["manual"]}))
        recorded.append(":" + test)

    # A suite runs the manual tests that it lists, and with an empty list every test of the package.
    native.test_suite(name = name, tests = automatic or tests, tags = [] if automatic else ["manual"], visibility = kwargs.get("visibility"))
    sysy_update(name = name + ".update", tests = recorded, tags = ["manual"], testonly = True, visibility = kwargs.get("visibility"))
