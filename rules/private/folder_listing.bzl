"""A file that changes with the names in some folders, for the BUILD files of repository rules."""

# The repositories of host_software and sysy_local_tool load it.
visibility("public")

def _names_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(file, "\n".join(ctx.attr.names))
    return [DefaultInfo(files = depset([file]))]

_names = rule(_names_impl, attrs = {"names": attr.string_list()})

def folder_listing(name, links):
    """Declares the file.

    A glob does the listing. A repository rule that lists a folder fails every build after that folder is removed.

    Args:
      name: The file's name.
      links: The folder of the repository that holds links to the folders.
    """
    paths = native.glob([links + "/*/*"], exclude_directories = 0, allow_empty = True)
    _names(name = name, names = sorted([path.rpartition("/")[2] for path in paths if not path.endswith("/__pycache__")]))
