"""sysy_toolchain: the built-in compiler, the runner and the simulator."""

visibility("//...")

TOOLCHAIN_TYPE = Label("//toolchains:toolchain_type")

def _sysy_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        compiler = ctx.attr.compiler[DefaultInfo].files_to_run,
        copts = ctx.attr.copts,
        runner = ctx.executable.runner,
        simulator = ctx.attr.simulator[DefaultInfo].files_to_run.executable,
    )]

sysy_toolchain = rule(
    _sysy_toolchain_impl,
    doc = "Gives the rules another build of their own tools, or other default flags. Wrap it in a `toolchain` of type `@rules_sysy//toolchains:toolchain_type`.",
    attrs = {
        "compiler": attr.label(
            doc = "The `sysy` program.",
            default = "//toolchains/builtin:compiler",
            allow_files = True,
            executable = True,
            cfg = "exec",
        ),
        "copts": attr.string_list(
            doc = "Flags for every run of `sysy`, before the target's own.",
        ),
        "runner": attr.label(
            doc = "The program built from `cmd/runner`, of the same version as the rules.",
            default = "//toolchains/builtin:runner",
            allow_files = True,
            executable = True,
            cfg = "exec",
        ),
        # Not `executable`: on a machine that a release has no tools for, the default is no file.
        "simulator": attr.label(
            doc = "The program built from `cmd/simulator`. Only a benchmark with `core` needs it.",
            default = "//toolchains/builtin:simulator",
            allow_files = True,
            cfg = "exec",
        ),
    },
)
