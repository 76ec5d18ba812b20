"""The kinds of file that the rules tell apart. An extension matches in any case."""

visibility("//...")

SOURCE_EXTENSIONS = [".sy", ".sysy", ".c"]

# A program's source may have this too, as in testfile.txt. So may any other file, so no default takes it for a source.
TEXT_EXTENSION = ".txt"

# Code that is linked with SysY.
LINKED_EXTENSIONS = [".ll", ".s", ".o"]

# What srcs may hold that only the built-in compiler reads.
BUILTIN_ONLY_EXTENSIONS = [".h"] + LINKED_EXTENSIONS

# Those of the files that go with a case.
COMPANION_EXTENSIONS = [".in", ".out", ".err"]

# An input may have this after its name.
COMPRESSED_EXTENSION = ".gz"

# What editors and archivers append to a name.
APPENDED_EXTENSIONS = [TEXT_EXTENSION, COMPRESSED_EXTENSION, ".xz", ".zip"]

def has_extension(path, extensions):
    """Returns whether a path ends in one of the extensions."""
    return path.lower().endswith(tuple(extensions))

def in_any_case(extensions):
    """Spells out extensions for `allow_files`, which compares exactly.

    Args:
      extensions: In lower case.

    Returns:
      Every spelling of each.
    """
    found = []
    for extension in extensions:
        spellings = ["."]
        for letter in extension[1:].elems():
            spellings = [start + spelled for start in spellings for spelled in (letter, letter.upper())]
        found += spellings
    return found
