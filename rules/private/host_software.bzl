"""Turns what is installed on this machine into files, which actions that use it take as inputs."""

load(":compiler_files.bzl", "STRICT_PATH")
load(":repository.bzl", "list_folder")

visibility("//...")

# These are tracked by content. Of other programs only the names are.
_INTERPRETERS = ["bash", "dotnet", "java", "lua", "node", "perl", "pypy3", "python", "python3", "ruby", "sh"]

# One of these changes with every shared library and system package.
_PACKAGE_RECORDS = ["/etc/ld.so.cache", "/var/lib/dpkg/status", "/var/lib/rpm/rpmdb.sqlite", "/var/log/pacman.log"]

_PYTHON_FOLDERS = "import site, sys; print(*sys.path, site.getusersitepackages(), sep='\\n')"

_BUILD = """\
[filegroup(name = group, srcs = glob([group + "_files/*"]), visibility = ["//visibility:public"]) for group in ["system", "user"]]
"""

def _write_names(repository_ctx, file, folders):
    """Writes the names in some folders, which may be missing. Listing one that cannot be read would fail the build, so that is left out."""
    script = 'for f; do [ -r "$f" ] || [ ! -e "$f" ] && echo "$f"; done'
    readable = repository_ctx.execute(["/bin/sh", "-c", script, "sh"] + [folder for folder in folders if folder.startswith("/")]).stdout.splitlines()
    names = [entry.basename for folder in readable for entry in list_folder(repository_ctx, repository_ctx.path(folder))]
    repository_ctx.file(file, "\n".join(sorted([name for name in names if name != "__pycache__"])))

def track_interpreter(repository_ctx, path, link):
    """Links an interpreter, which may be missing, and for Python lists its packages beside the link.

    Args:
      repository_ctx: The repository rule's context.
      path: The interpreter's absolute path.
      link: Where in the repository to link it.
    """
    repository_ctx.symlink(path, link)
    if path.rpartition("/")[2].startswith(("python", "pypy")):
        repository_ctx.watch(path)
        if repository_ctx.path(path).exists:
            _write_names(repository_ctx, link + ".packages", repository_ctx.execute([path, "-c", _PYTHON_FOLDERS]).stdout.splitlines())

def _track_folders(repository_ctx, group, folders):
    _write_names(repository_ctx, group + "_files/programs", folders)
    for name in _INTERPRETERS:
        found = [folder + "/" + name for folder in folders if repository_ctx.path(folder).get_child(name).exists]
        if found:
            track_interpreter(repository_ctx, found[0], "%s_files/%s" % (group, name))

def user_folders(repository_ctx):
    """Returns the folders on the user's PATH that actions lack by default."""
    return [folder for folder in repository_ctx.getenv("PATH", "").split(":") if folder.startswith("/") and folder not in STRICT_PATH.split(":")]

def _host_software_impl(repository_ctx):
    _track_folders(repository_ctx, "system", STRICT_PATH.split(":"))
    _track_folders(repository_ctx, "user", user_folders(repository_ctx))
    for record in _PACKAGE_RECORDS:
        repository_ctx.symlink(record, "system_files/" + record.rpartition("/")[2])
    repository_ctx.file("BUILD.bazel", _BUILD)

host_software = repository_rule(_host_software_impl, local = True)
