"""sysy_benchmark: every case under every compiler, with exact costs or cycles, and a scoreboard."""

load(":case.bzl", "RUN_GROUP", "SIMULATE_GROUP", "runnable_case", "script_word", "write_launcher", "write_script")
load(":cases.bzl", "corpus_cases")
load(":emulator.bzl", "EMULATOR_TYPE")
load(":program.bzl", "build_program")
load(":providers.bzl", "CompilerInfo", "SysyInfo")
load(":settings.bzl", "CORES", "FlagInfo")
load(":stored_reports.bzl", "STORED_ATTRS", "stored_reports")
load(":target.bzl", "is_countable")
load(":text.bzl", "display_label", "exec_path", "join_path", "runfiles_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "UNIT_ATTRS", "translation_unit")

visibility("//...")

ReportInfo = provider("The results of a benchmark.", fields = {
    "has_stored": "Whether it names `previous` or `history`, which may hold no file yet.",
    "json": "The JSON report, or None on a board.",
    "previous": "The stored report that it is compared with, or None.",
})

_DEFAULT_BUDGET = 50 * 1000 * 1000 * 1000

def _compiler_names(compilers):
    """Names each compiler by its target's name, or by its label where names repeat."""
    names = [compiler.label.name for compiler in compilers]
    return [name if len([other for other in names if other == name]) == 1 else display_label(compiler.label) for name, compiler in zip(names, compilers)]

def _unit(ctx, source):
    return translation_unit(
        ctx.label,
        [source],
        deps = [dep[SysyInfo] for dep in ctx.attr.deps],
        includes = ctx.attr.includes,
        defines = ctx.attr.defines,
        local_defines = ctx.attr.local_defines,
        # -g gives the loops their source lines, and leaves the code as it is.
        copts = (["-g"] if ctx.attr.core else []) + ctx.attr.copts,
    )

def _prepare(ctx, name, files, compiler, unit_name):
    """Builds one case with one compiler. No path depends on the other compilers, so replacing one reruns only its own actions."""
    label, info = compiler.label, compiler[CompilerInfo]
    unit = _unit(ctx, files["source"])
    if info.foreign and not unit.standalone:
        fail("%s cannot be among the compilers: only the built-in compiler takes deps and defines" % info.name)
    stem = join_path(ctx.label.name + ".runs", label.repo_name, label.package, label.name + ".cases", name)
    count_map = ctx.actions.declare_file(stem + ".map.json") if unit_name == "cost" and is_countable(info) else None
    program = build_program(ctx, stem, unit, info, tolerant = True, side_outputs = {"-count": count_map}, scoreboard = True)
    path = runfiles_path if unit_name == "microseconds" else exec_path
    simulation = {"budget": int(ctx.attr.instruction_budget), "core": ctx.attr.core} if ctx.attr.core else None
    case = runnable_case(ctx, "run", program, path, files.get("stdin"), files["expected"], ctx.attr.comparator, ctx.attr.time_limit, simulation, ctx.attr.exit_code)
    return struct(case = case, count_map = count_map, stem = stem)

def _measure(ctx, run):
    output = ctx.actions.declare_file(run.stem + ".run.json")
    spec = {"count_map": exec_path(run.count_map), "output": output.path, "weights": json.decode(ctx.attr.instruction_weights)}
    ctx.actions.run(
        executable = run.case.runner,
        arguments = ["measure", json.encode(run.case.spec | spec)],
        inputs = depset([run.count_map] if run.count_map else [], transitive = [run.case.runfiles.files]),
        outputs = [output],
        tools = [ctx.attr.comparator[DefaultInfo].files_to_run] if ctx.attr.comparator else [],
        mnemonic = "SysyMeasure",
        progress_message = "Measuring %{output}",
        use_default_shell_env = True,
        exec_group = "run",
    )
    return output

def _write_job(ctx, job):
    file = ctx.actions.declare_file(ctx.label.name + ".runs/job.json")
    ctx.actions.write(file, json.encode(job))
    return file

def _measured(ctx, runner, job, runs, stored):
    """Declares an action for each run, and one that writes the reports."""
    measured = [[_measure(ctx, run) for run in row] for row in runs]
    for case, row in zip(job["cases"], measured):
        case["measured"] = [file.path for file in row]
    reports = {extension: ctx.actions.declare_file(ctx.label.name + extension) for extension in [".csv", ".html", ".json", ".md"]}
    job_file = _write_job(ctx, job | stored.spec(exec_path) | {"stem": reports[".md"].path.removesuffix(".md")})
    ctx.actions.run(
        executable = runner,
        arguments = ["report", "@" + job_file.path],
        inputs = [job_file] + stored.files + [file for row in measured for file in row],
        outputs = reports.values(),
        mnemonic = "SysyReport",
        progress_message = "Writing the reports of %{label}",
        exec_group = "run",
    )
    return [
        DefaultInfo(
            executable = write_script(ctx, ctx.label.name + ".sh", ["exec cat " + script_word(reports[".md"])]),
            files = depset(reports.values()),
            runfiles = ctx.runfiles([reports[".md"]]),
        ),
        ReportInfo(has_stored = stored.is_named, json = reports[".json"], previous = stored.previous),
    ]

def _timed(ctx, runner, job, runs, stored):
    """Leaves the runs to `bazel run`, for actions would overlap and be cached."""
    for case, row in zip(job["cases"], runs):
        case["to_time"] = [run.case.spec for run in row]
    job_file = _write_job(ctx, job | stored.spec(runfiles_path) | {"stem": ctx.label.name})
    return [
        DefaultInfo(
            executable = write_launcher(ctx, ctx.label.name + ".sh", runner, "report", job_file),
            runfiles = ctx.runfiles([job_file] + stored.files).merge_all([run.case.runfiles for row in runs for run in row]),
        ),
        ReportInfo(has_stored = stored.is_named, json = None, previous = stored.previous),
    ]

def _sysy_report_impl(ctx):
    labels = [compiler.label for compiler in ctx.attr.compilers]
    if ctx.attr.baseline.label not in labels:
        fail("baseline must be one of compilers")
    names = _compiler_names(ctx.attr.compilers)
    toolchains = ctx.exec_groups["run"].toolchains
    unit_name = "cycles" if ctx.attr.core else "microseconds" if toolchains[EMULATOR_TYPE].board else "cost"
    by_label = {":" + target.label.name: target[DefaultInfo].files.to_list()[0] for target in ctx.attr.files}

    job = {
        "baseline": names[labels.index(ctx.attr.baseline.label)],
        "cases": [],
        "compilers": names,
        "core": ctx.attr.core,
        "label": ctx.attr._report_label[FlagInfo].value,
        "name": display_label(ctx.label),
        "unit": unit_name,
    }
    runs = []
    for case in json.decode(ctx.attr.cases):
        files = {role: by_label[label] for role, label in case["files"].items()}
        job["cases"].append({"name": case["name"], "points": case["points"]})
        runs.append([_prepare(ctx, case["name"], files, compiler, unit_name) for compiler in ctx.attr.compilers])
    return (_timed if unit_name == "microseconds" else _measured)(ctx, toolchains[TOOLCHAIN_TYPE].runner, job, runs, stored_reports(ctx))

_ATTRS = UNIT_ATTRS | STORED_ATTRS | {
    "baseline": attr.label(providers = [CompilerInfo]),
    "cases": attr.string(doc = "JSON: the name, the points and the files of each case."),
    "comparator": attr.label(allow_files = True, executable = True, cfg = config.exec("run")),
    "compilers": attr.label_list(providers = [CompilerInfo], allow_empty = False),
    "core": attr.string(),
    "exit_code": attr.bool(default = True),
    "files": attr.label_list(allow_files = True),
    "instruction_budget": attr.string(doc = "In decimal, since an int attribute has 32 bits."),
    "instruction_weights": attr.string(doc = "JSON."),
    "time_limit": attr.int(),
    "_report_label": attr.label(default = "//toolchains:report_label", providers = [FlagInfo]),
}

_sysy_report = rule(_sysy_report_impl, attrs = _ATTRS, exec_groups = {"run": RUN_GROUP}, executable = True, toolchains = [TOOLCHAIN_TYPE])

# A rule of its own, so that no emulator is resolved or fetched.
_sysy_simulated_report = rule(
    _sysy_report_impl,
    attrs = _ATTRS | {"core": attr.string(values = CORES, mandatory = True)},
    exec_groups = {"run": SIMULATE_GROUP},
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)

def _limits(core, instruction_budget, instruction_weights, time_limit):
    """Returns the attributes that end a run, and refuses those that would have no effect."""
    if not core:
        if instruction_budget != None:
            fail("instruction_budget needs core; without it, time_limit ends a run")
        return {"time_limit": 60 if time_limit == None else time_limit}
    if time_limit != None:
        fail("with core, instruction_budget takes the place of time_limit")
    if instruction_weights:
        fail("with core, the figures are cycles, and instruction_weights has no effect")
    budget = _DEFAULT_BUDGET if instruction_budget == None else instruction_budget
    if type(budget) not in ("int", "float") or budget < 1 or budget > 1e18:
        fail("instruction_budget must be a number from 1 to 1e18, not %r" % budget)
    return {"core": core, "instruction_budget": str(int(budget))}

def _points(source, folder_weights):
    folders = [folder for folder in folder_weights if source.startswith(folder + "/")]
    return folder_weights[max(folders, key = len)] if folders else 1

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
        **kwargs):
    """Runs each case under each compiler, one cached action apiece, and writes `NAME.html`, `NAME.json`, `NAME.md` and the scoreboard `NAME.csv`. `bazel run` prints the Markdown.

    Args:
      name: The target's name.
      srcs: The cases, as in `sysy_corpus`. Each needs its `.out` file.
      compilers: `sysy_compiler` targets, and `@rules_sysy//toolchains:sysy`, which is the default.
      baseline: The compiler that ratios are to. By default, the first.
      folder_weights: The scoreboard's whole points for each case under a folder, such as `{"performance": 3}`. The deepest folder counts; other cases have 1.
      instruction_weights: Without `core`, the cost of an instruction, by class, where it differs from the default, such as `{"load": 4}`.
      time_limit: Without `core`, seconds that a program may compute or sleep, with its counters. By default, 60.
      core: `boom` or `u74`, to rank by that core's cycles in the simulator. Without it, the figure is the cost.
      instruction_budget: With `core`, how many instructions a program may execute. By default, `50e9`, which takes some ten minutes.
      previous: A stored JSON report to compare with, or another `sysy_benchmark`. By default, the last of `history`. An empty file or `filegroup` is no report.
      history: A folder of this package, which need not exist, whose `.json` files are stored reports; or a list of such files. The page draws them in the order of their paths, with numbers by their value.
      inputs: As in `sysy_corpus`.
      outputs: As in `sysy_corpus`.
      **kwargs: `comparator`, `copts`, `defines`, `deps`, `exit_code`, `includes` and `local_defines`, as in `sysy_test`, for every case; and attributes common to all rules. Only the built-in compiler takes libraries and macros.
    """
    found = [case for case in corpus_cases(srcs, {}, {}, None, inputs, outputs) if case.source]
    for folder, weight in folder_weights.items():
        if type(weight) != "int" or weight < 0 or not any([case.source.startswith(folder + "/") for case in found]):
            fail("folder_weights takes whole numbers for folders that hold cases, not %r: %r" % (folder, weight))
    cases = []
    for case in found:
        if "problem" in case.attributes:
            fail(case.attributes["problem"])
        cases.append({"files": case.attributes | {"source": ":" + case.source}, "name": case.name, "points": _points(case.source, folder_weights)})
    (_sysy_simulated_report if core else _sysy_report)(
        name = name,
        baseline = baseline or (compilers[0] if compilers else None),
        cases = json.encode(cases),
        compilers = compilers,
        files = depset([label for case in cases for label in case["files"].values()]).to_list(),
        has_history = history != None,
        history = native.glob([join_path(history.rstrip("/"), "**/*.json")], allow_empty = True) if type(history) == "string" else history,
        instruction_weights = json.encode(instruction_weights),
        previous = previous,
        **(_limits(core, instruction_budget, instruction_weights, time_limit) | kwargs)
    )
