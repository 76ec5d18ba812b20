"""The runnable target that makes tests rewrite what they expect."""

load(":case.bzl", "script_word", "write_script")

visibility("//...")

def _sysy_update_impl(ctx):
    tests = [test[DefaultInfo] for test in ctx.attr.tests]
    lines = ['%s -update "$@" || status=1' % script_word(test.files_to_run.executable) for test in tests]
    return [DefaultInfo(
        executable = write_script(ctx, ctx.label.name + ".sh", ["trap 'exit 130' INT", "status=0"] + lines + ["exit $status"]),
        runfiles = ctx.runfiles().merge_all([test.default_runfiles for test in tests]),
    )]

_sysy_update = rule(_sysy_update_impl, attrs = {"tests": attr.label_list()}, executable = True)

def declare_update(name, tests, visibility):
    """Declares `NAME.update`, which runs each of the tests with -update."""
    _sysy_update(name = name + ".update", tests = tests, tags = ["manual"], testonly = True, visibility = visibility)
