"""sysy_benchmark_test: fails when a case gets costlier."""

load(":benchmark.bzl", "ReportInfo")
load(":case.bzl", "write_launcher")
load(":text.bzl", "display_label", "runfiles_path", "workspace_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":update.bzl", "declare_update")

visibility("//...")

def _sysy_cost_test_impl(ctx):
    report = ctx.attr.benchmark[ReportInfo].json
    if not report:
        fail("a benchmark on a board has times, which cannot be held to a baseline: leave this test out")
    runner = ctx.exec_groups["test"].toolchains[TOOLCHAIN_TYPE].runner
    spec = {
        "baseline": runfiles_path(ctx.file.baseline),
        "destination": workspace_path(ctx.file.baseline),
        "label": display_label(ctx.label),
        "margin_percent": ctx.attr.margin_percent,
        "report": runfiles_path(report),
    }
    return [DefaultInfo(
        executable = write_launcher(ctx, ctx.label.name + ".sh", runner, "compare", spec),
        runfiles = ctx.runfiles([runner, report, ctx.file.baseline]),
    )]

_sysy_cost_test = rule(
    _sysy_cost_test_impl,
    attrs = {
        "baseline": attr.label(allow_single_file = True, mandatory = True),
        "benchmark": attr.label(providers = [ReportInfo], mandatory = True),
        "margin_percent": attr.int(),
    },
    exec_groups = {"test": exec_group(toolchains = [TOOLCHAIN_TYPE])},
    test = True,
)

def sysy_benchmark_test(name, benchmark, baseline, margin_percent = 1, **kwargs):
    """Declares a test that fails when a case fails or gets costlier than a checked-in baseline, and `NAME.update`, which rewrites that.

    Args:
      name: The test's name.
      benchmark: The `sysy_benchmark`.
      baseline: The JSON file of costs. Start with an empty file.
      margin_percent: How much costlier each case may get. By default, 1.
      **kwargs: Attributes common to all tests, such as `tags`.
    """
    _sysy_cost_test(name = name, benchmark = benchmark, baseline = baseline, margin_percent = margin_percent, **({"size": "small"} | kwargs))
    declare_update(name, [":" + name], kwargs.get("visibility"))
