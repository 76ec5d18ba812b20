"""The runs of a benchmark: one case under one compiler."""

load(":case.bzl", "runnable_case")
load(":emulator.bzl", "emulator_for")
load(":program.bzl", "build_program")
load(":providers.bzl", "CompilerInfo", "SysyInfo")
load(":target.bzl", "can_be_simulated", "is_countable")
load(":text.bzl", "display_label", "exec_path", "join_path", "runfiles_path")
load(":unit.bzl", "translation_unit")

visibility("private")

# The units of internal/report/benchmark.
COST = "cost"
CYCLES = "cycles"
BOARD_TIME = "microseconds"
EMULATED_TIME = "emulated microseconds"

def entrants(ctx):
    """Works out how each compiler of a benchmark is measured.

    Args:
      ctx: The benchmark's context.

    Returns:
      A struct for each: its `label`, its `name` in reports, its CompilerInfo `info`, the `unit` of
      its figures, and the execution `group` that runs its programs, with that group's `comparator`.
    """
    names = [compiler.label.name for compiler in ctx.attr.compilers]
    found = []
    for name, compiler in zip(names, ctx.attr.compilers):
        info = compiler[CompilerInfo]
        is_simulated = ctx.attr.core and can_be_simulated(info)
        group = "simulate" if is_simulated else "run"
        if is_simulated:
            unit = CYCLES
        elif emulator_for(ctx, group, info.target).board:
            unit = BOARD_TIME
        else:
            unit = COST if is_countable(info) else EMULATED_TIME
        found.append(struct(
            comparator = ctx.attr.simulated_comparator if is_simulated else ctx.attr.comparator,
            group = group,
            info = info,
            label = compiler.label,
            name = name if len([other for other in names if other == name]) == 1 else display_label(compiler.label),
            unit = unit,
        ))
    return found

def _stem(ctx, entrant, name):
    """No path depends on the other compilers, so replacing one reruns only its own actions."""
    label = entrant.label
    return join_path(ctx.label.name + ".runs", label.repo_name, label.package, label.name + ".cases", name)

def build_source(ctx, entrant, name, source, std):
    """Builds a source with one compiler, for all its cases.

    Args:
      ctx: The benchmark's context.
      entrant: The compiler, from `entrants`.
      name: What to call the program.
      source: The file.
      std: Its dialect.

    Returns:
      A struct of the ProgramInfo `program`, and its `count_map` if it has counters.
    """
    unit = translation_unit(
        ctx.label,
        [source],
        deps = [dep[SysyInfo] for dep in ctx.attr.deps],
        includes = ctx.attr.includes,
        defines = ctx.attr.defines,
        local_defines = ctx.attr.local_defines,
        # -g gives the loops their source lines, and leaves the code as it is.
        copts = (["-g"] if ctx.attr.core else []) + ctx.attr.copts,
        std = std,
    )
    if entrant.info.foreign and not unit.standalone:
        fail("%s cannot be among the compilers: only the built-in compiler takes deps and defines" % entrant.info.name)
    stem = _stem(ctx, entrant, name)
    count_map = ctx.actions.declare_file(stem + ".map.json") if entrant.unit == COST else None
    program = build_program(ctx, stem, unit, entrant.info, tolerant = True, side_outputs = {"-count": count_map}, scoreboard = True)
    return struct(count_map = count_map, program = program)

def _runnable(ctx, entrant, case, built, path):
    is_simulated = entrant.unit == CYCLES
    runnable = runnable_case(
        ctx,
        entrant.group,
        built.program,
        path,
        stdin = case["files"].get("stdin"),
        expected = case["files"].get("expected"),
        comparator = entrant.comparator,
        time_limit = 0 if is_simulated else ctx.attr.time_limit if case["time_limit"] == None else case["time_limit"],
        simulation = {"budget": int(ctx.attr.instruction_budget), "core": ctx.attr.core} if is_simulated else None,
        exit_code = case["exit_code"],
    )
    return runnable, runnable.spec | {"expected_error": case["expected_error"], "must_fail": case["must_fail"]}

def _measure(ctx, entrant, case, built):
    runnable, spec = _runnable(ctx, entrant, case, built, exec_path)
    output = ctx.actions.declare_file(_stem(ctx, entrant, case["name"]) + ".run.json")
    spec |= {"count_map": exec_path(built.count_map), "output": output.path, "weights": json.decode(ctx.attr.instruction_weights)}
    ctx.actions.run(
        executable = runnable.runner,
        arguments = ["measure", json.encode(spec)],
        inputs = depset([built.count_map] if built.count_map else [], transitive = [runnable.runfiles.files]),
        outputs = [output],
        tools = [entrant.comparator[DefaultInfo].files_to_run] if entrant.comparator else [],
        mnemonic = "SysyMeasure",
        progress_message = "Measuring %{output}",
        use_default_shell_env = True,
        exec_group = entrant.group,
    )
    return output

def declare_run(ctx, entrant, case, built):
    """Declares the action of a run. Timing is left to `bazel run`, for actions would overlap and be cached.

    Args:
      ctx: The benchmark's context.
      entrant: The compiler, from `entrants`.
      case: The case, from benchmark_cases, with a File for each of its `files`.
      built: From build_source.

    Returns:
      A struct of `measured` (the action's output, or None on a board), `to_time`
      (the case as `bazel run` is to run it, or None) and the `runfiles` of both.
    """
    measured = None if entrant.unit == BOARD_TIME else _measure(ctx, entrant, case, built)
    runfiles = ctx.runfiles([measured] if measured else [])
    if measured and (entrant.unit != EMULATED_TIME or case["must_fail"]):
        return struct(measured = measured, runfiles = runfiles, to_time = None)
    runnable, spec = _runnable(ctx, entrant, case, built, runfiles_path)
    return struct(measured = measured, runfiles = runfiles.merge(runnable.runfiles), to_time = spec)
