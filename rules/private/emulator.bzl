"""sysy_emulator: what runs a program."""

load(":machines.bzl", "MACHINES")

# The repositories of qemu load it.
visibility("public")

OTHER_EMULATOR_TYPES = [config_common.toolchain_type(machine.emulator_type, mandatory = False) for name, machine in MACHINES.items() if name != "riscv64"]

# A rule cannot choose its toolchain types by its program's target, so it asks for them all. Bazel then takes the
# execution platform that has the most, which is one that the pinned qemus run on.
EMULATOR_TYPES = [MACHINES["riscv64"].emulator_type] + OTHER_EMULATOR_TYPES

QemusInfo = provider("The qemus of one machine.", fields = {"by_cpu": "The ToolchainInfo of each, by the processor that it is pinned for, or by \"\"."})

def _emulator(tool, args = [], runfiles = None, board = False, qemu = False, problem = ""):
    return [platform_common.ToolchainInfo(tool = tool, args = args, runfiles = runfiles, board = board, qemu = qemu, problem = problem)]

def emulator_for(ctx, group, target):
    """Finds what runs the programs of a target.

    Args:
      ctx: The rule's context.
      group: The name of its RUN_GROUP.
      target: The TargetInfo.

    Returns:
      A ToolchainInfo. Its `board` says whether it is real hardware.
    """
    if target.emulator:
        return target.emulator
    chosen = ctx.exec_groups[group].toolchains[MACHINES[target.machine].emulator_type]
    if not chosen:
        problem = "no qemu for %s is pinned for the platform that runs programs: add a sysy.qemu(target = %r) with its cpu to MODULE.bazel"
        return _emulator(None, runfiles = ctx.runfiles(), problem = problem % (target.machine, target.machine))[0]
    return target.qemus[chosen.qemu_for_cpu] if hasattr(chosen, "qemu_for_cpu") else chosen

def _sysy_emulator_impl(ctx):
    runfiles = ctx.runfiles([ctx.executable.tool] + ctx.files.data)
    runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in [ctx.attr.tool] + ctx.attr.data])
    return _emulator(ctx.executable.tool, ctx.attr.args, runfiles, ctx.attr.board)

sysy_emulator = rule(
    _sysy_emulator_impl,
    doc = "Replaces qemu, for example by a script that runs the program on a board. Wrap it in a `toolchain` of type `@rules_sysy//toolchains:emulator_type`, or [that of another target](targets.md#boards); or name it in a `sysy_target`.",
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

def _qemu_choice_impl(ctx):
    return [platform_common.ToolchainInfo(qemu_for_cpu = ctx.attr.cpu)]

qemu_choice = rule(
    _qemu_choice_impl,
    doc = "A toolchain that picks one of a target's qemus. It depends on none, so only those who use the target fetch them.",
    attrs = {"cpu": attr.string()},
)

def _qemus_impl(ctx):
    return [QemusInfo(by_cpu = {cpu: qemu[platform_common.ToolchainInfo] for qemu, cpu in ctx.attr.cpus.items()})]

qemus = rule(_qemus_impl, doc = "What a qemu_choice picks from.", attrs = {"cpus": attr.label_keyed_string_dict()})
