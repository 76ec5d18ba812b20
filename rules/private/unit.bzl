"""A translation unit: sources with their headers, macros and libraries."""

load(":dialect.bzl", "DIALECTS", "dialect", "dialect_flags")
load(":file_kinds.bzl", "has_extension")
load(":machines.bzl", "MACHINES")
load(":providers.bzl", "SysyInfo")
load(":settings.bzl", "FlagInfo")
load(":text.bzl", "join_path")

visibility("//...")

# Every rule that runs a compiler has these.
FLAG_ATTRS = {
    "_march": attr.label(default = "//toolchains:march", providers = [FlagInfo]),
    "_mtune": attr.label(default = "//toolchains:mtune", providers = [FlagInfo]),
}

UNIT_ATTRS = FLAG_ATTRS | {
    "copts": attr.string_list(
        doc = "Flags for the built-in compiler, one word each.",
    ),
    "defines": attr.string_list(
        doc = "Macros, as `NAME` or `NAME=VALUE`, for this target and all that depend on it.",
    ),
    "deps": attr.label_list(
        doc = "Libraries whose names this target uses.",
        providers = [SysyInfo],
    ),
    "includes": attr.string_list(
        doc = "Folders, relative to the package, that `#include` searches in this target and all that depend on it.",
    ),
    "local_defines": attr.string_list(
        doc = "Macros for this target alone.",
    ),
    "std": attr.string(
        doc = "The [dialect](dialects.md) of the sources: `buaa`, `sysy2022` or `sysy2026`. A `-std` in `copts` overrides it. Your own compiler gets no flag for it, but under `buaa` its programs get that course's `getint`.",
        values = DIALECTS,
    ),
}

def _include_folders(label, includes, headers):
    """Returns the folders to search for a target's headers.

    A folder of generated files is named through one of them, which lets path mapping rewrite it.
    """
    if not headers and not includes:
        return []
    for folder in includes:
        if folder.startswith("/"):
            fail("includes must be relative to the package, and %r is not" % folder)
    paths = [join_path(label.workspace_root, label.package, folder) for folder in includes]
    paths.append(join_path(label.workspace_root))
    anchors = [None] + [header for header in headers if not header.is_source][:1]
    return [struct(anchor = anchor, path = path) for path in paths for anchor in anchors]

def include_path(folder):
    """Returns the path of an element of SysyInfo.includes. Use it as a `map_each`."""
    return join_path(folder.anchor.root.path if folder.anchor else "", folder.path)

def translation_unit(label, srcs, hdrs = [], deps = [], includes = [], defines = [], local_defines = [], copts = [], std = ""):
    """Gathers what compiling a target's sources needs.

    Args:
      label: The target's label.
      srcs: Its source files, private headers among them.
      hdrs: Its public header files.
      deps: The SysyInfo of each direct dependency.
      includes: Its `includes`.
      defines: Its `defines`.
      local_defines: Its `local_defines`.
      copts: Its `copts`.
      std: Its `std`.

    Returns:
      A struct. Its `exported` field is the SysyInfo of a library with no code of its own.
    """
    private_headers = [file for file in srcs if has_extension(file.basename, [".h"])]
    exported = SysyInfo(
        defines = depset(defines, transitive = [dep.defines for dep in deps]),
        headers = depset(hdrs, transitive = [dep.headers for dep in deps]),
        imports = depset(transitive = [dep.imports for dep in deps]),
        includes = depset(
            _include_folders(label, includes, hdrs + private_headers),
            transitive = [dep.includes for dep in deps],
            order = "preorder",
        ),
        linked = depset(transitive = [dep.linked for dep in deps]),
        modules = depset(transitive = [dep.modules for dep in deps], order = "postorder"),
    )
    return struct(
        copts = dialect_flags(std) + copts,
        exported = exported,
        headers = depset(private_headers, transitive = [exported.headers]),
        local_defines = local_defines,
        srcs = [file for file in srcs if not has_extension(file.basename, [".h"])],
        # Whether any SysY compiler could build it.
        standalone = not (deps or hdrs or private_headers or defines or local_defines),
        std = dialect(std, copts),
    )

def unit_from_attributes(ctx):
    """Returns the translation unit of a rule that has `srcs` and UNIT_ATTRS."""
    return translation_unit(
        ctx.label,
        ctx.files.srcs,
        hdrs = getattr(ctx.files, "hdrs", []),
        deps = [dep[SysyInfo] for dep in ctx.attr.deps],
        includes = ctx.attr.includes,
        defines = ctx.attr.defines,
        local_defines = ctx.attr.local_defines,
        copts = ctx.attr.copts,
        std = ctx.attr.std,
    )

def march(ctx, flags = []):
    """Returns the instruction set that the build asks for, unless one of the flags overrides it."""
    return ([ctx.attr._march[FlagInfo].value] + [flag.removeprefix("-march=") for flag in flags if flag.startswith("-march=")])[-1]

def target_march(ctx, target, flags = []):
    """Returns the instruction set of a TargetInfo, or "" if the rules do not know its machine. The flags are as for march."""
    if target.machine == "riscv64":
        return march(ctx, flags)
    return MACHINES[target.machine].march if target.machine else ""
