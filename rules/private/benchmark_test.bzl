"""sysy_benchmark_test: fails when a case gets slower."""

load(":benchmark.bzl", "ReportInfo")
load(":case.bzl", "write_launcher")
load(":text.bzl", "display_label", "runfiles_path", "workspace_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

def _launcher(ctx, runner, command):
    benchmark = ctx.attr.benchmark[ReportInfo]
    if not benchmark.json:
        fail("a benchmark on a board has times, which cannot be held to a baseline: leave this test out")
    if not ctx.file.baseline and not benchmark.has_stored:
        fail("there is nothing to hold the benchmark to: give this test a baseline, or the benchmark previous or history")
    stored = ctx.file.baseline or benchmark.previous
    spec = json.decode(ctx.attr.margins) | {
        "baseline": runfiles_path(stored),
        "destination": workspace_path(stored) if stored else "",
        "exact": ctx.file.baseline != None,
        "label": display_label(ctx.label),
        "report": runfiles_path(benchmark.json),
    }
    return [DefaultInfo(
        executable = write_launcher(ctx, ctx.label.name + ".sh", runner, command, spec),
        runfiles = ctx.runfiles([runner, benchmark.json] + ([stored] if stored else [])),
    )]

_ATTRS = {
    "baseline": attr.label(allow_single_file = True),
    "benchmark": attr.label(providers = [ReportInfo], mandatory = True),
    "margins": attr.string(doc = "JSON, since no attribute holds a fraction.", default = "{}"),
}

def _sysy_cost_test_impl(ctx):
    return _launcher(ctx, ctx.exec_groups["test"].toolchains[TOOLCHAIN_TYPE].runner, "compare")

_sysy_cost_test = rule(_sysy_cost_test_impl, attrs = _ATTRS, exec_groups = {"test": exec_group(toolchains = [TOOLCHAIN_TYPE])}, test = True)

def _sysy_cost_update_impl(ctx):
    return _launcher(ctx, ctx.toolchains[TOOLCHAIN_TYPE].runner, "accept")

_sysy_cost_update = rule(_sysy_cost_update_impl, attrs = _ATTRS, executable = True, toolchains = [TOOLCHAIN_TYPE])

def sysy_benchmark_test(name, benchmark, baseline = None, margin_percent = 1, mean_margin_percent = None, **kwargs):
    """Declares a test that fails when a case fails or gets slower. With `baseline`, it also declares `NAME.update`, which rewrites that file.

    Args:
      name: The test's name.
      benchmark: The `sysy_benchmark`.
      baseline: The baseline file: stored figures in JSON, or a whole JSON report. Start with an empty file. Without it, the test compares with the benchmark's `previous`.
      margin_percent: How much slower each case may get, such as `0.5`. By default, 1.
      mean_margin_percent: How much slower each compiler may get in the mean. By default, the mean is not guarded.
      **kwargs: Attributes common to all tests, such as `tags`.
    """
    margins = {"margin_percent": margin_percent} | ({} if mean_margin_percent == None else {"mean_margin_percent": mean_margin_percent})
    for attribute, margin in margins.items():
        if type(margin) not in ("int", "float") or margin < 0:
            fail("%s must be a number that is not negative, not %r" % (attribute, margin))
    _sysy_cost_test(name = name, benchmark = benchmark, baseline = baseline, margins = json.encode(margins), **({"size": "small"} | kwargs))
    if baseline:
        _sysy_cost_update(name = name + ".update", benchmark = benchmark, baseline = baseline, tags = ["manual"], testonly = True, visibility = kwargs.get("visibility"))
