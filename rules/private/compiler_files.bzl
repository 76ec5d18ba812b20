"""Gathers all that a sysy_compiler is made of, so that a change to any of it compiles the cases again."""

load(":foreign.bzl", "run_runner")
load(":script_folder.bzl", "SCRIPT_SUBFOLDERS", "script_folder_files")
load(":text.bzl", "workspace_path")

visibility("//...")

# What actions have under --incompatible_strict_action_env, which is the default from Bazel 9.
STRICT_PATH = "/bin:/usr/bin:/usr/local/bin"

# The runfiles of a sysy_local_tool have this file if the tool is a script.
SCRIPT_MARK = "parts/is_script"

HOST_SOFTWARE_ATTRS = {
    "_system_software": attr.label(default = "@sysy_host_software//:system"),
    "_user_software": attr.label(default = "@sysy_host_software//:user"),
}

def host_software(ctx):
    """Returns files that change when a program or library that actions can reach is installed, upgraded or removed."""
    is_strict = ctx.configuration.default_shell_env.get("PATH") == STRICT_PATH
    return ctx.files._system_software + ([] if is_strict else ctx.files._user_software)

def expand_locations(ctx, text, targets):
    """Expands $(location), to a path that holds in a tool's private folder."""
    for function in ["$(location ", "$(execpath "]:
        text = text.replace(function, "{root}/" + function)
    return ctx.expand_location(text, targets) if "{root}/$(" in text else text

def is_host_command(words):
    """Returns whether words from expand_locations start a program of this machine."""
    return words != [] and not words[0].startswith("{root}/")

def default_folder_files(name, tool):
    """Finds the files around a tool, where a glob can reach them.

    Args:
      name: The compiler's name.
      tool: Its `tool`.

    Returns:
      Their labels, if the tool is a file of the current package.
    """
    if type(tool) not in ("string", "Label"):
        return []
    label, own = native.package_relative_label(tool), native.package_relative_label(":" + name)
    if (label.repo_name, label.package) != (own.repo_name, own.package) or not native.glob([label.name], allow_empty = True):
        return []
    folder = label.name.rpartition("/")[0]
    above, _, last = folder.rpartition("/")
    return [file for file in script_folder_files(above if last in SCRIPT_SUBFOLDERS else folder) if file != ":" + name]

def needs_copy(tool, files):
    """Returns whether a tool is a file of this workspace, or the script of a sysy_local_tool. `files` has its runfiles."""
    return bool(workspace_path(tool)) or any([file.owner == tool.owner.same_package_label(SCRIPT_MARK) for file in files])

def _lies_with(tool, file):
    """Returns whether a tool can reach a file by a relative path. The parts of a sysy_local_tool are only watched."""
    repository = file.owner.repo_name
    return file.is_source and repository == tool.owner.repo_name and not (repository and file.owner.name.startswith("parts/"))

def stage(ctx, tool, data):
    """Declares a copy of a tool, among copies of the files that it may use.

    Args:
      ctx: The context of a sysy_compiler.
      tool: The tool's source file.
      data: Its other files.

    Returns:
      The folder, which holds each file at its own `path`.
    """
    folder = ctx.actions.declare_directory(ctx.label.name + ".files")
    data, neighbors = [[file for file in files if _lies_with(tool, file)] for files in (data, ctx.files.folder_files)]
    spec = ctx.actions.declare_file(ctx.label.name + ".files.json")
    ctx.actions.write(spec, json.encode({
        "data": [file.path for file in data],
        "folder": folder.path,
        "neighbors": [file.path for file in neighbors],
        "tool": tool.path,
    }))
    run_runner(ctx, "SysyStage", "stage", spec, [spec, tool] + data + neighbors, [folder])
    return folder
