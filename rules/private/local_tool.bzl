"""sysy_local_tool: a compiler that is built outside the workspace."""

load(":compiler_files.bzl", "STRICT_PATH")
load(":host_software.bzl", "track_interpreter", "user_folders")
load(":repository.bzl", "apparent_name", "holds", "outside_path")
load(":script_folder.bzl", "may_be_imported")

visibility("//...")

_BUILD = """\
load({folder_listing}, "folder_listing")
load({script_folder}, "script_folder_files")

package(default_visibility = ["//visibility:public"])

folder_listing(name = "parts/packages.names", links = "parts/packages")

filegroup(name = {name}, srcs = glob([{tool}], allow_empty = True), data = glob({parts}, allow_empty = True) + {neighbors} + [":data", ":parts/packages.names"])

filegroup(name = "data", srcs = glob({data}, allow_empty = True))
"""

_SYSTEM_FOLDERS = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")

# Folders that hold much besides a compiler, as the home folder does.
_SHARED_FOLDERS = ["/", "/tmp", "/opt", "/bin", "/usr/bin", "/usr/local/bin"]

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
        track_interpreter(repository_ctx, path, "parts/interpreter/%d" % hash(path), "parts/packages")

def _link_script_folder(repository_ctx, folder, place, script):
    """Links a folder that holds a script: whole if that is safe, and otherwise entry by entry.

    Returns:
      Whether it is linked whole.
    """
    build_files = [folder.get_child(name) for name in ["BUILD", "BUILD.bazel"]]
    for path in build_files:
        repository_ctx.watch(path)
    is_shared = str(folder) in _SHARED_FOLDERS + [repository_ctx.getenv("HOME", "")]
    bazel_folders = [repository_ctx.workspace_root, repository_ctx.path(".")]

    # A glob does not enter a package, and a link to a folder above Bazel's own would make a cycle.
    if not (is_shared or any([path.exists for path in build_files] + [holds(folder, path) for path in bazel_folders])):
        repository_ctx.symlink(folder, place)
        return True
    _, dot, extension = script.basename.rpartition(".")
    for entry in folder.readdir():
        is_related = not is_shared or (dot and entry.basename.endswith(dot + extension))
        if is_related and may_be_imported(entry.basename) and not any([holds(entry, path) for path in bazel_folders]):
            repository_ctx.symlink(entry, place + "/" + entry.basename)
    return False

def _track_parts(repository_ctx, tool):
    """Links the code that a compiler's own file only loads, for a rebuild may change nothing else.

    Returns:
      Whether the compiler is a script.
    """
    repository_ctx.watch(tool)
    is_script = False
    if tool.exists and not tool.is_dir:
        start = repository_ctx.read(tool)[:4096]
        is_script = start.startswith("#!") or "\0" not in start
        if start.startswith("#!"):
            _track_shebang(repository_ctx, start.partition("\n")[0])
        elif not is_script:
            _track_libraries(repository_ctx, tool)

    # Gradle, Maven and sbt write bin/NAME or NAME.jar, and lib/*.jar.
    folder = (tool.realpath if tool.exists else tool).dirname
    if folder.basename == "bin" and folder.dirname.basename not in ("", "usr"):
        repository_ctx.symlink(folder.dirname.get_child("lib"), "parts/lib")
    elif tool.basename.endswith(".jar"):
        repository_ctx.symlink(folder.get_child("lib"), "parts/lib")
    return is_script

def _sysy_local_tool_impl(repository_ctx):
    attr = repository_ctx.attr
    root, tool = outside_path(repository_ctx, attr.path), attr.tool.removeprefix("./")
    if not tool:
        root, tool = root.dirname, root.basename

    # Links, not copies: Bazel looks through them at every build, so it sees a rebuild by content.
    path, neighbors, is_whole = root.get_child(tool), None, False
    if _track_parts(repository_ctx, path):
        if path.realpath.dirname != path.dirname.realpath:
            neighbors = "parts/folder"
            _link_script_folder(repository_ctx, path.realpath.dirname, neighbors, path.realpath)
        else:
            # The link to the first part of a longer path brings the script's folder with it.
            neighbors = ("files/" + tool).rpartition("/")[0]
            is_whole = "/" not in tool and _link_script_folder(repository_ctx, root.realpath, neighbors, path)

    # Otherwise only the entries that are named get a link, for the folder may well hold this workspace.
    for entry in [] if is_whole else {entry: None for pattern in [tool] + attr.data for entry in _entries(root, pattern)}:
        if not repository_ctx.path("files/" + entry).exists:
            repository_ctx.symlink(root.get_child(entry), "files/" + entry)

    repository_ctx.file("BUILD.bazel", _BUILD.format(
        name = repr(apparent_name(repository_ctx)),
        tool = repr("files/" + tool),
        data = repr(["files/" + pattern for pattern in attr.data]),
        parts = repr(["parts/interpreter/*", "parts/lib/*.jar", "parts/shared/*"]),
        neighbors = "script_folder_files(%r)" % neighbors if neighbors else "[]",
        folder_listing = repr(str(Label(":folder_listing.bzl"))),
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
