"""sysy_compiler: another compiler in the same harness."""

load(":compiler_files.bzl", "HOST_SOFTWARE_ATTRS", "default_folder_files", "expand_locations", "host_software", "is_host_command", "needs_copy", "stage")
load(":fuzz.bzl", "sysy_campaign")
load(":providers.bzl", "CompilerInfo", "TargetInfo")
load(":text.bzl", "display_label", "exec_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

# Every sysy_compiler in this package is gcc or clang.
_REFERENCE = Label("//toolchains:gcc")

# What those two are told of -std=buaa. Left to themselves, they turn printf into calls that a runtime may lack.
_REFERENCE_BUAA_ARGS = ["-DSYSY_BUAA", "-funsigned-char", "-fno-builtin-printf"]

def _expand(ctx, text):
    return expand_locations(ctx, text, ctx.attr.data + [ctx.attr.tool])

def _interpreter(ctx):
    words = [_expand(ctx, word) for word in ctx.attr.interpreter]

    # JVMs in sandboxes that share /tmp contend for one statistics file, and say so on stdout, amid the assembly.
    if words and words[0].rpartition("/")[2] == "java":
        words.insert(1, "-XX:-UsePerfData")
    return words

def _missing_part(ctx):
    """Returns the tool if it has no file, as when nothing is at the path of a sysy_local_tool; or such data that the command names; or None."""
    if not ctx.files.tool:
        return ctx.attr.tool
    words = " ".join(ctx.attr.interpreter + ctx.attr.args + ctx.attr.env.values())
    return ([target for target in ctx.attr.data if not target[DefaultInfo].files and target.label.name + ")" in words] or [None])[0]

def _tool_file(ctx):
    """Returns the file to run."""
    executable = ctx.attr.tool[DefaultInfo].files_to_run.executable
    if not executable and len(ctx.files.tool) > 1:
        fail("tool must be an executable or one file: list the other files in data")
    return executable or ctx.files.tool[0]

def _link(ctx, target):
    """Returns the command that links, or None for the built-in linker."""
    if ctx.attr.link and target.link and (ctx.attr.link, target.name) not in [("gcc", "aarch64"), ("gcc", "armv7")]:
        fail("link = %r does not go with the target %s: leave link out" % (ctx.attr.link, target.name))
    if ctx.attr.emits == "llvm" and target.link and not target.lower:
        fail('emits = "llvm" needs a target with lower, and %s has none' % target.name)
    if ctx.attr.linkopts and target.link and not target.link.words:
        fail("linkopts needs a target with link, and %s has none" % target.name)
    return target.link or (ctx.attr._with_gcc[TargetInfo].link if ctx.attr.link == "gcc" else None)

def _sysy_compiler_impl(ctx):
    names_output = any(["{out}" in word for word in ctx.attr.args + ctx.attr.env.values()])
    if names_output and ctx.attr.output:
        fail("output is for a compiler that cannot be told where to write, and this one is given {out}")
    if ctx.attr.input.startswith("/") or ".." in ctx.attr.input.split("/"):
        fail("input must name a file within the compiler's private folder, not %r" % ctx.attr.input)
    missing = _missing_part(ctx)
    tool = None if missing else _tool_file(ctx)
    interpreter = [] if missing else _interpreter(ctx)
    programs = [target[DefaultInfo].files_to_run for target in [ctx.attr.tool] + ctx.attr.data]

    # A sysy_local_tool brings its other files this way.
    runfiles = [target[DefaultInfo].default_runfiles.files for target in [ctx.attr.tool] + ctx.attr.data]
    files = depset(ctx.files.tool + ctx.files.data, transitive = runfiles)
    local = ctx.attr.local or is_host_command(interpreter)

    # Bazel knows what a tool that it builds needs. Any other may start or load whatever is installed.
    inputs = host_software(ctx) if local or (tool and tool.is_source) else []
    path = exec_path(tool)
    if tool and needs_copy(tool, files.to_list()):
        folder = stage(ctx, tool, files.to_list())
        inputs, path = inputs + [folder], folder.path + "/" + path
    target = ctx.attr.target[TargetInfo]
    is_reference = ctx.label == _REFERENCE.same_package_label(ctx.label.name)
    return [CompilerInfo(
        is_reference = is_reference,
        name = display_label(ctx.label),
        target = target,
        foreign = struct(
            buaa_args = _REFERENCE_BUAA_ARGS if is_reference and tool else [],
            command = interpreter + ["{root}/" + path] + [_expand(ctx, word) for word in ctx.attr.args] if tool else [],
            data = depset(inputs, transitive = [files]),
            emits = ctx.attr.emits,
            env = {name: _expand(ctx, value) for name, value in ctx.attr.env.items()} if tool else {},
            link = _link(ctx, target),
            link_srcs = ctx.files.link_srcs,
            linkopts = ctx.attr.linkopts,
            local = local,
            memory_limit = ctx.attr.memory_limit,
            problem = "" if tool else "the compiler is missing: %s has no file" % display_label(missing.label),
            reads = ctx.attr.input,
            target = target,
            time_limit = ctx.attr.time_limit,
            tool = path,
            tools = [program for program in programs if program.executable],
            writes = "{out}" if names_output else ctx.attr.output,
        ),
    )]

sysy_compiler = rule(
    _sysy_compiler_impl,
    doc = "Declares a compiler of your own, for the `compiler` attribute or `--@rules_sysy//toolchains:compiler`. It runs on each program in a private folder that holds a copy of the source, which is also its stdin. `bazel run` on `NAME.fuzz` and `NAME.reduce` [finds and shrinks its bugs](debugging.md#under-bazel).",
    attrs = HOST_SOFTWARE_ATTRS | {
        "args": attr.string_list(
            doc = "Its arguments, with the placeholders `{src}`, `{out}`, `{name}` (the source's name without its extension), `{march}`, and `$(location X)` for `data`.",
            default = ["-S", "-o", "{out}", "{src}", "-O1"],
        ),
        "data": attr.label_list(
            doc = "Other files that it runs, imports or reads.",
            allow_files = True,
            cfg = "exec",
        ),
        "emits": attr.string(
            doc = "What it writes: `assembly`, or `llvm` for LLVM text IR, which is then compiled without optimizing: by the built-in back end on `riscv64`, and by clang on the other ready-made targets.",
            default = "assembly",
            values = ["assembly", "llvm"],
        ),
        "env": attr.string_dict(
            doc = "Its environment. Values may hold `{src}`, `{out}`, `{name}` and `$(location X)`.",
        ),
        "folder_files": attr.label_list(
            doc = "The other files that a script needs. By default, if `tool` is a file of this package, [those in its folder](#what-reruns-a-compiler).",
            allow_files = True,
        ),
        "input": attr.string(
            doc = "The name of the source's copy in its folder, for a compiler that reads a fixed file such as `testfile.txt`. By default, the source's own name.",
        ),
        "interpreter": attr.string_list(
            doc = "The command that starts the tool, such as `[\"java\", \"-jar\"]`. Unless its first word is a `$(location X)`, that is an installed program, which implies `local`.",
        ),
        "link": attr.string(
            doc = "By default, programs are linked as the target says. On `riscv64` that is `builtin`, the built-in assembler, linker and runtime; `gcc` is this machine's `riscv64-linux-gnu-gcc`, with libc and pthreads.",
            values = ["", "builtin", "gcc"],
        ),
        "link_srcs": attr.label_list(
            doc = "The compiler's own helpers (`.s`, `.o`), linked into every program.",
            allow_files = [".s", ".o"],
        ),
        "linkopts": attr.string_list(
            doc = "Flags for the linker.",
        ),
        "local": attr.bool(
            doc = "Whether it needs programs or shared libraries of this machine. It then never runs remotely, and its results stay out of remote caches.",
        ),
        "memory_limit": attr.int(
            doc = "MiB of memory that it may use on one program. 0 is no limit.",
            default = 4096,
        ),
        "output": attr.string(
            doc = "The file that it writes in its folder, such as `out.s` or `{name}.s`, if it takes no `{out}`. With neither, it writes to stdout.",
        ),
        "target": attr.label(
            doc = "The machine that it writes for: a [ready-made target](targets.md) such as `@rules_sysy//toolchains/targets:aarch64`, or a `sysy_target`. By default, `riscv64`.",
            default = "//toolchains/targets:riscv64",
            providers = [TargetInfo],
        ),
        "time_limit": attr.int(
            doc = "The most seconds of [active time](README.md#words) that it may take on one program. 0 is no limit.",
            default = 60,
        ),
        "tool": attr.label(
            doc = "The compiler: an executable target, a prebuilt file, or a `sysy_local_tool`.",
            mandatory = True,
            allow_files = True,
            cfg = "exec",
        ),
        "_with_gcc": attr.label(default = "//toolchains/targets:riscv64_with_gcc", providers = [TargetInfo]),
    },
    provides = [CompilerInfo],
    toolchains = [TOOLCHAIN_TYPE],
)

def sysy_compiler_with_folder(name, **kwargs):
    """Declares a sysy_compiler, with NAME.fuzz and NAME.reduce. Only a macro can list the default of `folder_files`.

    Args:
      name: The compiler's name.
      **kwargs: Its attributes.
    """
    if kwargs.get("folder_files") == None:
        kwargs["folder_files"] = default_folder_files(name, kwargs.get("tool"))
    sysy_compiler(name = name, **kwargs)
    shared = {key: kwargs[key] for key in ["target_compatible_with", "testonly", "visibility"] if key in kwargs}
    for command in ["fuzz", "reduce"]:
        sysy_campaign(name = "%s.%s" % (name, command), command = command, compiler = ":" + name, tags = ["manual"], **shared)
