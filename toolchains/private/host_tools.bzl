"""Finds this machine's programs, and offers its cross compilers as scripts."""

load("//rules/private:text.bzl", "shell_quote")
load(":commands.bzl", "HOST_TOOLS")

visibility("//toolchains/...")

def find_programs(repository_ctx, names):
    """Searches PATH. Installing, replacing or removing a program fetches the repository again.

    Args:
      repository_ctx: The repository rule's context.
      names: The names to look for, best first.

    Returns:
      The paths found, best first.
    """
    folders = [folder for folder in repository_ctx.getenv("PATH", "").split(":") if folder.startswith("/")]
    candidates = [repository_ctx.path(folder).get_child(name) for name in names for folder in folders]
    for candidate in candidates:
        repository_ctx.watch(candidate)
    return [candidate for candidate in candidates if candidate.exists]

def _host_tools_impl(repository_ctx):
    for script, tool in HOST_TOOLS.items():
        found = find_programs(repository_ctx, tool["names"])
        if found:
            # The version is part of the script, so that an upgrade reruns its actions.
            version = repository_ctx.execute([found[0], "--version"]).stdout.partition("\n")[0]
            body = '# %s\nexec %s "$@"' % (version, shell_quote(str(found[0])))
        else:
            body = "echo '%s is not on PATH: on Debian or Ubuntu, install %s' >&2\nexit 127" % (script, tool["package"])
        repository_ctx.file(script, "#!/bin/sh\n%s\n" % body, executable = True)
    repository_ctx.file("BUILD.bazel", "exports_files(%r)\n" % HOST_TOOLS.keys())

host_tools = repository_rule(_host_tools_impl, configure = True)
