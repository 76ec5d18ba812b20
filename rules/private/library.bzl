"""sysy_library: a module of functions, globals and constants."""

load(":builtin.bzl", "run_sysy")
load(":file_kinds.bzl", "LINKED_EXTENSIONS", "SOURCE_EXTENSIONS", "has_extension", "in_any_case")
load(":providers.bzl", "SysyInfo")
load(":text.bzl", "display_label")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "UNIT_ATTRS", "unit_from_attributes")

visibility("//...")

def _sysy_library_impl(ctx):
    unit = unit_from_attributes(ctx)
    coverage = coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs", "hdrs"], dependency_attributes = ["deps"])
    sources = [file for file in unit.srcs if not has_extension(file.basename, LINKED_EXTENSIONS)]
    exported = {
        "defines": unit.exported.defines,
        "headers": unit.exported.headers,
        "includes": unit.exported.includes,
        "linked": depset([file for file in unit.srcs if file not in sources], transitive = [unit.exported.linked]),
    }
    if not sources:
        return [SysyInfo(imports = unit.exported.imports, modules = unit.exported.modules, **exported), coverage]

    module = ctx.actions.declare_file(ctx.label.name + ".sym")
    interface = ctx.actions.declare_file(ctx.label.name + ".syi")

    # Interfaces hold no bodies, so editing one recompiles no dependent library.
    interfaces = [library.interface for library in unit.exported.imports.to_list()]
    flags = ["-emit-module", "-library=" + display_label(ctx.label)]
    coverage_map = ctx.actions.declare_file(ctx.label.name + ".coverage.json") if ctx.coverage_instrumented() else None
    run_sysy(ctx, "SysyCompile", module, flags, interfaces + sources, unit, side_outputs = {"-coverage": coverage_map, "-interface": interface})
    return [
        DefaultInfo(files = depset([module, interface])),
        SysyInfo(
            imports = depset([struct(interface = interface, module = module)]),
            modules = depset([module], transitive = [unit.exported.modules], order = "postorder"),
            **exported
        ),
        coverage,
    ]

sysy_library = rule(
    _sysy_library_impl,
    doc = "A library. Its functions, globals and constants, except the `static` ones, are visible to the targets that list it in `deps`. A library with no sources passes on the names of its `deps`.",
    attrs = UNIT_ATTRS | {
        "hdrs": attr.label_list(
            doc = "Headers that this target and all that depend on it may include.",
            allow_files = True,
        ),
        "srcs": attr.label_list(
            doc = "SysY sources (`.sy`, `.sysy`, `.c`), read in order as one unit; private headers (`.h`); and `.ll`, `.s` and `.o` files, which are linked into every program that depends on it.",
            allow_files = in_any_case(SOURCE_EXTENSIONS + [".h", ".ll"]) + [".s", ".o"],
        ),
    },
    provides = [SysyInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
