"""The dialects of SysY, as the attribute `std` and the flag -std name them."""

visibility("//...")

# The one dialect that has a runtime of its own, and so matters to the link of any compiler's output.
BUAA = "buaa"

DIALECTS = ["", BUAA, "sysy2022", "sysy2026"]

_FLAG = "-std="

def dialect(std, copts):
    """Returns the dialect of a target with these attributes."""
    return ([std] + [flag.removeprefix(_FLAG) for flag in copts if flag.startswith(_FLAG)])[-1]

def dialect_flags(std):
    """Returns the flags that give the built-in compiler a dialect."""
    return [_FLAG + std] if std else []

def has_other_flags(copts):
    """Returns whether some flag does more than choose the dialect."""
    return any([not flag.startswith(_FLAG) for flag in copts])

def check_dialect(case, std):
    """Refuses what Bazel would, if this were the `std` of a target."""
    if std not in DIALECTS:
        fail("std of %s must be one of %s, not %r" % (case, ", ".join(DIALECTS[1:]), std))
