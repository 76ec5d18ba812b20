"""sysy_local_tool: a compiler that is built outside the workspace."""

load(":text.bzl", "apparent_name")

visibility("//...")

_BUILD = """\
package(default_visibility = ["//visibility:public"])

filegroup(name = {name}, srcs = {tool})

filegroup(name = "data", srcs = glob({data}, allow_empty = True))
"""

def outside_path(repository_ctx, path):
    """Returns a path that is absolute, or relative to the main workspace."""
    return repository_ctx.path(path if path.startswith("/") else "%s/%s" % (repository_ctx.workspace_root, path))

def _sysy_local_tool_impl(repository_ctx):
    root = outside_path(repository_ctx, repository_ctx.attr.path)
    tool = repository_ctx.attr.tool
    if not tool:
        root, tool = root.dirname, root.basename

    # Links, not copies: Bazel looks through them at every build, so it sees a rebuild by content.
    # Only the entries that are named get one, for the folder may well hold this workspace.
    for entry in {path.split("/")[0]: None for path in [tool] + repository_ctx.attr.data}:
        if "*" in entry:
            fail("each pattern in data must start with the name of a file or folder, and %r is none" % entry)
        repository_ctx.symlink(root.get_child(entry), "files/" + entry)

    repository_ctx.file("BUILD.bazel", _BUILD.format(
        name = repr(apparent_name(repository_ctx)),
        tool = "glob([%r], allow_empty = True)" % ("files/" + tool),
        data = repr(["files/" + pattern for pattern in repository_ctx.attr.data]),
    ))

sysy_local_tool = repository_rule(
    _sysy_local_tool_impl,
    doc = "Makes a compiler outside the workspace the target `@NAME`, and its other files `@NAME//:data`. They are tracked by content. While the compiler is missing, its cases fail and the build does not.",
    attrs = {
        "data": attr.string_list(
            doc = "`glob` patterns for its other files, such as `lib/*.jar`, relative to the folder.",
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
