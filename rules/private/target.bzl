"""sysy_target: how another compiler's output is linked and run."""

load(":compiler_files.bzl", "HOST_SOFTWARE_ATTRS", "expand_locations", "host_software", "is_host_command")
load(":emulator.bzl", "QemusInfo")
load(":machines.bzl", "MACHINES")
load(":providers.bzl", "TargetInfo")
load(":text.bzl", "display_label")

visibility("//...")

_READY_MADE = Label("//toolchains/targets:riscv64")

def is_countable(compiler):
    """Returns whether the built-in assembler sees all the code of the programs of a CompilerInfo, and so can count their cost."""
    foreign = compiler.foreign
    return not foreign or not (foreign.link or [file for file in foreign.link_srcs if file.extension == "o"])

def can_be_simulated(compiler):
    """Returns whether the simulator can run the programs of a CompilerInfo."""
    return compiler.target.machine == "riscv64" and (not compiler.target.link or compiler.target.link.words != [])

def _command(ctx, attribute, runtime = [], buaa_runtime = []):
    """Returns the value of TargetInfo.link or TargetInfo.lower."""
    words = [expand_locations(ctx, word, ctx.attr.data) for word in getattr(ctx.attr, attribute)]
    if not words:
        return struct(buaa_runtime = buaa_runtime, inputs = depset(), local = False, runtime = runtime, tools = [], words = [])
    if "{src}" not in words or not any(["{out}" in word for word in words]):
        fail("%s must have the word {src}, and write {out}" % attribute)
    programs = [target[DefaultInfo].files_to_run for target in ctx.attr.data]
    runfiles = [target[DefaultInfo].default_runfiles.files for target in ctx.attr.data]
    return struct(
        buaa_runtime = buaa_runtime,
        inputs = depset(ctx.files.data + (host_software(ctx) if is_host_command(words) else []), transitive = runfiles),
        local = ctx.attr.local or is_host_command(words),
        runtime = runtime,
        tools = [program for program in programs if program.executable],
        words = words,
    )

def _sysy_target_impl(ctx):
    if not ctx.attr.emulator and not (ctx.attr.machine and ctx.attr.link):
        fail("set emulator, or else both machine and link: qemu runs only linked programs")
    return [TargetInfo(
        emulator = ctx.attr.emulator[platform_common.ToolchainInfo] if ctx.attr.emulator else None,
        link = _command(ctx, "link", ctx.files.runtime, ctx.files.buaa_runtime or ctx.files.runtime),
        lower = _command(ctx, "lower") if ctx.attr.lower else None,
        machine = ctx.attr.machine,
        name = ctx.label.name if ctx.label == _READY_MADE.same_package_label(ctx.label.name) else display_label(ctx.label),
        qemus = ctx.attr._qemus[QemusInfo].by_cpu if ctx.attr._qemus else {},
    )]

def _qemus(machine):
    return Label("@sysy_emulators//:%s_qemus" % machine) if machine in MACHINES and machine != "riscv64" else None

sysy_target = rule(
    _sysy_target_impl,
    doc = "A machine that a `sysy_compiler` writes for: how its output is linked and run. See [targets](targets.md) for the ready-made ones.",
    attrs = HOST_SOFTWARE_ATTRS | {
        "buaa_runtime": attr.label_list(
            doc = "What takes the place of `runtime` for a program with `std = \"buaa\"`, whose [`getint` differs](dialects.md#buaa).",
            allow_files = True,
        ),
        "data": attr.label_list(
            doc = "The programs and files that `link` and `lower` name with `$(location X)`.",
            allow_files = True,
            cfg = "exec",
        ),
        "emulator": attr.label(
            doc = "The `sysy_emulator` that runs its programs. By default, the qemu or the board of `machine`.",
            providers = [platform_common.ToolchainInfo],
        ),
        "link": attr.string_list(
            doc = "The command that assembles and links `{src}` into `{out}`. The compiler's `link_srcs`, `runtime` and the compiler's `linkopts` follow the word `{src}`. Without it, the emulator is given the assembly itself, with those files appended.",
        ),
        "local": attr.bool(
            doc = "Whether the commands need programs of this machine, and so never run remotely. A command that does not start with a `$(location X)` implies it.",
        ),
        "lower": attr.string_list(
            doc = "The command that turns the LLVM text `{src}` into the assembly `{out}`. Only `emits = \"llvm\"` needs it.",
        ),
        "machine": attr.string(
            doc = "`riscv64`, `aarch64`, `armv7` or `riscv32`, if its programs are for one of these. Output for another machine is then refused.",
            values = [""] + MACHINES.keys(),
        ),
        "runtime": attr.label_list(
            doc = "The files that define `getint` and the rest, in any form that `link` takes.",
            allow_files = True,
        ),
        "_qemus": attr.label(default = _qemus, providers = [QemusInfo]),
    },
    provides = [TargetInfo],
)
