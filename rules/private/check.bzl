"""Actions that run `sysy check` on a test's cases."""

load(":builtin.bzl", "run_sysy", "run_sysy_on_batch", "unit_modules")
load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "has_extension")
load(":unit.bzl", "unit_from_attributes")

visibility("//...")

CHECK_ATTRS = {
    "check": attr.bool(
        doc = "Whether the case also fails if [`sysy check`](debugging.md#undefined-behavior) finds that it does something undefined.",
    ),
    "check_portable": attr.bool(
        doc = "Like `check`, and also for what compilers may differ on: signed overflow, and the order of evaluation.",
    ),
}

# Steps, of which the checker takes some 30 million a second. A longer run is checked only that far.
_BUDGET = 1000 * 1000 * 1000

def _flags(ctx):
    return ["-budget=%d" % _BUDGET] + (["-portable"] if ctx.attr.check_portable else [])

def is_checked(ctx):
    """Returns whether a rule with CHECK_ATTRS asks for a check."""
    return ctx.attr.check or ctx.attr.check_portable

def check_case(ctx):
    """Declares the check of a single test.

    Args:
      ctx: The context of a rule with TEST_ATTRS.

    Returns:
      Its status file, or None if there is nothing to check.
    """
    if not is_checked(ctx) or ctx.attr.must_fail:
        return None
    unit = unit_from_attributes(ctx)
    sources = [file for file in unit.srcs if not has_extension(file.basename, BUILTIN_ONLY_EXTENSIONS)]
    if not sources:
        return None
    status = ctx.actions.declare_file(ctx.label.name + ".build/check.status")
    run_sysy(ctx, "SysyUndefined", None, _flags(ctx), unit_modules(unit)[0] + sources, unit, side_outputs = {"-status": status}, command = "check", stdin = ctx.file.stdin)
    return status

def check_batch(ctx, runs):
    """Declares the check of a batch, and returns its bundle. The runs are as the programs of build_bundle."""
    bundle = ctx.actions.declare_file(ctx.label.name + ".build/check.zip")
    run_sysy_on_batch(ctx, "SysyUndefined", bundle, ".check", _flags(ctx), programs = runs, unit = unit_from_attributes(ctx), command = "check")
    return bundle
