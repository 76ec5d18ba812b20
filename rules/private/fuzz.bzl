"""The runnable targets NAME.fuzz and NAME.reduce of a sysy_compiler."""

load(":case.bzl", "RUN_GROUP", "script_word", "write_script")
load(":dialect.bzl", "BUAA")
load(":emulator.bzl", "emulator_for")
load(":providers.bzl", "CompilerInfo")
load(":steps.bzl", "builtin_compiler_job", "foreign_steps", "step_as_job")
load(":text.bzl", "runfiles_path", "shell_quote")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "FLAG_ATTRS", "target_march")

visibility("//...")

def _sysy_campaign_impl(ctx):
    compiler = ctx.attr.compiler[CompilerInfo]
    sysy = ctx.toolchains[TOOLCHAIN_TYPE].compiler
    if compiler.foreign:
        plain = foreign_steps(ctx, compiler.foreign)
        steps, is_builtin = [step_as_job(ctx, step) for step in plain], [not step.job for step in plain]
        buaa_steps = [step_as_job(ctx, step) for step in foreign_steps(ctx, compiler.foreign, BUAA)]
    else:
        steps, is_builtin = [builtin_compiler_job(ctx)], [True]
        buaa_steps = steps
    programs = [tool.executable for step in steps for tool in step.tools]
    files = depset(programs, transitive = [step.inputs for step in steps + buaa_steps])
    emulator = emulator_for(ctx, "run", compiler.target)
    spec = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(spec, json.encode({
        "emulator": {
            "args": emulator.args,
            "march": target_march(ctx, compiler.target),
            "problem": emulator.problem,
            "qemu": emulator.qemu,
            "tool": runfiles_path(emulator.tool),
        },
        "files": {file.path: runfiles_path(file) for file in files.to_list()},
        "programs": [program.path for program in programs],
        "steps": [
            step.job | {"buaa_command": buaa.job.get("command"), "builtin": builtin, "extension": step.extension}
            for step, buaa, builtin in zip(steps, buaa_steps, is_builtin)
        ],
        "target": compiler.target.name,
    }))
    command = 'exec %s %s --bazel=%s "$@"' % (script_word(sysy.executable), ctx.attr.command, shell_quote(runfiles_path(spec)))
    return [DefaultInfo(
        executable = write_script(ctx, ctx.label.name + ".sh", [command]),
        runfiles = ctx.runfiles([spec, sysy.executable], transitive_files = files).merge(emulator.runfiles),
    )]

sysy_campaign = rule(
    _sysy_campaign_impl,
    doc = "Runs `sysy fuzz` or `sysy reduce` with the steps and the emulator that a compiler's tests have.",
    attrs = FLAG_ATTRS | {
        "command": attr.string(mandatory = True, values = ["fuzz", "reduce"]),
        "compiler": attr.label(mandatory = True, providers = [CompilerInfo]),
    },
    exec_groups = {"run": RUN_GROUP},
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)
