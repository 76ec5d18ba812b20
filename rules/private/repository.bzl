"""What the repository rules have in common."""

visibility("//...")

def outside_path(repository_ctx, path):
    """Returns a path that is absolute, or relative to the main workspace."""
    return repository_ctx.path(path if path.startswith("/") else "%s/%s" % (repository_ctx.workspace_root, path))

def holds(folder, path):
    """Returns whether a path is a folder, or lies beneath it."""
    return (str(path) + "/").startswith(str(folder).rstrip("/") + "/")

def list_folder(repository_ctx, folder):
    """Returns a folder's entries. Its removal fails no build, provided that the repository rule is `local`."""
    repository_ctx.watch(folder)
    return folder.readdir() if folder.is_dir else []

def apparent_name(repository_ctx):
    """Returns the name that a repository was given in MODULE.bazel."""
    return repository_ctx.name.replace("~", "+").split("+")[-1]

def keyword_arguments(values):
    """Returns the entries of a dict as the arguments of a call in a BUILD file."""
    return ", ".join(["%s = %r" % entry for entry in values.items()])
