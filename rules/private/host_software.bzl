"""Turns what is installed on this machine into files, which actions that use it take as inputs."""

load(":compiler_files.bzl", "STRICT_PATH")
load(":repository.bzl", "holds")

visibility("//...")

# These are tracked by content. Of other programs only the names are.
_INTERPRETERS = ["bash", "dotnet", "java", "lua", "node", "perl", "pypy3", "python", "python3", "ruby", "sh"]

# One of these changes with every shared library and system package.
_PACKAGE_RECORDS = ["/etc/ld.so.cache", "/var/lib/dpkg/status", "/var/lib/rpm/rpmdb.sqlite", "/var/log/pacman.log"]

_PYTHON_FOLDERS = "import site, sys; print(*sys.path, site.getusersitepackages(), sep='\\n')"

_BUILD = """\
load({folder_listing}, "folder_listing")

package(default_visibility = ["//visibility:public"])

[folder_listing(name = group + ".names", links = group + "_folders") for group in ["system", "user"]]

[filegroup(name = group, srcs = [group + ".names"] + glob([group + "_files/*"], allow_empty = True)) for group in ["system", "user"]]
"""

def _link_folders(repository_ctx, folders, place):
    """Links folders, which may be missing. Listing one that cannot be read would fail the build, so that is left out."""
    folders = {folder: None for folder in folders if folder.startswith("/")}.keys()
    script = 'for f; do [ -r "$f" ] || [ ! -e "$f" ] && echo "$f"; done'
    for folder in repository_ctx.execute(["/bin/sh", "-c", script, "sh"] + folders).stdout.splitlines():
        path, link = repository_ctx.path(folder), "%s/%d" % (place, hash(folder))
        repository_ctx.delete(link)  # Two interpreters may share a folder.
        if path.is_dir and any([entry.is_dir and holds(entry.realpath, path.realpath) for entry in path.readdir(watch = "no")]):
            # A glob fails on a link back up, such as /usr/bin/X11, so one file's name stands for all the names.
            repository_ctx.file("%s/%d" % (link, hash(str(sorted([entry.basename for entry in path.readdir()])))))
        else:
            repository_ctx.symlink(folder, link)

def track_interpreter(repository_ctx, path, link, folders_place):
    """Links an interpreter, which may be missing, and for Python the folders of its packages.

    Args:
      repository_ctx: The repository rule's context.
      path: The interpreter's absolute path.
      link: Where in the repository to link it.
      folders_place: The `links` of a folder_listing.
    """
    repository_ctx.symlink(path, link)
    if path.rpartition("/")[2].startswith(("python", "pypy")):
        repository_ctx.watch(path)
        _link_folders(repository_ctx, repository_ctx.execute([path, "-c", _PYTHON_FOLDERS]).stdout.splitlines(), folders_place)

def _track_folders(repository_ctx, group, folders):
    _link_folders(repository_ctx, folders, group + "_folders")
    for name in _INTERPRETERS:
        for path in [folder + "/" + name for folder in folders]:
            repository_ctx.watch(path)
            if repository_ctx.path(path).exists:
                track_interpreter(repository_ctx, path, "%s_files/%s" % (group, name), group + "_folders")
                break

def user_folders(repository_ctx):
    """Returns the folders on the user's PATH that actions lack by default."""
    return [folder for folder in repository_ctx.getenv("PATH", "").split(":") if folder.startswith("/") and folder not in STRICT_PATH.split(":")]

def _host_software_impl(repository_ctx):
    _track_folders(repository_ctx, "system", STRICT_PATH.split(":"))
    _track_folders(repository_ctx, "user", user_folders(repository_ctx))
    for record in _PACKAGE_RECORDS:
        repository_ctx.symlink(record, "system_files/" + record.rpartition("/")[2])
    repository_ctx.file("BUILD.bazel", _BUILD.format(folder_listing = repr(str(Label(":folder_listing.bzl")))))

host_software = repository_rule(_host_software_impl, configure = True)
