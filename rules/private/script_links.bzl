"""Links a script outside the workspace, and the folders around it, into the repository of a sysy_local_tool."""

load(":repository.bzl", "holds", "list_folder")
load(":script_folder.bzl", "MOST_LEVELS", "SCRIPT_SUBFOLDERS")

visibility("//...")

_BUILD_FILES = ["BUILD", "BUILD.bazel"]

def _is_shared(repository_ctx, folder):
    """Returns whether a folder holds much besides a compiler."""
    home = repository_ctx.getenv("HOME", "")
    prefixes = ["", "/opt", "/tmp", "/usr", "/usr/local", home, home + "/.local"]
    return str(folder).rstrip("/").removesuffix("/bin") in prefixes

def _plain(text):
    """Replaces the characters that a glob pattern or a label cannot hold, and those that Bazel 7 miswrites in a BUILD file."""
    return "".join(["_" if c in "*?():\\" or c > "~" else c for c in text.elems()])

def _obstacles(repository_ctx, folder, script):
    """Returns what a glob must not meet under a folder: packages' BUILD files, other workspaces, Bazel's outputs, and links back up."""
    for name in _BUILD_FILES:
        repository_ctx.watch(folder.get_child(name))
    names = [word for name in _BUILD_FILES + ["MODULE.bazel"] for word in ["-o", "-type", "f", "-name", name]]
    search = ["/usr/bin/env", "find", str(folder) + "/", "-mindepth", "1", "-maxdepth", str(MOST_LEVELS), "-name", ".*", "-prune", "-o", "(", "-type", "l"] + names + [")", "-print0"]
    own = [repository_ctx.workspace_root.realpath, repository_ctx.path(".").dirname.dirname.realpath]
    found = list(own)
    for path in [repository_ctx.path(text) for text in repository_ctx.execute(search).stdout.split("\0") if text]:
        if path.basename == "MODULE.bazel":
            found.append(path.dirname)
        elif path.basename in _BUILD_FILES or path.basename.startswith("bazel-"):
            found.append(path)
        elif path.is_dir and any([holds(path.realpath, other) for other in own + [path.dirname.realpath]]):
            found.append(path)
    return [str(path) for path in found if holds(folder, path) and not holds(path, script)]

def _link_around(repository_ctx, path, place, obstacles):
    """Links a file or folder whole, or entry by entry where an obstacle lies beneath."""
    is_obstacle = {obstacle: None for obstacle in obstacles}
    is_above = {obstacle.rsplit("/", up)[0]: None for obstacle in obstacles for up in range(1, obstacle.count("/"))}
    pending = [path]
    for _ in range(MOST_LEVELS + 1):
        entries, pending = pending, []
        for entry in entries:
            if str(entry) in is_obstacle:
                continue
            if str(entry) in is_above:
                pending += list_folder(repository_ctx, entry)
            else:
                repository_ctx.symlink(entry, place(entry))

def link_script(repository_ctx, tool, root, entries):
    """Links a script's folder and other files, each where it lies relative to the script.

    Args:
      repository_ctx: The repository rule's context.
      tool: The script, or a link to it.
      root: The real path of the folder that `data` is relative to.
      entries: The names in it that `data` needs.

    Returns:
      A struct of the places in the repository of `tool`, of `root`, of the script's `folder`, and of the `lib` beside a `bin` folder.
    """

    # A link within the folder keeps its name, which the script may read.
    script = tool.realpath
    if script.dirname == tool.dirname.realpath:
        script = script.dirname.get_child(tool.basename)
    folder, lib = script.dirname, (script.dirname.dirname or script.dirname).get_child("lib")
    has_lib = folder.basename == "bin" and folder.dirname.basename not in ("", "usr")
    if folder.basename in SCRIPT_SUBFOLDERS and not _is_shared(repository_ctx, folder.dirname):
        folder = folder.dirname
    paths = [root.get_child(entry) for entry in entries] + ([lib] if has_lib else [])
    if _is_shared(repository_ctx, folder):
        _, dot, extension = script.basename.rpartition(".")
        paths += [script] + [entry for entry in (list_folder(repository_ctx, folder) if dot else []) if entry.basename.endswith(dot + extension)]
    else:
        paths.append(folder)

    # The folder keeps its name, by which Python may import it.
    top = folder.dirname or folder
    for _ in str(top).split("/"):
        top = top if holds(top, root) else top.dirname

    def place(path):
        outermost = min([str(base) for base in [folder, root, path] if holds(base, path)], key = len).rstrip("/")
        return "files" + _plain(outermost.removeprefix(str(top).rstrip("/"))) + str(path).removeprefix(outermost)

    for path in {str(path): path for path in paths}.values():
        if not any([other != path and holds(other, path) for other in paths]):
            _link_around(repository_ctx, path, place, _obstacles(repository_ctx, path, script) if path.is_dir and path != lib else [])
    return struct(folder = place(folder), lib = place(lib) if has_lib else None, root = place(root), tool = place(script))
