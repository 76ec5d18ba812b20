"""Turns labels and paths into text for people, shells and command lines."""

visibility("//...")

def display_label(label):
    """Returns a label as a user of the main repository would type it."""
    text = str(label)
    return text.lstrip("@") if not label.repo_name else text

def shell_quote(text):
    """Returns text as one shell word, whatever it holds."""
    return "'" + text.replace("'", "'\\''") + "'"

def join_path(*parts):
    """Joins the parts of a path, leaving out the empty ones."""
    return "/".join([part for part in parts if part not in ("", ".")]) or "."

def exec_path(file):
    """Returns where an action finds a file, or "" for None."""
    return file.path if file else ""

def runfiles_path(file):
    """Returns where a launcher finds a file, or "" for None."""
    return file.short_path if file else ""

def workspace_path(file):
    """Returns the path of a source file of the main repository, or "" for any other file."""
    return file.path if file.is_source and not file.owner.repo_name else ""
