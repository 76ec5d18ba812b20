"""Batches: one test for many cases of a corpus."""

load(":case.bzl", "RUN_GROUP")
load(":check.bzl", "check_batch", "is_checked")
load(":dialect.bzl", "BUAA", "check_dialect", "dialect", "dialect_flags")
load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "has_extension")
load(":program.bzl", "lone_source", "program_from_attributes")
load(":providers.bzl", "CompilerInfo")
load(":test.bzl", "TEST_ATTRS", "check_attributes", "output_destination", "recording_info", "test_providers")
load(":text.bzl", "display_label", "runfiles_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "unit_from_attributes")

visibility("//...")

# The attributes in which the cases of one batch may differ.
_FILE_ATTRIBUTES = ["expected", "stdin"]
_OWN_ATTRIBUTES = {name: None for name in _FILE_ATTRIBUTES + ["copts", "expected_error", "known_failure", "missing_output", "must_fail", "problem", "std"]}

def _one_file(target):
    files = target[DefaultInfo].files.to_list()
    if len(files) != 1:
        fail("%s must be one file, and is %d" % (display_label(target.label), len(files)))
    return files[0]

def _sysy_batch_test_impl(ctx):
    check_attributes(ctx)
    sources = [_one_file(target) for target in ctx.attr.srcs]
    files = [_one_file(target) for target in ctx.attr.case_files]
    package = display_label(ctx.label).partition(":")[0]

    unit, compiler = unit_from_attributes(ctx), ctx.attr.compiler[CompilerInfo]
    cases, programs, runs = json.decode(ctx.attr.cases), {}, {}
    for case in cases:
        source, flags = sources[case.pop("source")], tuple(dialect_flags(case.pop("std", "")) + case.pop("copts", []))
        if dialect("", flags):
            case["std"] = dialect("", flags)
        case["index"] = programs.setdefault((source, flags, None), len(programs))
        if is_checked(ctx) and not case.get("must_fail") and not has_extension(source.basename, BUILTIN_ONLY_EXTENSIONS):
            case["check_index"] = runs.setdefault((source, flags, files[case["stdin"]] if "stdin" in case else ctx.file.stdin), len(runs))
        case["label"] = "%s:%s" % (package, case["label"])
        case["destination"] = output_destination(ctx, files[case["expected"]] if "expected" in case else ctx.file.expected, case.get("missing_output"))
        if lone_source(unit, [source], compiler, flags):
            case["source_path"] = source.path
        for name in _FILE_ATTRIBUTES:
            if name in case:
                case[name + "_path"] = files[case[name]].path
                case[name] = runfiles_path(files[case[name]])
    listed = ctx.actions.declare_file(ctx.label.name + ".cases.json")
    ctx.actions.write(listed, json.encode(cases))

    program = program_from_attributes(ctx, tolerant = True, batch = programs.keys())
    spec, runfiles = {"batch": runfiles_path(listed)}, ctx.runfiles([listed] + files)
    return test_providers(ctx, program, spec, runfiles, check_batch(ctx, runs.keys()) if runs else None, sources + files) + [recording_info(ctx, program, spec, runfiles)]

sysy_batch_test = rule(
    _sysy_batch_test_impl,
    doc = "Cases of a corpus. Whatever is wrong with one fails the test, and stops no other.",
    attrs = TEST_ATTRS | {
        "case_files": attr.label_list(doc = "The cases' inputs and expected outputs.", allow_files = True),
        "cases": attr.string(doc = "JSON: each case's own attributes, with places in `srcs` and `case_files` for its files."),
    },
    exec_groups = {"test": RUN_GROUP},
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)

def _scatter(text):
    """Returns 32 bits that a text alone decides. Similar texts give similar results to `hash`, but not here."""
    bits = hash(text) & 0xffffffff
    for factor in (0x85ebca6b, 0xc2b2ae35):
        bits = (bits ^ bits >> 16) * factor & 0xffffffff
    return bits ^ bits >> 16

def _split(attributes):
    """Returns the attributes that a case shares with its batch, and its own."""
    shared, own = {}, {}
    for name, value in attributes.items():
        if name not in _OWN_ATTRIBUTES or type(value) == "select":
            shared[name] = value
        elif value:
            own[name] = value

    # Any override gives a case tags, which may be none.
    if not shared.get("tags"):
        shared.pop("tags", None)

    # The emulator is set up for a whole batch.
    instruction_sets = [flag for flag in own.get("copts", []) if flag.startswith("-march=")]
    if instruction_sets:
        shared["copts"] = instruction_sets[-1:]

    # So is the runtime that another compiler's programs are linked with.
    if dialect(own.get("std", ""), own.get("copts", [])) == BUAA:
        shared["std"] = BUAA
    return shared, own

def _check_own(source, own):
    """Refuses what Bazel would, if these were the attributes of a test."""
    for name in ["expected_error", "known_failure"]:
        if type(own.get(name, "")) != "string":
            fail("%s: %s must be a string, not %r" % (source, name, own[name]))
    check_dialect(source, own.get("std", ""))
    if own.get("must_fail", True) not in (True, 1):
        fail("%s: must_fail must be True or False, not %r" % (source, own["must_fail"]))
    if "expected_error" in own and "must_fail" not in own:
        fail("%s: expected_error needs must_fail = True" % source)

def _kind(shared, source = ""):
    """Returns what the cases of a batch have in common. One that another compiler cannot read would have them all skipped."""
    return str(sorted(shared.items())) + ("builtin" if has_extension(source, BUILTIN_ONLY_EXTENSIONS) else "")

def _place(places, label):
    """Returns the place of a file in a batch's list of them, adding it if it is new."""
    if type(label) != "string" or not label.startswith(":"):
        label = native.package_relative_label(label)
        label = ":" + label.name if label == native.package_relative_label(":" + label.name) else label
    return places.setdefault(label, len(places))

def deal_into_batches(name, cases, count, common):
    """Gives each case the batch that its source's path and its attributes decide.

    Args:
      name: The corpus's name.
      cases: From corpus_cases, each with a source.
      count: How many batches there are for each kind of case.
      common: The attributes of a case that has no override. Its batches have the plain names.

    Returns:
      The attributes of a sysy_batch_test and the number of its cases, by the name of each batch that has any.
    """
    usual, digits = _kind(_split(common)[0]), len(str(count - 1))
    batches = {}
    for case in cases:
        shared, own = _split(case.attributes)
        _check_own(case.source, own)
        key = (_kind(shared, case.source), _scatter(case.source) % count)
        if key not in batches:
            batches[key] = struct(cases = [], files = {}, shared = shared, sources = {})
        batch = batches[key]
        for attribute in _FILE_ATTRIBUTES:
            if attribute in own:
                own[attribute] = _place(batch.files, own[attribute])
        if "must_fail" in own:
            own["must_fail"] = True  # A BUILD file may say 1.
        own["label"] = name + "/" + case.name
        own["source"] = _place(batch.sources, ":" + case.source)
        batch.cases.append(own)

    declared = {}
    for kind, number in sorted(batches):
        batch = batches[kind, number]
        title = "batch_" + ("0" * digits + str(number))[-digits:] + ("" if kind == usual else "_%x" % _scatter(kind))
        attributes = {"case_files": batch.files.keys(), "cases": json.encode(batch.cases), "srcs": batch.sources.keys()}
        declared[title] = (batch.shared | attributes, len(batch.cases))
    return declared
