"""sysy_benchmark: every case under every compiler, with exact costs or cycles, and a scoreboard."""

load(":benchmark_cases.bzl", "CASE_SETTINGS", "benchmark_cases")
load(":benchmark_runs.bzl", "BOARD_TIME", "COST", "CYCLES", "EMULATED_TIME", "build_source", "declare_run", "entrants")
load(":case.bzl", "RUN_GROUP", "SIMULATE_GROUP", "script_word", "write_launcher", "write_script")
load(":emulator.bzl", "OTHER_EMULATOR_TYPES")
load(":providers.bzl", "CompilerInfo")
load(":settings.bzl", "CORES", "FlagInfo")
load(":stored_reports.bzl", "STORED_ATTRS", "stored_reports")
load(":text.bzl", "display_label", "exec_path", "join_path", "runfiles_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "UNIT_ATTRS")

visibility("//...")

ReportInfo = provider("The results of a benchmark.", fields = {
    "has_stored": "Whether it names `previous` or `history`, which may hold no file yet.",
    "json": "The JSON report, or None on a board.",
    "previous": "The stored report that it is compared with, or None.",
})

_DEFAULT_BUDGET = 50 * 1000 * 1000 * 1000

def _track(entrant):
    """Compilers compete only within one track."""
    return (entrant.info.target.name, entrant.unit)

def _heading(ctx, compilers):
    """Returns what the runner is told of the benchmark and its compilers."""
    by_label = {entrant.label: entrant for entrant in compilers}
    baselines = {}
    for baseline in [ctx.attr.baseline] if ctx.attr.baseline else ctx.attr.baselines or ctx.attr.compilers[:1]:
        if baseline.label not in by_label:
            fail("baseline must be one of compilers")
        entrant = by_label[baseline.label]
        if baselines.setdefault(_track(entrant), entrant.name) != entrant.name:
            fail("%s and %s are both baselines for %s: keep one" % (baselines[_track(entrant)], entrant.name, entrant.info.target.name))
    return {
        "baseline": baselines.values()[0],
        "compilers": [{"baseline": baselines.get(_track(entrant), ""), "name": entrant.name, "target": entrant.info.target.name, "unit": entrant.unit} for entrant in compilers],
        "core": ctx.attr.core,
        "label": ctx.attr._report_label[FlagInfo].value,
        "name": display_label(ctx.label),
        "unit": CYCLES if ctx.attr.core else BOARD_TIME if all([entrant.unit == BOARD_TIME for entrant in compilers]) else COST,
    }

def _check(ctx, compilers, cases):
    if ctx.attr.has_time_limit and all([entrant.unit == CYCLES for entrant in compilers]):
        fail("with core, instruction_budget takes the place of time_limit")

    # A compiler would otherwise be the best of its own unit, and earn every point.
    firsts = {}
    for entrant in compilers if any([case["speed_points"] for case in cases]) else []:
        first = firsts.setdefault(entrant.info.target.name, entrant)
        if first.unit != entrant.unit:
            fail(("speed_points needs one unit for each target, but %s has %s and %s has %s: " % (first.name, first.unit, entrant.name, entrant.unit)) +
                 "set core, which also measures programs that gcc links")

def _declare_runs(ctx, compilers, cases):
    """Returns, for each case, the run of each compiler; or none if the case has a problem."""
    files = {}
    for label, target in zip(ctx.attr.file_labels, ctx.attr.files):
        found = target[DefaultInfo].files.to_list()
        if len(found) != 1:
            fail("%s must be one file, and has %d" % (display_label(target.label), len(found)))
        files[label] = found[0]
    programs, runs = {}, []
    for case in cases:
        if case["problem"]:
            runs.append([])
            continue
        case = case | {"files": {role: files[label] for role, label in case["files"].items()}}
        source = case["files"]["source"]
        if source not in programs:
            programs[source] = [build_source(ctx, entrant, case["program"], source, case["std"]) for entrant in compilers]
        runs.append([declare_run(ctx, entrant, case, built) for entrant, built in zip(compilers, programs[source])])
    return runs

def _write_job(ctx, job, cases, runs, is_live):
    """Writes the runner's job: for an action, or if it is live, for `bazel run`."""
    path = runfiles_path if is_live else exec_path
    listed = [
        {name: case[name] for name in ["must_fail", "name", "points", "problem", "speed_points"]} |
        {"sources": [{"measured": path(run.measured), "to_time": run.to_time if is_live else None} for run in row]}
        for case, row in zip(cases, runs)
    ]
    file = ctx.actions.declare_file(ctx.label.name + (".runs/live_job.json" if is_live else ".runs/job.json"))
    ctx.actions.write(file, json.encode(job | {"cases": listed, "live": is_live}))
    return file

def _sysy_report_impl(ctx):
    compilers, cases, stored = entrants(ctx), json.decode(ctx.attr.cases), stored_reports(ctx)
    _check(ctx, compilers, cases)
    heading, runs = _heading(ctx, compilers), _declare_runs(ctx, compilers, cases)
    units = [entrant.unit for entrant in compilers]

    reports = {}
    if BOARD_TIME not in units:
        group = "simulate" if ctx.attr.core else "run"
        reports = {extension: ctx.actions.declare_file(ctx.label.name + extension) for extension in [".csv", ".html", ".json", ".md"]}
        job = _write_job(ctx, heading | stored.spec(exec_path) | {"stem": reports[".md"].path.removesuffix(".md")}, cases, runs, is_live = False)
        ctx.actions.run(
            executable = ctx.exec_groups[group].toolchains[TOOLCHAIN_TYPE].runner,
            arguments = ["report", "@" + job.path],
            inputs = [job] + stored.files + [run.measured for row in runs for run in row],
            outputs = reports.values(),
            mnemonic = "SysyReport",
            progress_message = "Writing the reports of %{label}",
            exec_group = group,
        )
    if BOARD_TIME in units or EMULATED_TIME in units:
        runner = ctx.exec_groups["run"].toolchains[TOOLCHAIN_TYPE].runner
        job = _write_job(ctx, heading | stored.spec(runfiles_path) | {"stem": ctx.label.name}, cases, runs, is_live = True)
        script = write_launcher(ctx, ctx.label.name + ".sh", runner, "report", job)
        runfiles = ctx.runfiles([job, runner] + stored.files).merge_all([run.runfiles for row in runs for run in row])
    else:
        script = write_script(ctx, ctx.label.name + ".sh", ["exec cat " + script_word(reports[".md"])])
        runfiles = ctx.runfiles([reports[".md"]])
    return [
        DefaultInfo(executable = script, files = depset(reports.values() or [script]), runfiles = runfiles),
        ReportInfo(has_stored = stored.is_named, json = reports.get(".json"), previous = stored.previous),
    ]

def _comparator(group):
    return attr.label(allow_files = True, executable = True, cfg = config.exec(group))

_ATTRS = UNIT_ATTRS | STORED_ATTRS | {
    "baseline": attr.label(doc = "Apart from `baselines`, for it may be a select().", providers = [CompilerInfo]),
    "baselines": attr.label_list(providers = [CompilerInfo]),
    "cases": attr.string(doc = "JSON, from benchmark_cases."),
    "comparator": _comparator("run"),
    "compilers": attr.label_list(providers = [CompilerInfo], allow_empty = False),
    "core": attr.string(),
    "file_labels": attr.string_list(doc = "How `cases` spells each of `files`."),
    "files": attr.label_list(allow_files = True),
    "has_time_limit": attr.bool(),
    "instruction_weights": attr.string(doc = "JSON."),
    "time_limit": attr.int(default = 60),
    "_report_label": attr.label(default = "//toolchains:report_label", providers = [FlagInfo]),
}

_sysy_report = rule(_sysy_report_impl, attrs = _ATTRS, exec_groups = {"run": RUN_GROUP}, executable = True, toolchains = [TOOLCHAIN_TYPE])

# A rule of its own, so that no emulator of riscv64 is resolved or fetched.
_sysy_simulated_report = rule(
    _sysy_report_impl,
    attrs = _ATTRS | {
        "core": attr.string(values = CORES, mandatory = True),
        "instruction_budget": attr.string(doc = "In decimal, since an int attribute has 32 bits."),
        "simulated_comparator": _comparator("simulate"),
    },
    exec_groups = {"run": exec_group(toolchains = [TOOLCHAIN_TYPE] + OTHER_EMULATOR_TYPES), "simulate": SIMULATE_GROUP},
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)

def _simulation(core, instruction_budget, instruction_weights, comparator):
    """Returns the attributes that only a benchmark with a core has, and refuses those that would have no effect."""
    if not core:
        if instruction_budget != None:
            fail("instruction_budget needs core; without it, time_limit ends a run")
        return {}
    if instruction_weights:
        fail("with core, the figures are cycles, and instruction_weights has no effect")
    budget = _DEFAULT_BUDGET if instruction_budget == None else instruction_budget
    if type(budget) not in ("int", "float") or budget < 1 or budget > 1e18:
        fail("instruction_budget must be a number from 1 to 1e18, not %r" % budget)
    return {"core": core, "instruction_budget": str(int(budget)), "simulated_comparator": comparator}

def sysy_benchmark(
        name,
        srcs,
        compilers = [Label("//toolchains:sysy")],
        baseline = None,
        folder_weights = {},
        instruction_weights = {},
        time_limit = None,
        core = None,
        instruction_budget = None,
        previous = None,
        history = None,
        inputs = {},
        outputs = {},
        overrides = {},
        speed_points = 0,
        **kwargs):
    """Runs each case under each compiler, one cached action apiece, and writes `NAME.html`, `NAME.json`, `NAME.md` and the scoreboard `NAME.csv`. `bazel run` prints the Markdown.

    Args:
      name: The target's name.
      srcs: The cases, as in `sysy_corpus`. One with a missing or faulty file is a `broken case`, and counts for no compiler.
      compilers: `sysy_compiler` targets, and `@rules_sysy//toolchains:sysy`, which is the default.
      baseline: The baseline compiler, whose figures the others' are divided by; or a list with one for each [target machine](benchmarking.md#other-targets). By default, the first in `compilers`.
      folder_weights: The points that each case under a folder is worth, as whole numbers, such as `{"performance": 3}`. The deepest folder counts; other cases have 1.
      instruction_weights: Without `core`, the cost of an instruction, by class, where it differs from the default, such as `{"load": 4}`.
      time_limit: The most seconds of [active time](README.md#words) that a program may take, unless it is simulated. By default, 60.
      core: `boom` or `u74`, to rank `riscv64` compilers by that core's cycles in the simulator. Without it, the figure is the cost.
      instruction_budget: With `core`, how many instructions a program may execute. By default, `50e9`.
      previous: A stored JSON report to compare with, or another `sysy_benchmark`. By default, the last of `history`. An empty file or `filegroup` is no report.
      history: A folder of this package, which need not exist, whose `.json` files are stored reports; or a list of such files. The page draws them in the order of their paths, in which `9` comes before `10`.
      inputs: As in `sysy_corpus`.
      outputs: As in `sysy_corpus`.
      overrides: As in `sysy_corpus`, for `must_fail`, `expected_error`, `expected`, `stdin`, `exit_code`, `std` and `time_limit`. What only a test has, such as `tags` and `known_failure`, is ignored.
      speed_points: Further [points for speed](grading.md#points-for-speed), which the best figure of each case earns: a whole number for every case, or one for each folder, as in `folder_weights`. Other cases have none.
      **kwargs: `comparator`, `copts`, `defines`, `deps`, `exit_code`, `expected_error`, `includes`, `local_defines`, `must_fail` and `std`, as in `sysy_test`, for every case; and attributes common to all rules. Only the built-in compiler takes libraries and macros.
    """
    common = {setting: kwargs.pop(setting) for setting in CASE_SETTINGS if setting in kwargs}
    cases = benchmark_cases(srcs, overrides, common, inputs, outputs, folder_weights, speed_points)
    files = depset([label for case in cases for label in case["files"].values()]).to_list()
    (_sysy_simulated_report if core else _sysy_report)(
        name = name,
        baseline = None if type(baseline) == "list" else baseline,
        baselines = baseline if type(baseline) == "list" else [],
        cases = json.encode(cases),
        compilers = compilers,
        file_labels = files,
        files = files,
        has_history = history != None,
        has_time_limit = time_limit != None,
        history = native.glob([join_path(history.rstrip("/"), "**/*.json")], allow_empty = True) if type(history) == "string" else history,
        instruction_weights = json.encode(instruction_weights),
        previous = previous,
        time_limit = time_limit,
        **(_simulation(core, instruction_budget, instruction_weights, kwargs.get("comparator")) | kwargs)
    )
