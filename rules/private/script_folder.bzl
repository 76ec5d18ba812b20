"""Lists the files around a script compiler, any of which it may import."""

load(":file_kinds.bzl", "COMPANION_EXTENSIONS", "has_extension")
load(":text.bzl", "join_path")

# The repositories of sysy_local_tool load it.
visibility("public")

_MOST_FILES = 5000
MOST_LEVELS = 12

# A script in one of these starts code from the folder above, so that counts as its folder.
SCRIPT_SUBFOLDERS = ["bin", "scripts"]

# A compiler must never see the cases' answers, and the rest changes without changing the compiler.
_IGNORED_EXTENSIONS = [".sy", ".sysy", ".in", ".in.gz", ".out", ".err", ".md", ".log", ".o", ".d", ".rlib", ".rmeta", ".bazel", ".bazel.lock"]
_IGNORED_NAMES = ["BUILD", "WORKSPACE", "__pycache__", "CMakeFiles", "incremental"]

# What courses call the .txt files of a case, less any number.
_TEXT_CASE_STEMS = ["testfile", "input", "output", "in", "ans"]

def _may_be_imported(name):
    """Returns whether a script may need the file or folder of this name. No label can hold a colon or a backslash."""
    is_ignored = name in _IGNORED_NAMES or name.startswith((".", "bazel-")) or has_extension(name, _IGNORED_EXTENSIONS)
    is_ignored = is_ignored or (has_extension(name, [".txt"]) and _stem(name).rstrip("0123456789") in _TEXT_CASE_STEMS)
    return not is_ignored and ":" not in name and "\\" not in name

def _list(folders, exclude_directories):
    patterns = [join_path(folder, "*") for folder in folders]
    return [path.removeprefix(":") for path in native.glob(patterns, exclude_directories = exclude_directories, allow_empty = True)]

def _stem(path):
    return path.rpartition("/")[2].rpartition(".")[0]

def script_folder_files(folder):
    """Lists a folder of the current package and those beneath it, without other workspaces.

    It goes level by level, for a `**` would walk through Bazel's outputs.

    Args:
      folder: The script's folder.

    Returns:
      The labels of the files.
    """
    found, folders, cases = [], [folder], {}
    for _ in range(MOST_LEVELS):
        files = {path: None for path in _list(folders, exclude_directories = 1)}
        workspaces = {path.rpartition("/")[0]: None for path in files if path.endswith("/MODULE.bazel")}
        workspaces.pop(folder, None)
        entries = [
            path
            for path in _list(folders, exclude_directories = 0)
            if _may_be_imported(path.rpartition("/")[2]) and path.rpartition("/")[0] not in workspaces
        ]
        found += [":" + path for path in entries if path in files]

        # A .c file is a case if a .in, .out or .err file has its name.
        cases.update({_stem(path): None for path in files if has_extension(path, COMPANION_EXTENSIONS)})
        found = [label for label in found if not (label.endswith(".c") and _stem(label[1:]) in cases)]

        # A pattern cannot spell these characters.
        folders = [path for path in entries if path not in files and not any([c in path for c in "*?()".elems()])]
        if not folders or len(found) > _MOST_FILES:
            break
    if folders:
        # buildifier: disable=print
        print("%s holds too many files to track them all. If the compiler uses one under %s, list it in data." % (folder or ".", folders[0]))
    return found
