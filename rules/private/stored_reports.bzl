"""The stored JSON reports that a benchmark is compared with."""

visibility("//...")

STORED_ATTRS = {
    "has_history": attr.bool(doc = "Whether `history` was given, for it may be empty."),
    "history": attr.label_list(allow_files = True),
    "previous": attr.label(allow_files = True),
}

def _by_value(file):
    """Returns a key under which 9.json comes before 10.json."""
    key, digits = "", ""
    for character in (file.short_path + "/").elems():
        if character.isdigit():
            digits += character
        else:
            key += ("0" * (20 - len(digits)) + digits if digits else "") + character
            digits = ""
    return key

def stored_reports(ctx):
    """Gathers the stored reports of a rule with STORED_ATTRS.

    Args:
      ctx: The rule's context.

    Returns:
      A struct of `files`, `previous` (a file, or None), `is_named` (whether the target asks for any) and
      `spec`, which takes `exec_path` or `runfiles_path` and returns their part of the runner's job.
    """
    history = sorted(ctx.files.history, key = _by_value)

    # Another benchmark may stand for its JSON report.
    named = [file for file in ctx.files.previous if len(ctx.files.previous) == 1 or file.extension == "json"]
    if ctx.files.previous and len(named) != 1:
        fail("previous must be one JSON report, and has %d" % len(named))
    previous = (named or history[-1:] or [None])[0]
    return struct(
        files = history + named,
        is_named = ctx.attr.has_history or ctx.attr.previous != None,
        previous = previous,
        spec = lambda path: {"history": [path(file) for file in history], "previous": path(previous)},
    )
