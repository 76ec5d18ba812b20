"""The module extension that finds or fetches qemu. See docs/remote-execution.md."""

load("//rules/private:host_software.bzl", "host_software")
load("//rules/private:machines.bzl", "MACHINES")
load("//toolchains/private:host_tools.bzl", "host_tools")
load("//toolchains/private:qemu.bzl", "emulator_toolchains", "qemu_name", "qemu_repository")

visibility("public")

_qemu = tag_class(
    doc = "Names a static qemu to use in place of this machine's. Only the root module's tags count; give one for each target and each kind of machine that runs tests.",
    attrs = {
        "cpu": attr.string(doc = "The processor of the Linux machines that it runs on, as in `@platforms//cpu`.", default = "x86_64"),
        "label": attr.label(doc = "The program as a target, in place of `urls`."),
        "path": attr.string(doc = "Its path within the download, if that is an archive or a Debian package."),
        "sha256": attr.string(doc = "The download's checksum."),
        "target": attr.string(doc = "The ready-made target whose programs it runs.", default = "riscv64", values = MACHINES.keys()),
        "urls": attr.string_list(doc = "Addresses to download it from."),
    },
)

def _pinned(module_ctx):
    """Returns the sysy.qemu tags of each machine, by their cpu."""
    pinned = {machine: {} for machine in MACHINES}
    for tag in [tag for module in module_ctx.modules if module.is_root for tag in module.tags.qemu]:
        if bool(tag.label) == bool(tag.urls):
            fail("sysy.qemu takes exactly one of urls and label")
        if tag.urls and not tag.sha256:
            fail("sysy.qemu needs sha256 with urls, so that every machine runs the same qemu")
        if tag.cpu in pinned[tag.target]:
            fail("sysy.qemu is given twice for %s on %s" % (tag.target, tag.cpu))
        pinned[tag.target][tag.cpu] = tag
    return pinned

def _sysy_impl(module_ctx):
    cpus = {}
    for machine, tags in _pinned(module_ctx).items():
        for cpu, tag in tags.items():
            qemu_repository(name = qemu_name(machine, cpu), label = str(tag.label or ""), machine = machine, path = tag.path, sha256 = tag.sha256, urls = tag.urls)

        # Beside a pinned qemu, the host's would win for a host that cannot run any, such as a Mac.
        if not tags:
            qemu_repository(name = qemu_name(machine, ""), machine = machine)
        cpus[machine] = tags.keys() or [""]
    emulator_toolchains(name = "sysy_emulators", cpus = cpus)
    host_software(name = "sysy_host_software")
    host_tools(name = "sysy_host_tools")
    return module_ctx.extension_metadata(reproducible = True)

sysy = module_extension(_sysy_impl, tag_classes = {"qemu": _qemu})
