"""Analysis tests: the actions and providers of the rules, with no compiler run."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//rules:defs.bzl", "sysy_benchmark", "sysy_binary", "sysy_compiler", "sysy_corpus", "sysy_emulator", "sysy_library", "sysy_target", "sysy_test")

def _check(env, what, actual, has, lacks):
    for text in has:
        asserts.true(env, any([item.endswith(text) for item in actual]), "%s lack %s: %s" % (what, text, actual))
    for text in lacks:
        asserts.false(env, any([item.endswith(text) for item in actual]), "%s have %s: %s" % (what, text, actual))

def _action_test_impl(ctx):
    env = analysistest.begin(ctx)
    actions = [action for action in analysistest.target_actions(env) if action.mnemonic == ctx.attr.mnemonic]
    asserts.equals(env, ctx.attr.count, len(actions), "actions of this mnemonic")
    for action in actions:
        _check(env, "arguments", action.argv, ctx.attr.arguments, ctx.attr.no_arguments)
        _check(env, "inputs", [file.path for file in action.inputs.to_list()], ctx.attr.inputs, ctx.attr.no_inputs)
    return analysistest.end(env)

def _runfiles_test_impl(ctx):
    env = analysistest.begin(ctx)
    files = analysistest.target_under_test(env)[DefaultInfo].default_runfiles.files.to_list()
    _check(env, "runfiles", [file.path for file in files], ctx.attr.inputs, ctx.attr.no_inputs)
    return analysistest.end(env)

def _failure_test_impl(ctx):
    env = analysistest.begin(ctx)
    asserts.expect_failure(env, ctx.attr.message)
    return analysistest.end(env)

_INPUT_ATTRS = {"inputs": attr.string_list(), "no_inputs": attr.string_list()}
_ACTION_ATTRS = _INPUT_ATTRS | {"arguments": attr.string_list(), "count": attr.int(default = 1), "mnemonic": attr.string(), "no_arguments": attr.string_list()}

action_test = analysistest.make(_action_test_impl, attrs = _ACTION_ATTRS)
flagged_action_test = analysistest.make(_action_test_impl, attrs = _ACTION_ATTRS, config_settings = {
    "//command_line_option:compilation_mode": "dbg",
    str(Label("//toolchains:compiler")): str(Label(":theirs")),
    str(Label("//toolchains:march")): "rv64gc_zba_zbb",
    str(Label("//toolchains:mtune")): "u74",
})
runfiles_test = analysistest.make(_runfiles_test_impl, attrs = _INPUT_ATTRS)

_ON_BOARD = {"//command_line_option:extra_toolchains": [str(Label(":on_board"))]}
board_action_test = analysistest.make(_action_test_impl, attrs = _ACTION_ATTRS, config_settings = _ON_BOARD)
board_runfiles_test = analysistest.make(_runfiles_test_impl, attrs = _INPUT_ATTRS, config_settings = _ON_BOARD)
failure_test = analysistest.make(_failure_test_impl, attrs = {"message": attr.string()}, expect_failure = True)

def _declare_subjects():
    """Declares the targets under test. They are never built, so their sources need not exist."""
    manual = {"tags": ["manual"]}
    sysy_library(name = "base", srcs = ["base.sy", "private.h"], hdrs = ["include/base.h"], includes = ["include"], defines = ["SHARED=1"], local_defines = ["LOCAL"], **manual)
    sysy_library(name = "middle", srcs = ["middle.sy"], deps = [":base"], **manual)
    sysy_library(name = "headers", hdrs = ["headers.h"], deps = [":middle"], **manual)
    sysy_library(name = "top", srcs = ["top.sy"], deps = [":headers"], **manual)
    sysy_binary(name = "program", srcs = ["main.sy"], deps = [":top"], copts = ["-std=sysy2022"], **manual)
    sysy_compiler(name = "theirs", tool = "theirs.sh", data = ["table.txt"], **manual)
    sysy_corpus(name = "cases", srcs = ["case.sy"], overrides = {"case.sy": {"expected": "case.out"}}, **manual)
    sysy_corpus(name = "their_cases", srcs = ["case.sy"], compiler = ":theirs", **manual)
    sysy_binary(name = "alone", srcs = ["main.sy"], compiler = "//toolchains:sysy", **manual)
    sysy_benchmark(name = "measured", srcs = ["zero.sy"], compilers = [":theirs", "//toolchains:sysy"], **manual)
    sysy_benchmark(name = "simulated", srcs = ["zero.sy"], core = "boom", deps = [":top"], history = ["old.json"], **manual)
    sysy_benchmark(name = "theirs_on_libraries", srcs = ["zero.sy"], compilers = [":theirs"], deps = [":top"], **manual)
    sysy_emulator(name = "board", tool = "board.sh", data = ["board.key"], board = True, **manual)
    native.toolchain(name = "on_board", toolchain = ":board", toolchain_type = "//toolchains:emulator_type", **manual)
    sysy_compiler(name = "arm", tool = "theirs.sh", target = "//toolchains/targets:aarch64", **manual)
    sysy_corpus(name = "arm_cases", srcs = ["case.sy"], compiler = ":arm", **manual)
    sysy_compiler(name = "arm_with_builtin_link", tool = "theirs.sh", target = "//toolchains/targets:aarch64", link = "builtin", **manual)
    sysy_target(name = "simulator", emulator = ":board", **manual)
    sysy_compiler(name = "nothing_lowers", tool = "theirs.sh", target = ":simulator", emits = "llvm", **manual)
    sysy_target(name = "nothing_runs", link = ["ld", "-o", "{out}", "{src}"], **manual)
    sysy_target(name = "link_reads_nothing", link = ["ld", "-o", "{out}"], machine = "armv7", **manual)
    sysy_binary(name = "theirs_with_deps", srcs = ["main.sy"], deps = [":top"], compiler = ":theirs", **manual)
    sysy_test(name = "binary_and_srcs", srcs = ["main.sy"], binary = ":program", **manual)
    sysy_library(name = "mixed", srcs = ["mixed.sy", "helper.s"], std = "buaa", **manual)
    sysy_binary(name = "on_mixed", srcs = ["main.sy"], deps = [":mixed"], **manual)
    sysy_binary(name = "their_course", srcs = ["main.sy"], compiler = ":theirs", std = "buaa", **manual)
    sysy_binary(name = "arm_course", srcs = ["main.sy"], compiler = ":arm", copts = ["-std=buaa"], **manual)
    sysy_test(name = "nothing_to_run", **manual)

def rules_test_suite(name):
    """Declares the tests.

    Args:
      name: The suite's name.
    """
    _declare_subjects()
    tests = []

    def add(test_rule, name, target, **kwargs):
        test_rule(name = name, target_under_test = target, size = "small", **kwargs)
        tests.append(name)

    add(action_test, "library_has_its_own_settings", ":base", mnemonic = "SysyCompile", arguments = ["-DSHARED=1", "-DLOCAL", "-header=tests/analysis/private.h", "-library=//tests/analysis:base"])
    add(
        action_test,
        "library_sees_direct_interfaces_and_all_headers",
        ":top",
        mnemonic = "SysyCompile",
        arguments = ["-DSHARED=1", "-Itests/analysis/include"],
        no_arguments = ["-DLOCAL"],
        inputs = ["middle.syi", "base.h", "headers.h"],
        no_inputs = ["base.syi", ".sym", "private.h", "middle.sy"],
    )
    add(
        action_test,
        "binary_links_every_module",
        ":program",
        mnemonic = "SysyLink",
        arguments = ["-march=rv64gc", "-std=sysy2022"],
        no_arguments = ["-O0", ".status"],
        inputs = ["base.sym", "middle.sym", "top.sym"],
    )
    add(action_test, "library_compiles_its_sysy_in_its_dialect", ":mixed", mnemonic = "SysyCompile", arguments = ["-std=buaa"], no_inputs = ["helper.s"])
    add(action_test, "binary_links_the_assembly_of_a_library", ":on_mixed", mnemonic = "SysyLink", inputs = ["helper.s"], no_arguments = ["-std=buaa"])
    add(action_test, "dialect_reaches_the_link_of_their_output", ":their_course", mnemonic = "SysyLink", count = 2, arguments = ["-std=buaa"])
    add(action_test, "dialect_chooses_the_runtime", ":arm_course", mnemonic = "SysyHostLink", inputs = ["aarch64_buaa_runtime.o"], no_inputs = ["aarch64_runtime.o"])
    add(flagged_action_test, "flags_reach_the_builtin_compiler", ":alone", mnemonic = "SysyLink", arguments = ["-O0", "-g", "-march=rv64gc_zba_zbb", "-mtune=u74"])
    add(action_test, "case_compiles_without_its_answer", ":cases/case", mnemonic = "SysyLink", arguments = ["case.status"], no_inputs = ["case.out"])
    add(
        flagged_action_test,
        "flag_switches_the_compiler",
        ":cases/case",
        mnemonic = "SysyForeignCompile",
        inputs = ["case.sy", "theirs.sh", "table.txt"],
        no_inputs = ["case.out"],
    )
    add(runfiles_test, "case_runs_without_compiler_or_source", ":cases/case", inputs = ["case.elf", "case.out", "/runner"], no_inputs = ["case.sy", "/sysy", "/simulator"])
    add(runfiles_test, "testing_builds_no_reference", ":their_cases/case", inputs = ["case.elf"], no_inputs = ["program.elf"])
    add(runfiles_test, "update_runs_only_the_reference", ":their_cases.update", inputs = ["reference/program.elf"], no_inputs = ["case.elf"])
    add(
        action_test,
        "benchmark_measures_each_run_apart",
        ":measured",
        mnemonic = "SysyMeasure",
        count = 2,
        inputs = ["zero.elf", "zero.map.json", "zero.out", "/runner"],
        no_inputs = ["zero.sy", "theirs.sh", "/sysy", "/simulator"],
    )
    add(action_test, "benchmark_compiles_without_the_answer", ":measured", mnemonic = "SysyForeignCompile", inputs = ["zero.sy", "system_files/programs"], no_inputs = ["zero.out"])
    add(action_test, "report_reads_only_measurements", ":measured", mnemonic = "SysyReport", inputs = ["zero.run.json"], no_inputs = [".elf"])
    add(action_test, "core_needs_no_emulator", ":simulated", mnemonic = "SysyMeasure", inputs = ["zero.elf", "/simulator"], no_inputs = ["qemu-riscv64", ".map.json", "old.json"])
    add(action_test, "benchmark_links_its_libraries", ":simulated", mnemonic = "SysyLink", arguments = ["-DSHARED=1"], inputs = ["base.sym", "top.sym"], no_inputs = ["/simulator"])
    add(action_test, "report_reads_stored_reports", ":simulated", mnemonic = "SysyReport", inputs = ["old.json"], no_inputs = ["/simulator"])
    add(board_action_test, "core_ignores_the_board", ":simulated", mnemonic = "SysyMeasure", no_inputs = ["board.sh"])
    add(failure_test, "benchmark_gives_other_compilers_no_libraries", ":theirs_on_libraries", message = "only the built-in compiler takes deps")
    add(board_action_test, "board_is_timed_by_no_action", ":measured", mnemonic = "SysyMeasure", count = 0)
    add(board_runfiles_test, "board_times_programs_without_counters", ":measured", inputs = ["zero.elf", "board.sh"], no_inputs = [".map.json"])
    add(board_runfiles_test, "emulator_replaces_qemu", ":cases/case", inputs = ["board.sh", "board.key", "board.stamp"], no_inputs = ["qemu-riscv64"])
    add(runfiles_test, "qemu_is_an_input", ":cases/case", inputs = ["qemu-riscv64"], no_inputs = ["board.stamp"])
    add(runfiles_test, "target_brings_its_own_qemu", ":arm_cases/case", inputs = ["qemu-aarch64"], no_inputs = ["qemu-riscv64", "qemu-arm"])
    add(board_runfiles_test, "board_is_for_one_target", ":arm_cases/case", inputs = ["qemu-aarch64"], no_inputs = ["board.sh", "board.stamp"])
    add(runfiles_test, "update_needs_only_the_references_qemu", ":arm_cases.update", inputs = ["qemu-riscv64"], no_inputs = ["qemu-aarch64"])
    add(failure_test, "builtin_linker_is_for_riscv64", ":arm_with_builtin_link", message = "does not go with the target aarch64")
    add(failure_test, "llvm_needs_lowering", ":nothing_lowers", message = "needs a target with lower")
    add(failure_test, "target_needs_an_emulator", ":nothing_runs", message = "set emulator")
    add(failure_test, "link_needs_its_input", ":link_reads_nothing", message = "link must have the word {src}")
    add(failure_test, "other_compilers_take_no_libraries", ":theirs_with_deps", message = "only the built-in compiler takes deps")
    add(failure_test, "binary_excludes_srcs", ":binary_and_srcs", message = "srcs cannot be set together with binary")
    add(failure_test, "test_needs_a_program", ":nothing_to_run", message = "has no source in srcs")
    native.test_suite(name = name, tests = tests)
