"""sysy_emulator: what runs a RISC-V program."""

# The repositories of qemu load it.
visibility("public")

EMULATOR_TYPE = Label("//toolchains:emulator_type")

def _emulator(tool, args = [], runfiles = None, board = False, qemu = False, problem = ""):
    return [platform_common.ToolchainInfo(tool = tool, args = args, runfiles = runfiles, board = board, qemu = qemu, problem = problem)]

def _sysy_emulator_impl(ctx):
    runfiles = ctx.runfiles([ctx.executable.tool] + ctx.files.data)
    runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in [ctx.attr.tool] + ctx.attr.data])
    return _emulator(ctx.executable.tool, ctx.attr.args, runfiles, ctx.attr.board)

sysy_emulator = rule(
    _sysy_emulator_impl,
    doc = "Replaces qemu, for example by a script that runs the program on a board. Wrap it in a `toolchain` of type `@rules_sysy//toolchains:emulator_type`.",
    attrs = {
        "args": attr.string_list(
            doc = "Arguments before the program's path.",
        ),
        "board": attr.bool(
            doc = "Whether it runs programs on real hardware. Tests then start it on this machine, outside the sandbox, and are never cached; benchmarks report times.",
        ),
        "data": attr.label_list(
            doc = "Files that the tool needs. It finds source files relative to its own path.",
            allow_files = True,
        ),
        "tool": attr.label(
            doc = "Run as `TOOL ARGS... PROGRAM` in an empty folder. It must pass on the program's stdin, stdout, stderr and exit code.",
            mandatory = True,
            allow_files = True,
            executable = True,
            cfg = "exec",
        ),
    },
)

def _qemu_emulator_impl(ctx):
    return _emulator(ctx.executable.tool, runfiles = ctx.runfiles([ctx.executable.tool]).merge(ctx.attr.tool[DefaultInfo].default_runfiles), qemu = True)

qemu_emulator = rule(
    _qemu_emulator_impl,
    doc = "qemu itself, which the runner may ask for its version.",
    attrs = {"tool": attr.label(mandatory = True, allow_files = True, executable = True, cfg = "exec")},
)

def _missing_emulator_impl(ctx):
    return _emulator(None, runfiles = ctx.runfiles(), problem = ctx.attr.problem)

missing_emulator = rule(
    _missing_emulator_impl,
    doc = "Stands in for a qemu that is not there, so that building works and running says what to install.",
    attrs = {"problem": attr.string(mandatory = True)},
)
