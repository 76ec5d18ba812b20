"""Compiles a target's runtime with this machine's cross tools."""

load("//rules/private:foreign.bzl", "HOST_REQUIREMENTS")

visibility("//toolchains/...")

def _host_runtime_impl(ctx):
    runtime = ctx.actions.declare_file(ctx.label.name + ".o")
    words = [ctx.expand_location(word, ctx.attr.tools) for word in ctx.attr.command]
    ctx.actions.run(
        executable = words[0],
        arguments = words[1:] + [ctx.file.src.path, "-o", runtime.path],
        inputs = [ctx.file.src] + ctx.files.tools,
        outputs = [runtime],
        mnemonic = "SysyHostRuntime",
        execution_requirements = HOST_REQUIREMENTS,
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([runtime]))]

host_runtime = rule(
    _host_runtime_impl,
    doc = "An object. It is built before any program is linked, so a missing tool fails here, once, and gives no case a verdict.",
    attrs = {
        "command": attr.string_list(mandatory = True),
        "src": attr.label(allow_single_file = True, mandatory = True),
        "tools": attr.label_list(allow_files = True),
    },
)
