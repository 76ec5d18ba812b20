"""sysy_corpus: a test for each case in a folder."""

load(":batch.bzl", "deal_into_batches", "sysy_batch_test")
load(":cases.bzl", "corpus_cases")
load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "has_extension")
load(":test.bzl", "sysy_case_test")
load(":text.bzl", "display_label")
load(":update.bzl", "sysy_update")

visibility("//...")

# Bazel's timeouts in seconds, and the one that each size implies.
_SECONDS = {"short": 60, "moderate": 300, "long": 900, "eternal": 3600}  # buildifier: disable=unsorted-dict-items
_TIMEOUTS = {"small": "short", "medium": "moderate", "large": "long", "enormous": "eternal"}  # buildifier: disable=unsorted-dict-items

def _timeout_for(seconds):
    """Returns a timeout within which programs reach their own limits, on a busy machine too."""

    # A select() may give any number.
    if type(seconds) != "int":
        return "eternal"

    # The shortest is too short for the contest's benchmarks.
    return ([name for name, allowed in _SECONDS.items() if name != "short" and allowed >= 3 * seconds] + ["eternal"])[0]

def _with_size(attributes):
    """Returns the attributes of one case, with defaults under which it reaches its own time limit before Bazel's."""
    attributes = {name: value for name, value in attributes.items() if value != None}
    return attributes if "size" in attributes else {"size": "small", "timeout": _timeout_for(attributes.get("time_limit", 0))} | attributes

def _with_batch_limits(attributes, count):
    """Returns the attributes of a batch. A case with no time limit gets the timeout that it would have alone."""
    attributes = _with_size(attributes)
    alone = attributes.get("timeout") or _TIMEOUTS.get(attributes["size"])
    if alone not in _SECONDS:
        fail("%r is no size or timeout of a test" % attributes.get("timeout", attributes["size"]))
    limit = attributes.get("time_limit") or _SECONDS[alone]
    return attributes | {"time_limit": limit, "timeout": _timeout_for(limit * count) if type(limit) == "int" else "eternal"}

def _may_be_skipped(attributes):
    """Returns whether a test is skipped when the flag names another compiler."""
    if attributes.get("compiler"):
        return False
    return any([attributes.get(name) for name in ["defines", "deps", "local_defines"]]) or has_extension(attributes["srcs"][0], BUILTIN_ONLY_EXTENSIONS)

def sysy_corpus(name, srcs, overrides = {}, batches = 0, inputs = {}, outputs = {}, **kwargs):
    """Declares a test `NAME/PATH` for each source, the suite `NAME`, and `NAME.update`, which writes the missing `.out` files.

    Args:
      name: The suite's name.
      srcs: The cases, one source each, from this package.
      overrides: Attributes for some of the cases, by a source's path or a `glob` pattern. A later entry wins, and `tags` add up.
      batches: If not 0, the cases run in this many [batches](batches.md), with a test `NAME/batch_N` for each batch and none for a case.
      inputs: Where the inputs are, if not in `x.in`: [patterns](corpora.md#other-layouts) such as `{"testfile{n}.txt": "input{n}.txt"}`.
      outputs: The same for the expected outputs.
      **kwargs: Attributes of `sysy_test` for every case, such as `compiler`, `comparator`, `exit_code`, `must_fail`, `std` and `time_limit`.
    """
    if type(batches) != "int" or batches < 0:
        fail("batches must be a whole number, not %r" % batches)
    cases = corpus_cases(srcs, overrides, kwargs, display_label(native.package_relative_label(":%s.update" % name)), inputs, outputs)
    with_source = [case for case in cases if case.source]
    if batches:
        declared = {title: _with_batch_limits(*batch) for title, batch in deal_into_batches(name, with_source, batches, kwargs).items()}
    else:
        declared = {case.name: _with_size(case.attributes) | {"srcs": [":" + case.source]} for case in with_source}
    declare = sysy_batch_test if batches else sysy_case_test

    tests, automatic, recorded = [], [], []
    for title, attributes in declared.items():
        test = "%s/%s" % (name, title)
        declare(name = test, **attributes)
        tests.append(":" + test)
        if "manual" not in attributes.get("tags", []):
            automatic.append(":" + test)

        # A skipped test would make Bazel skip the whole update, so a copy on the built-in compiler stands in.
        if _may_be_skipped(attributes):
            original = {} if batches else {"records_for": display_label(native.package_relative_label(":" + test))}
            test = "%s.update.cases/%s" % (name, title)
            declare(name = test, **(attributes | original | {"compiler": Label("//toolchains:sysy"), "tags": ["manual"]}))
        recorded.append(":" + test)

    for case in cases:
        if not case.source:
            sysy_case_test(name = "%s/%s" % (name, case.name), **_with_size(case.attributes))
            if automatic:
                automatic.append(":%s/%s" % (name, case.name))

    # A suite runs the manual tests that it lists, and with an empty list every test of the package.
    native.test_suite(name = name, tests = automatic or tests, tags = [] if automatic else ["manual"], visibility = kwargs.get("visibility"))
    sysy_update(name = name + ".update", tests = recorded, tags = ["manual"], testonly = True, visibility = kwargs.get("visibility"))
