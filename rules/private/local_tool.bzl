"""sysy_local_tool: a compiler that is built outside the workspace."""

load(":compiler_files.bzl", "SCRIPT_MARK", "STRICT_PATH")
load(":host_software.bzl", "track_interpreter", "user_folders")
load(":repository.bzl", "apparent_name", "list_folder", "outside_path")
load(":script_links.bzl", "link_script")

visibility("//...")

_BUILD = """\
load({script_folder}, "script_folder_files")

package(default_visibility = ["//visibility:public"])

filegroup(name = {name}, srcs = glob([{tool}], allow_empty = True), data = [":data", ":parts/folder"] + glob({parts}, allow_empty = True))

filegroup(name = "parts/folder", srcs = {neighbors})

filegroup(name = "data", srcs = glob({data}, allow_empty = True))
"""

_SYSTEM_FOLDERS = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")

def _entries(repository_ctx, root, pattern):
    """Returns the names in a folder that a glob pattern can start with."""
    first = pattern.split("/")[0]
    if "*" not in first:
        return [first]

    # Any folder may hold this workspace, and so Bazel's outputs.
    if first != pattern or "**" in pattern:
        fail("a pattern in data must name the folder that it looks in, and %r does not" % pattern)
    prefix, suffix = pattern.partition("*")[0], pattern.rpartition("*")[2]
    entries = list_folder(repository_ctx, root)
    return [entry.basename for entry in entries if entry.basename.startswith(prefix) and entry.basename.endswith(suffix) and not entry.is_dir]

def _track_libraries(repository_ctx, tool):
    """Links the shared libraries that the tool loads, other than the system's, and watches for those that it lacks."""
    ldd = repository_ctx.which("ldd")
    if not ldd:
        return
    listing = repository_ctx.execute([ldd, tool.realpath], environment = {"LD_DEBUG": "libs"})
    entries = [line.strip().partition(" => ") for line in listing.stdout.splitlines()]
    for path in {found.rpartition(" (")[0]: None for _, _, found in entries}:
        if path.startswith("/") and not path.startswith(_SYSTEM_FOLDERS):
            repository_ctx.symlink(path, "parts/shared/%d" % hash(path))
    missing = [name for name, _, found in entries if found == "not found"]
    for path in [line.partition("trying file=")[2] for line in (listing.stdout + listing.stderr).splitlines()]:
        if path.startswith("/") and path.rpartition("/")[2] in missing:
            repository_ctx.watch(path)

def _track_shebang(repository_ctx, line):
    """Links the interpreter that a #! line names, or each place where env may find it."""
    words = [word for word in line.removeprefix("#!").replace("\t", " ").strip().split(" ") if word]
    paths = words[:1]
    if paths and paths[0].endswith("/env"):
        names = [word for word in words[1:] if not word.startswith("-") and "=" not in word][:1]
        paths = [folder + "/" + name for name in names for folder in STRICT_PATH.split(":") + user_folders(repository_ctx)]
    for path in {path: None for path in paths if path.startswith("/")}:
        track_interpreter(repository_ctx, path, "parts/interpreter/%d" % hash(path))

def _track_parts(repository_ctx, tool):
    """Links the interpreter or the shared libraries of a compiler, for a rebuild may change nothing else.

    Returns:
      Whether the compiler is a script.
    """
    repository_ctx.watch(tool)
    if not tool.exists or tool.is_dir:
        return False
    start = repository_ctx.read(tool)[:4096]
    if start.startswith("#!"):
        _track_shebang(repository_ctx, start.partition("\n")[0])
    elif "\0" in start:
        _track_libraries(repository_ctx, tool)
        return False
    return True

def _link_program(repository_ctx, root, tool, entries):
    """Links a compiler that is no script. Only the entries that are named get a link, for its folder may well hold this workspace."""
    for entry in {entry: None for entry in entries + [tool.split("/")[0]]}:
        repository_ctx.symlink(root.get_child(entry), "files/" + entry)

    # Gradle, Maven and sbt write bin/NAME or NAME.jar, and lib/*.jar.
    path = root.get_child(tool)
    folder = (path.realpath if path.exists else path).dirname
    if folder.basename == "bin" and folder.dirname.basename not in ("", "usr"):
        repository_ctx.symlink(folder.dirname.get_child("lib"), "parts/lib")
    elif tool.endswith(".jar"):
        repository_ctx.symlink(folder.get_child("lib"), "parts/lib")
    return struct(folder = None, lib = "parts/lib", root = "files", tool = "files/" + tool)

def _sysy_local_tool_impl(repository_ctx):
    attr = repository_ctx.attr
    root, tool = outside_path(repository_ctx, attr.path), attr.tool.removeprefix("./")
    if not tool:
        root, tool = root.dirname, root.basename

    # Links, not copies: Bazel looks through them at every build, so it sees a rebuild by content.
    path, entries = root.get_child(tool), [entry for pattern in attr.data for entry in _entries(repository_ctx, root, pattern)]
    if _track_parts(repository_ctx, path):
        places = link_script(repository_ctx, path, root.realpath, entries)
        repository_ctx.file(SCRIPT_MARK)
    else:
        places = _link_program(repository_ctx, root, tool, entries)

    repository_ctx.file("BUILD.bazel", _BUILD.format(
        name = repr(apparent_name(repository_ctx)),
        tool = repr(places.tool),
        data = repr([places.root + "/" + pattern for pattern in attr.data]),
        parts = repr([SCRIPT_MARK, "parts/interpreter/*", "parts/shared/*"] + ([places.lib + "/*.jar"] if places.lib else [])),
        neighbors = "script_folder_files(%r)" % places.folder if places.folder else "[]",
        script_folder = repr(str(Label(":script_folder.bzl"))),
    ))

sysy_local_tool = repository_rule(
    _sysy_local_tool_impl,
    doc = "Makes a compiler outside the workspace the target `@NAME`. It is tracked by content, together with its `data` and [what it loads](#what-reruns-a-compiler). While the compiler is missing, its cases fail and the build does not.",
    attrs = {
        "data": attr.string_list(
            doc = "`glob` patterns for its other files, such as `lib/*` or `passes/**`, relative to the folder. They are also the target `@NAME//:data`.",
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
