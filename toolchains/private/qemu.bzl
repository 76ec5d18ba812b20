"""Repositories that hold a static qemu, and the one that declares its toolchain."""

load("//rules/private:repository.bzl", "keyword_arguments")
load(":host_tools.bzl", "find_programs")

visibility("//toolchains/...")

_PROGRAM = "qemu-riscv64"

_ADVICE = ("Install qemu-user (Debian 13, Ubuntu 25.04 and later) or qemu-user-static (earlier releases); " +
           "or name another in MODULE.bazel, with sysy.qemu(...)")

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

def _use_host(repository_ctx):
    found = find_programs(repository_ctx, [_PROGRAM + "-static", _PROGRAM])
    for candidate in found:
        if _is_static(repository_ctx, candidate):
            repository_ctx.symlink(candidate, _PROGRAM)
            _write_qemu(repository_ctx, _PROGRAM)
            return
    problem = "%s is not statically linked" % found[0] if found else "%s is not on PATH" % _PROGRAM
    _write_emulator(repository_ctx, "missing_emulator", problem = "running a program needs a static qemu, and %s. %s" % (problem, _ADVICE))

def _download(repository_ctx):
    attr = repository_ctx.attr
    tool = _PROGRAM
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
    if repository_ctx.attr.label:
        _write_qemu(repository_ctx, repository_ctx.attr.label)
    elif repository_ctx.attr.urls:
        _download(repository_ctx)
    else:
        _use_host(repository_ctx)

qemu_repository = repository_rule(
    _qemu_repository_impl,
    attrs = {
        "label": attr.string(),
        "path": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)

_TOOLCHAIN = """
toolchain(
    name = "{index}",
    exec_compatible_with = {constraints},
    toolchain = "@{repository}//:emulator",
    toolchain_type = "{type}",
)
"""

def _emulator_toolchains_impl(repository_ctx):
    repository_ctx.file("BUILD.bazel", "".join([
        _TOOLCHAIN.format(index = index, constraints = constraints, repository = repository, type = Label("//toolchains:emulator_type"))
        for index, (repository, constraints) in enumerate(repository_ctx.attr.constraints.items())
    ]))

emulator_toolchains = repository_rule(
    _emulator_toolchains_impl,
    doc = "Declares the toolchains apart from the emulators, so that only the one in use is fetched.",
    attrs = {"constraints": attr.string_list_dict(doc = "The execution constraints of each qemu_repository, best first.")},
)
