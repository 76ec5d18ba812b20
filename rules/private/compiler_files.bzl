"""Gathers all that a sysy_compiler is made of, so that a change to any of it compiles the cases again."""

load(":foreign.bzl", "run_runner")
load(":script_folder.bzl", "script_folder_files")
load(":text.bzl", "workspace_path")

visibility("//...")

# What actions have under --incompatible_strict_action_env, which is the default from Bazel 9.
STRICT_PATH = "/bin:/usr/bin:/usr/local/bin"

HOST_SOFTWARE_ATTRS = {
    "_system_software": attr.label(default = "@sysy_host_software//:system"),
    "_user_software": attr.label(default = "@sysy_host_software//:user"),
}

def host_software(ctx):
    """Returns files that change when a program or library that actions can reach is installed, upgraded or removed."""
    is_strict = ctx.configuration.default_shell_env.get("PATH") == STRICT_PATH
    return ctx.files._system_software + ([] if is_strict else ctx.files._user_software)

def default_folder_files(name, tool):
    """Finds the files around a tool, where a glob can reach them.

    Args:
      name: The compiler's name.
      tool: Its `tool`.

    Returns:
      Their labels, if the tool is a file of the current package.
    """
    if type(tool) != "string":
        return []
    label, own = native.package_relative_label(tool), native.package_relative_label(":" + name)
    if (label.repo_name, label.package) != (own.repo_name, own.package) or not native.glob([label.name], allow_empty = True):
        return []
    return [file for file in script_folder_files(label.name.rpartition("/")[0]) if file != ":" + name]

def stage(ctx, tool, data):
    """Declares a copy of a tool of this workspace, among copies of the files that it may use.

    Args:
      ctx: The context of a sysy_compiler.
      tool: The tool's source file.
      data: Its other files.

    Returns:
      The folder, which holds each file at its path in the workspace.
    """
    folder = ctx.actions.declare_directory(ctx.label.name + ".files")
    data, neighbors = [[file for file in files if workspace_path(file)] for files in (data, ctx.files.folder_files)]
    spec = ctx.actions.declare_file(ctx.label.name + ".files.json")
    ctx.actions.write(spec, json.encode({
        "data": [file.path for file in data],
        "folder": folder.path,
        "neighbors": [file.path for file in neighbors],
        "tool": tool.path,
    }))
    run_runner(ctx, "SysyStage", "stage", spec, [spec, tool] + data + neighbors, [folder])
    return folder
