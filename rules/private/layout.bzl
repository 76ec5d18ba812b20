"""Finds the .in, .out and .err files of cases, however a corpus is laid out."""

load(":text.bzl", "join_path")
load(":unit.bzl", "SOURCE_EXTENSIONS")

visibility("//...")

_COMPANION_EXTENSIONS = [".in", ".out", ".err"]

# A pattern for one folder visits all its siblings. With more folders than this, as where each
# case has its own, one pattern for each depth is faster.
_FEW_FOLDERS = 16

# The files that go with a case that runs, by the attribute of sysy_test that names each.
RUN_FILES = {"expected": ".out", "stdin": ".in"}

def split_path(path):
    """Returns the folder, the stem and the extension of a path."""
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    return (folder, stem, dot + extension) if dot else (folder, name, "")

def index_files(paths):
    """Indexes files by name.

    Args:
      paths: The files.

    Returns:
      For each file name, the folders that have such a file.
    """
    index = {}
    for path in paths:
        folder, stem, extension = split_path(path)
        index.setdefault(stem + extension, []).append(folder)
    return index

def nearby_folders(folder):
    """Says where the files of a folder's cases can be.

    Args:
      folder: A path within the package.

    Returns:
      Glob patterns for the folder, and for those whose path differs from it in one part.
    """

    # A pattern cannot spell these characters.
    parts = ["*" if any([c in part for c in "*?()".elems()]) else part for part in folder.split("/") if part]
    patterns = [parts, parts + ["*"]]
    for i in range(len(parts)):
        patterns += [parts[:i] + middle + parts[i + 1:] for middle in ([], ["*"], ["*", parts[i]])]
    return ["/".join(pattern) for pattern in patterns]

def index_near(sources):
    """Indexes those of the current package's case files that can go with some sources.

    Args:
      sources: The paths of the cases.

    Returns:
      As index_files.
    """

    # No pattern has **, which would walk through a team's build folder and, in the root,
    # through Bazel's outputs, so that every build would make Bazel load the package again.
    folders = {split_path(source)[0]: None for source in sources}
    if len(folders) > _FEW_FOLDERS:
        folders = {"*/" * len(folder.split("/")): None for folder in folders}
    patterns = {
        join_path(nearby, "*" + extension): None
        for folder in folders
        for nearby in nearby_folders(folder)
        for extension in SOURCE_EXTENSIONS + _COMPANION_EXTENSIONS
    }
    links = [] if native.package_name() else ["bazel-*/**"]
    return index_files([path.removeprefix(":") for path in native.glob(patterns.keys(), exclude = links, allow_empty = True)])

def _shared_length(a, b):
    limit = min(len(a), len(b))
    for i in range(limit):
        if a[i] != b[i]:
            return i
    return limit

def _closeness(folder, other):
    """Returns how many leading parts two folders share, or None if more than one part differs."""
    a, b = [path.split("/") if path else [] for path in (folder, other)]
    leading = _shared_length(a, b)
    trailing = _shared_length(reversed(a[leading:]), reversed(b[leading:]))
    return leading if max(len(a), len(b)) - leading - trailing <= 1 else None

def find_companions(index, source, extension):
    """Looks for the file that goes with a source.

    It lies beside the source; or else in the closest folder whose path differs in one
    part (`src/a/x.sy`, `output/a/x.out`), unless a source there claims it.

    Args:
      index: From index_files.
      source: The source's path.
      extension: The companion's extension.

    Returns:
      The best paths. More than one means that the layout is ambiguous.
    """
    folder, stem, _ = split_path(source)
    folders = index.get(stem + extension, [])
    if folder in folders:
        return [join_path(folder, stem + extension)]
    claimed = {other: None for kind in SOURCE_EXTENSIONS for other in index.get(stem + kind, [])}
    by_closeness = {}
    for other in folders:
        closeness = None if other in claimed else _closeness(folder, other)
        if closeness != None:
            by_closeness.setdefault(closeness, []).append(join_path(other, stem + extension))
    return by_closeness[max(by_closeness.keys())] if by_closeness else []

def output_folders(index, sources):
    """Finds where a new .out file would go.

    Args:
      index: From index_files.
      sources: The paths of the cases.

    Returns:
      For each folder of sources, a folder that holds some of their .out files.
    """
    folders = {}
    for source in sources:
        for found in find_companions(index, source, ".out"):
            folders.setdefault(split_path(source)[0], split_path(found)[0])
    return folders

def case_files(index, source, wanted):
    """Finds the files of a case.

    Args:
      index: From index_files.
      source: The source's path.
      wanted: Extensions, by attribute.

    Returns:
      The label of each file that is there, by attribute; or just a `problem`.
    """
    found = {}
    for attribute, extension in wanted.items():
        paths = find_companions(index, source, extension)
        if len(paths) > 1:
            return {"problem": "%s could go with %s, so its `%s` is not known" % (source, " or ".join(paths), attribute)}
        if paths:
            found[attribute] = ":" + paths[0]
    return found

def name_cases(srcs):
    """Names each case by its path, which keeps its extension only where that tells two apart.

    Args:
      srcs: The sources, as a macro is given them.

    Returns:
      The names, by the sources' paths within the package.
    """
    if not srcs:
        fail("srcs has no cases")
    stems, uses = {}, {}
    for source in srcs:
        if source.startswith(("//", "@")):
            fail("cases must be files of this package, and %s is not: use sysy_test or sysy_corpus_repository" % source)
        path = source.removeprefix(":")
        stems[path] = join_path(*split_path(path)[:2])
        uses[stems[path]] = uses.get(stems[path], 0) + 1
    return {path: stem if uses[stem] == 1 else path for path, stem in stems.items()}
