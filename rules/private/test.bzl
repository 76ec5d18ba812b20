"""sysy_test, and the form of it that a corpus declares for each case."""

load(":case.bzl", "RUN_GROUP", "runnable_case", "write_launcher")
load(":check.bzl", "CHECK_ATTRS", "check_case")
load(":foreign.bzl", "run_runner")
load(":program.bzl", "PROGRAM_ATTRS", "program_from_attributes")
load(":providers.bzl", "CompilerInfo", "ProgramInfo", "RecordingInfo")
load(":settings.bzl", "BUILTIN_TARGET", "FlagInfo")
load(":text.bzl", "display_label", "exec_path", "join_path", "runfiles_path", "workspace_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

TEST_ATTRS = PROGRAM_ATTRS | CHECK_ATTRS | {
    "binary": attr.label(
        doc = "The `sysy_binary` to run, in place of `srcs`.",
        providers = [ProgramInfo],
    ),
    "comparator": attr.label(
        doc = "A program run as `COMPARATOR EXPECTED ACTUAL` in place of the comparison. Exit code 0 accepts the output. It has 60 s of [active time](README.md#words).",
        allow_files = True,
        executable = True,
        cfg = config.exec("test"),
    ),
    "exit_code": attr.bool(
        doc = "Whether `expected` ends in the exit code. If not, it is stdout alone, and any exit code will do; a crash still fails.",
        default = True,
    ),
    "expected": attr.label(
        doc = "The `.out` file: stdout, then the exit code on a line of its own. Without it, the program must exit with 0. With `must_fail`, lines that the diagnostics must contain.",
        allow_single_file = True,
    ),
    "expected_error": attr.string(
        doc = "With `must_fail`, text that the diagnostics must contain.",
    ),
    "known_failure": attr.string(
        doc = "Why the case fails today. The test then passes while the case fails, and fails once it passes.",
    ),
    "must_fail": attr.bool(
        doc = "Whether the compiler must reject the program. A crash is not a rejection.",
    ),
    "stdin": attr.label(
        doc = "The program's input, which is unpacked if its name ends in `.gz`. Without it, the input is empty.",
        allow_single_file = True,
    ),
    "time_limit": attr.int(
        doc = "The most seconds of [active time](README.md#words) that the program may take. With 0, only Bazel's `timeout` applies.",
    ),
    "_lcov_merger": attr.label(
        default = configuration_field("coverage", "output_generator"),
        executable = True,
        cfg = config.exec("test"),
    ),
    "_start_test": attr.label(default = ":start_test.sh", allow_single_file = True),
}

# Bazel's test wrapper starts a dozen processes to watch a test and to list its files, which costs more than a small case.
# The runner needs neither. Where this variable is set, as by `bazel run`, the wrapper only starts the test.
# It would then skip the collection of coverage too.
_DIRECT_START = {"BUILD_EXECROOT": "."}

def check_attributes(ctx):
    """Fails if the attributes of a test do not go together.

    Args:
      ctx: The context of a rule with TEST_ATTRS.
    """
    if ctx.attr.time_limit < 0:
        fail("time_limit must not be negative")
    if ctx.attr.binary:
        for name in PROGRAM_ATTRS.keys() + CHECK_ATTRS.keys() + ["must_fail"]:
            is_set = ctx.attr.compiler.label != ctx.attr._compiler.label if name == "compiler" else getattr(ctx.attr, name)
            if is_set and not name.startswith("_"):
                fail("%s cannot be set together with binary, which is already built" % name)

def output_destination(ctx, expected, missing_output):
    """Returns where in the workspace a case's .out file belongs, or "". It is given the file, or else the path that it lacks."""
    if expected:
        return workspace_path(expected)
    return join_path(ctx.label.package, missing_output) if missing_output and not ctx.label.repo_name else ""

def _spaced_package_runfiles(ctx):
    """Bazel's test wrapper cuts a test's path at the first space, so this puts a script there that starts the test."""
    start, space, _ = join_path(ctx.label.repo_name or ctx.workspace_name, ctx.label.package).partition(" ")
    return ctx.runfiles(root_symlinks = {start: ctx.file._start_test} if space else {})

def _runnable(ctx, program, spec):
    """Returns the runnable case, and what the runner is told of it, whether to test or to record it."""
    case = runnable_case(ctx, "test", program, runfiles_path, ctx.file.stdin, ctx.file.expected, ctx.attr.comparator, ctx.attr.time_limit, exit_code = ctx.attr.exit_code)
    return case, case.spec | {
        "compiler": program.compiler,
        "expected_error": ctx.attr.expected_error,
        "known_failure": ctx.attr.known_failure,
        "label": display_label(ctx.label),
        "must_fail": ctx.attr.must_fail,
    } | spec

def recording_info(ctx, program, spec, runfiles):
    """Returns the RecordingInfo of a test. The arguments are as for test_providers."""
    case, spec = _runnable(ctx, program.reference or program, spec)
    return RecordingInfo(runfiles = case.runfiles.merge(runfiles), runner = case.runner, spec = spec | {"is_tested": not program.reference})

def _board_stamp(ctx):
    """Declares a file that is new each time it is made. The test removes it, and so is never cached."""
    stamp = ctx.actions.declare_file(ctx.label.name + ".build/board.stamp")
    run_runner(ctx, "SysyBoardStamp", "stamp", stamp.path, [], [stamp], requirements = {"no-cache": "1", "no-remote": "1"})
    return stamp

def _bazel_flags(ctx, program):
    """Returns the flags with which the commands in a log build the same program. A .bazelrc may name another compiler."""
    flagged = ctx.attr._compiler[CompilerInfo]
    values = {
        "compiler": (program.compiler or "@rules_sysy//toolchains:sysy") if program.compiler == (flagged.name if flagged.foreign else "") else None,
        "march": ctx.attr._march[FlagInfo].value,
        "mtune": None if program.compiler else ctx.attr._mtune[FlagInfo].value,
    }
    flags = ["--@rules_sysy//toolchains:%s=%s" % item for item in values.items() if item[1] not in (None, "rv64gc", "generic")]
    return flags + (["-c", "dbg"] if ctx.var["COMPILATION_MODE"] == "dbg" and not program.compiler else [])

def test_providers(ctx, program, spec, runfiles, checked, case_files = []):
    """Makes a rule a test.

    Args:
      ctx: The context of a rule with TEST_ATTRS.
      program: The ProgramInfo to test.
      spec: What to tell the runner beyond those attributes.
      runfiles: The files that the spec names.
      checked: The status of `sysy check`, or for a batch the bundle of them, or None.
      case_files: The files of a batch's cases.

    Returns:
      The test's providers.
    """
    case, spec = _runnable(ctx, program, spec)
    stamp = _board_stamp(ctx) if case.board else None
    sysy = ctx.exec_groups["test"].toolchains[TOOLCHAIN_TYPE].compiler.executable
    comparator = ctx.attr.comparator[DefaultInfo] if ctx.attr.comparator else None
    spec |= {
        "bazel_flags": _bazel_flags(ctx, program),
        "board_stamp": runfiles_path(stamp),
        "checked": runfiles_path(checked),
        "comparator_path": exec_path(comparator and comparator.files_to_run.executable),
        "coverage_map": runfiles_path(program.coverage_map),
        "expected_path": exec_path(ctx.file.expected),
        "source_path": exec_path(program.source),
        "std": program.std,
        "stdin_path": exec_path(ctx.file.stdin),
        "sysy": exec_path(sysy),
    }

    # The commands in a log ask for these. As runfiles, they would rerun the test whenever they change.
    debug = depset([file for file in (sysy, program.source, ctx.file.stdin, ctx.file.expected) if file] + case_files)
    if comparator:
        tool = [file for file in (comparator.files_to_run.executable, comparator.files_to_run.runfiles_manifest) if file]
        debug = depset(tool, transitive = [debug, comparator.default_runfiles.files])
    runfiles = [case.runfiles, runfiles, _spaced_package_runfiles(ctx)]
    return [
        DefaultInfo(
            executable = write_launcher(ctx, ctx.label.name + ".sh", case.runner, "test", spec),
            runfiles = ctx.runfiles([file for file in (stamp, checked) if file]).merge_all(runfiles),
        ),
        OutputGroupInfo(debug = debug, **({} if ctx.attr.must_fail else program.output_groups)),
        coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs"], dependency_attributes = ["binary", "deps"]),
        testing.ExecutionInfo({"no-cache": "1", "no-remote": "1", "no-sandbox": "1"} if case.board else {}),
        RunEnvironmentInfo({} if ctx.configuration.coverage_enabled else _DIRECT_START),
    ]

def _program(ctx, tolerant):
    check_attributes(ctx)
    if ctx.attr.expected_error and not ctx.attr.must_fail:
        fail("expected_error needs must_fail = True")
    return ctx.attr.binary[ProgramInfo] if ctx.attr.binary else program_from_attributes(ctx, tolerant)

def _sysy_test_impl(ctx):
    program = _program(ctx, tolerant = ctx.attr.must_fail or ctx.attr.known_failure != "")
    recording = recording_info(ctx, program, {"destination": output_destination(ctx, ctx.file.expected, "")}, ctx.runfiles())
    return test_providers(ctx, program, {"recording": recording.spec}, recording.runfiles, check_case(ctx))

sysy_test = rule(
    _sysy_test_impl,
    doc = "Runs a program under the emulator, in an empty folder, and compares its output and exit code. `bazel run :NAME -- -update` fills an empty `expected`, as [a corpus's update](#writing-expected-output) does.",
    attrs = TEST_ATTRS,
    exec_groups = {"test": RUN_GROUP},
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)

# What a case has whose source is misnamed.
_NO_PROGRAM = ProgramInfo(
    compiler = "",
    coverage_map = None,
    executable = None,
    march = "",
    output_groups = {},
    reference = None,
    source = None,
    statuses = [],
    std = "",
    target = BUILTIN_TARGET,
)

def _sysy_case_test_impl(ctx):
    program = _program(ctx, tolerant = True) if ctx.attr.srcs else _NO_PROGRAM
    spec = {"destination": output_destination(ctx, ctx.file.expected, ctx.attr.missing_output), "missing_output": ctx.attr.missing_output, "problem": ctx.attr.problem}
    if ctx.attr.records_for:
        spec["label"] = ctx.attr.records_for

    # The corpus's update target takes the recording, so that testing builds no reference.
    return test_providers(ctx, program, spec, ctx.runfiles(), check_case(ctx)) + [recording_info(ctx, program, spec, ctx.runfiles())]

sysy_case_test = rule(
    _sysy_case_test_impl,
    doc = "A case of a corpus: whatever is wrong with it fails its test, and never the build.",
    attrs = TEST_ATTRS | {
        "missing_output": attr.string(doc = "Where in the package the .out file belongs, if there is none."),
        "problem": attr.string(doc = "Why the case's files are not in order, if they are not."),
        "records_for": attr.string(doc = "The label of the case that this one stands in for during an update, if any."),
    },
    exec_groups = {"test": RUN_GROUP},
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)
