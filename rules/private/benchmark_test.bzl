"""sysy_benchmark_test: fails when a case gets costlier."""

load(":benchmark.bzl", "ReportInfo")
load(":case.bzl", "write_launcher")
load(":text.bzl", "display_label", "runfiles_path", "workspace_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

def _launcher(ctx, runner, command):
    report = ctx.attr.benchmark[ReportInfo].json
    if not report:
        fail("a benchmark on a board has times, which cannot be held to a baseline: leave this test out")
    spec = {
        "baseline": runfiles_path(ctx.file.baseline),
        "destination": workspace_path(ctx.file.baseline),
        "label": display_label(ctx.label),
        "margin_percent": ctx.attr.margin_percent,
        "report": runfiles_path(report),
    }
    return [DefaultInfo(
        executable = write_launcher(ctx, ctx.label.name + ".sh", runner, command, spec),
        runfiles = ctx.runfiles([runner, report, ctx.file.baseline]),
    )]

_ATTRS = {
    "baseline": attr.label(allow_single_file = True, mandatory = True),
    "benchmark": attr.label(providers = [ReportInfo], mandatory = True),
    "margin_percent": attr.int(),
}

def _sysy_cost_test_impl(ctx):
    return _launcher(ctx, ctx.exec_groups["test"].toolchains[TOOLCHAIN_TYPE].runner, "compare")

_sysy_cost_test = rule(_sysy_cost_test_impl, attrs = _ATTRS, exec_groups = {"test": exec_group(toolchains = [TOOLCHAIN_TYPE])}, test = True)

def _sysy_cost_update_impl(ctx):
    return _launcher(ctx, ctx.toolchains[TOOLCHAIN_TYPE].runner, "accept")

_sysy_cost_update = rule(_sysy_cost_update_impl, attrs = _ATTRS, executable = True, toolchains = [TOOLCHAIN_TYPE])

def sysy_benchmark_test(name, benchmark, baseline, margin_percent = 1, **kwargs):
    """Declares a test that fails when a case fails, gets costlier than a checked-in baseline, or is in only one of the two; and `NAME.update`, which rewrites the baseline.

    Args:
      name: The test's name.
      benchmark: The `sysy_benchmark`.
      baseline: The JSON file of costs. Start with an empty file.
      margin_percent: How much costlier each case may get. By default, 1.
      **kwargs: Attributes common to all tests, such as `tags`.
    """
    _sysy_cost_test(name = name, benchmark = benchmark, baseline = baseline, margin_percent = margin_percent, **({"size": "small"} | kwargs))
    _sysy_cost_update(name = name + ".update", benchmark = benchmark, baseline = baseline, tags = ["manual"], testonly = True, visibility = kwargs.get("visibility"))
