"""The module extension that finds or fetches qemu. See docs/rules.md."""

load("//rules/private:host_software.bzl", "host_software")
load("//toolchains/private:host_tools.bzl", "host_tools")
load("//toolchains/private:qemu.bzl", "emulator_toolchains", "qemu_repository")

visibility("public")

_qemu = tag_class(
    doc = "Names a static `qemu-riscv64` to use in place of this machine's. Only the root module's tags count; give one for each kind of machine that runs tests.",
    attrs = {
        "cpu": attr.string(doc = "The processor of the Linux machines that it runs on, as in `@platforms//cpu`.", default = "x86_64"),
        "label": attr.label(doc = "The program as a target, in place of `urls`."),
        "path": attr.string(doc = "Its path within the download, if that is an archive or a Debian package."),
        "sha256": attr.string(doc = "The download's checksum."),
        "urls": attr.string_list(doc = "Addresses to download it from."),
    },
)

def _sysy_impl(module_ctx):
    constraints = {}
    for tag in [tag for module in module_ctx.modules if module.is_root for tag in module.tags.qemu]:
        name = "sysy_qemu_" + tag.cpu
        if bool(tag.label) == bool(tag.urls):
            fail("sysy.qemu takes exactly one of urls and label")
        if tag.urls and not tag.sha256:
            fail("sysy.qemu needs sha256 with urls, so that every machine runs the same qemu")
        if name in constraints:
            fail("sysy.qemu is given twice for", tag.cpu)
        qemu_repository(name = name, label = str(tag.label or ""), path = tag.path, sha256 = tag.sha256, urls = tag.urls)
        constraints[name] = ["@platforms//os:linux", "@platforms//cpu:" + tag.cpu]

    # Beside a pinned qemu, the host's would win for a host that cannot run any, such as a Mac.
    if not constraints:
        qemu_repository(name = "sysy_qemu")
        constraints["sysy_qemu"] = []
    emulator_toolchains(name = "sysy_emulators", constraints = constraints)
    host_software(name = "sysy_host_software")
    host_tools(name = "sysy_host_tools")
    return module_ctx.extension_metadata(reproducible = True)

sysy = module_extension(_sysy_impl, tag_classes = {"qemu": _qemu})
