"""sysy_local_tool: a compiler that is built outside the workspace."""

load(":repository.bzl", "apparent_name", "outside_path")

visibility("//...")

_BUILD = """\
package(default_visibility = ["//visibility:public"])

filegroup(name = {name}, srcs = glob([{tool}], allow_empty = True), data = glob({parts}, allow_empty = True) + [":data"])

filegroup(name = "data", srcs = glob({data}, allow_empty = True))
"""

_SYSTEM_FOLDERS = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")

def _entries(root, pattern):
    """Returns the names in a folder that a glob pattern can start with."""
    first = pattern.split("/")[0]
    if "*" not in first:
        return [first]

    # Any folder may hold this workspace, and so Bazel's outputs.
    if first != pattern or "**" in pattern:
        fail("a pattern in data must name the folder that it looks in, and %r does not" % pattern)
    prefix, suffix = pattern.partition("*")[0], pattern.rpartition("*")[2]
    entries = root.readdir() if root.is_dir else []
    return [entry.basename for entry in entries if entry.basename.startswith(prefix) and entry.basename.endswith(suffix) and not entry.is_dir]

def _shared_libraries(repository_ctx, tool):
    """Returns those that the tool loads and that are not the system's."""
    ldd = repository_ctx.which("ldd")
    listing = repository_ctx.execute([ldd, tool.realpath]).stdout if ldd and tool.exists else ""
    paths = [line.partition(" => ")[2].rpartition(" (")[0] for line in listing.splitlines()]
    return [path for path in paths if path.startswith("/") and not path.startswith(_SYSTEM_FOLDERS)]

def _track_parts(repository_ctx, tool):
    """Links the code that a compiler's own file only loads, for a rebuild may change nothing else.

    Returns:
      Patterns for those files.
    """
    repository_ctx.watch(tool)
    for index, library in enumerate(_shared_libraries(repository_ctx, tool)):
        repository_ctx.symlink(library, "parts/shared/%d" % index)

    # Gradle, Maven and sbt write bin/NAME or NAME.jar, and lib/*.jar.
    folder = (tool.realpath if tool.exists else tool).dirname
    if folder.basename == "bin" and folder.dirname.basename not in ("", "usr"):
        repository_ctx.symlink(folder.dirname.get_child("lib"), "parts/lib")
    elif tool.basename.endswith(".jar"):
        repository_ctx.symlink(folder.get_child("lib"), "parts/lib")
    return ["parts/shared/*", "parts/lib/*.jar"]

def _sysy_local_tool_impl(repository_ctx):
    attr = repository_ctx.attr
    root, tool = outside_path(repository_ctx, attr.path), attr.tool.removeprefix("./")
    if not tool:
        root, tool = root.dirname, root.basename

    # Links, not copies: Bazel looks through them at every build, so it sees a rebuild by content.
    # Only the entries that are named get one, for the folder may well hold this workspace.
    for entry in {entry: None for pattern in [tool] + attr.data for entry in _entries(root, pattern)}:
        repository_ctx.symlink(root.get_child(entry), "files/" + entry)

    repository_ctx.file("BUILD.bazel", _BUILD.format(
        name = repr(apparent_name(repository_ctx)),
        tool = repr("files/" + tool),
        data = repr(["files/" + pattern for pattern in attr.data]),
        parts = repr(_track_parts(repository_ctx, root.get_child(tool))),
    ))

sysy_local_tool = repository_rule(
    _sysy_local_tool_impl,
    doc = "Makes a compiler outside the workspace the target `@NAME`. It is tracked by content, together with its `data`, its own shared libraries (on Linux), and the `lib/*.jar` beside a jar or a `bin` folder. While the compiler is missing, its cases fail and the build does not.",
    attrs = {
        "data": attr.string_list(
            doc = "`glob` patterns for its other files, such as `*.py` or `passes/**`, relative to the folder. They are also the target `@NAME//:data`.",
        ),
        "path": attr.string(
            doc = "The compiler, or with `tool` its folder. Absolute, or relative to the workspace.",
            mandatory = True,
        ),
        "tool": attr.string(
            doc = "The compiler's path within the folder, such as `bin/compiler`.",
        ),
    },
    local = True,
)
