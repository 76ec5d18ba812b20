"""Repositories that hold a static qemu, and the one that declares their toolchains."""

load("//rules/private:machines.bzl", "MACHINES")
load("//rules/private:repository.bzl", "keyword_arguments")
load(":host_tools.bzl", "find_programs")

visibility("//toolchains/...")

_ADVICE = ("Install qemu-user (Debian 13, Ubuntu 25.04 and later) or qemu-user-static (earlier releases); " +
           "or name another in MODULE.bazel, with sysy.qemu(target = %r, ...)")

_EMULATOR = """\
load("{file}", "{rule}")

{rule}(name = "emulator", visibility = ["//visibility:public"], {attributes})
"""

def _write_emulator(repository_ctx, rule, **attributes):
    repository_ctx.file("BUILD.bazel", _EMULATOR.format(
        attributes = keyword_arguments(attributes),
        file = Label("//rules/private:emulator.bzl"),
        rule = rule,
    ))

def _write_qemu(repository_ctx, tool):
    _write_emulator(repository_ctx, "qemu_emulator", tool = tool)

def _is_static(repository_ctx, path):
    """Returns whether path is an ELF program that names no dynamic loader, which it would do on its first page."""
    start = repository_ctx.read(path)[:4096]
    return start[1:4] == "ELF" and "/ld-" not in start

def _use_host(repository_ctx, program):
    found = find_programs(repository_ctx, [program + "-static", program])
    for candidate in found:
        if _is_static(repository_ctx, candidate):
            repository_ctx.symlink(candidate, program)
            _write_qemu(repository_ctx, program)
            return
    problem = "%s is not statically linked" % found[0] if found else "%s is not on PATH" % program
    _write_emulator(repository_ctx, "missing_emulator", problem = "running a program needs a static qemu, and %s. %s" % (problem, _ADVICE % repository_ctx.attr.machine))

def _download(repository_ctx, tool):
    attr = repository_ctx.attr
    if attr.path:
        repository_ctx.download_and_extract(attr.urls, "archive", attr.sha256)

        # A Debian package is an archive within an archive.
        for entry in repository_ctx.path("archive").readdir(watch = "no"):
            if entry.basename.startswith("data.tar"):
                repository_ctx.extract(entry, "archive")
        tool = "archive/" + attr.path
        if not repository_ctx.path(tool).exists:
            fail("%s has no %s" % (attr.urls[0], attr.path))
    else:
        repository_ctx.download(attr.urls, tool, attr.sha256, executable = True)
    if not _is_static(repository_ctx, tool):
        fail("%s is not a statically linked program. If it is an archive, set path to the qemu within it" % (attr.path or attr.urls[0]))
    _write_qemu(repository_ctx, tool)

def _qemu_repository_impl(repository_ctx):
    program = MACHINES[repository_ctx.attr.machine].qemu
    if repository_ctx.attr.label:
        _write_qemu(repository_ctx, repository_ctx.attr.label)
    elif repository_ctx.attr.urls:
        _download(repository_ctx, program)
    else:
        _use_host(repository_ctx, program)

qemu_repository = repository_rule(
    _qemu_repository_impl,
    attrs = {
        "label": attr.string(),
        "machine": attr.string(),
        "path": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)

def qemu_name(machine, cpu):
    """Returns the name of the repository of a machine's qemu: the one pinned for a processor, or with "" the host's."""
    return "sysy_qemu" + ("" if machine == "riscv64" else "_for_" + machine) + ("_" + cpu if cpu else "")

def _call(rule, **attributes):
    return "%s(%s)\n" % (rule, keyword_arguments(attributes))

def _emulator_toolchains_impl(repository_ctx):
    calls = ['load("%s", "qemu_choice", "qemus")\n' % Label("//rules/private:emulator.bzl")]
    for machine, cpus in repository_ctx.attr.cpus.items():
        emulators = {"@%s//:emulator" % qemu_name(machine, cpu): cpu for cpu in cpus}
        for emulator, cpu in emulators.items():
            name = qemu_name(machine, cpu)

            # Any test may need riscv64's, for the compiler that writes its expected output.
            if machine != "riscv64":
                emulator = name + "_choice"
                calls.append(_call("qemu_choice", name = emulator, cpu = cpu))
            constraints = ["@platforms//os:linux", "@platforms//cpu:" + cpu] if cpu else []
            calls.append(_call("toolchain", name = name, exec_compatible_with = constraints, toolchain = emulator, toolchain_type = str(MACHINES[machine].emulator_type)))
        if machine != "riscv64":
            calls.append(_call("qemus", name = machine + "_qemus", cpus = emulators, visibility = ["//visibility:public"]))
    repository_ctx.file("BUILD.bazel", "".join(calls))

emulator_toolchains = repository_rule(
    _emulator_toolchains_impl,
    doc = "Declares the toolchains apart from the emulators, so that only those in use are fetched.",
    attrs = {"cpus": attr.string_list_dict(doc = "For each machine, the processors that it has a qemu_repository for.")},
)
