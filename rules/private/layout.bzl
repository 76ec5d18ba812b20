"""Finds the .in, .out and .err files of cases, however a corpus is laid out."""

load(":file_kinds.bzl", "COMPANION_EXTENSIONS", "SOURCE_EXTENSIONS")
load(":text.bzl", "join_path")

visibility("//...")

# What editors and archivers append to a name, and what other judges call a case's files.
_APPENDED = [".txt", ".gz", ".xz", ".zip"]
_SYNONYMS = {".ans": ".out", ".expected": ".out", ".input": ".in", ".stdin": ".in"}

# Up to this many folders of cases, each gets glob patterns of its own. Beyond it,
# listing every folder of the same depth is faster.
_FEW_FOLDERS = 16

# The files that go with a case that runs, by the attribute of sysy_test that names each.
RUN_FILES = {"expected": ".out", "stdin": ".in"}

def split_path(path):
    """Returns the folder, the stem and the extension of a path."""
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    return (folder, stem, dot + extension) if dot else (folder, name, "")

def _meant_name(name):
    """Returns the name, in lower case, that a file may have been meant to have: x.in for X.in.txt or x.sy.in."""
    _, stem, extension = split_path(name.lower().strip())
    if extension in _APPENDED:
        _, stem, extension = split_path(stem)
    for doubled in SOURCE_EXTENSIONS + [extension]:
        stem = stem.removesuffix(doubled)
    return stem + _SYNONYMS.get(extension, extension)

def index_files(paths):
    """Indexes files by name.

    Args:
      paths: The files.

    Returns:
      A struct of two dicts, each from a name to the paths in each folder. `exact` has names with
      the extension in lower case, and `near` the names that the files may have been meant to have.
    """
    index = struct(exact = {}, near = {})
    for path in paths:
        folder, stem, extension = split_path(path)
        if extension.lower() in SOURCE_EXTENSIONS + COMPANION_EXTENSIONS:
            index.exact.setdefault(stem + extension.lower(), {}).setdefault(folder, []).append(path)
        index.near.setdefault(_meant_name(stem + extension), {}).setdefault(folder, []).append(path)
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

def _files_near(sources):
    """Lists those of the current package's files that can go with some sources.

    Args:
      sources: The paths of the cases.

    Returns:
      Their paths.
    """

    # No pattern has **, which would walk through a team's build folder and, in the root,
    # through Bazel's outputs, so that every build would make Bazel load the package again.
    folders = {split_path(source)[0]: None for source in sources}
    if len(folders) > _FEW_FOLDERS:
        folders = {"*/" * len(folder.split("/")): None for folder in folders}
    patterns = {join_path(nearby, "*"): None for folder in folders for nearby in nearby_folders(folder)}
    links = [] if native.package_name() else ["bazel-*/**"]
    return [path.removeprefix(":") for path in native.glob(patterns.keys(), exclude = links, allow_empty = True)]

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

def _source_folders(index, stem):
    return {folder: None for kind in SOURCE_EXTENSIONS for folder in index.exact.get(stem + kind, {})}

def _closest(index, source, candidates):
    """Returns those of the candidates, which are paths by folder, that lie where a source's files can."""
    folder, stem, _ = split_path(source)
    if candidates.get(folder):
        return candidates[folder]
    claimed = _source_folders(index, stem)
    by_closeness = {}
    for other, paths in candidates.items():
        closeness = None if other in claimed or not paths else _closeness(folder, other)
        if closeness != None:
            by_closeness.setdefault(closeness, []).extend(paths)
    return by_closeness[max(by_closeness.keys())] if by_closeness else []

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
    paths = _closest(index, source, index.exact.get(split_path(source)[1] + extension, {}))
    return [path for path in paths if path.endswith(extension)] or paths

def _near_misses(index, source, extension):
    """Returns the files that may have been meant to go with a source, and go with no other."""
    candidates = index.near.get(split_path(source)[1].lower() + extension, {})
    own = split_path(source)[1]
    return _closest(index, source, {
        folder: [path for path in paths if split_path(path)[1] == own or not _source_folders(index, split_path(path)[1])]
        for folder, paths in candidates.items()
    })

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

def new_output_path(index, folders, source):
    """Says where a source's missing .out file belongs.

    Args:
      index: From index_files.
      folders: From output_folders.
      source: The source's path.

    Returns:
      A path among its folder's other .out files; or beside it, if a source of the same name could own that path.
    """
    folder, stem, _ = split_path(source)
    usual = folders.get(folder, folder)
    is_contested = any([usual in (other, folders.get(other)) for other in _source_folders(index, stem) if other != folder])
    return join_path(folder if is_contested else usual, stem + ".out")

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
            continue
        for path in _near_misses(index, source, extension):
            return {"problem": "there is no %s%s, but there is %s: rename it, or remove it" % (split_path(source)[1], extension, path)}
    return found

def overlooked_sources(sources, paths):
    """Finds what a glob such as `*.sy` misses, in the folders whose `.sy` files it has all.

    A folder with no `.sy` file counts if the sources span several folders, and leave out no `.sy` file near them.

    Args:
      sources: The paths of the cases.
      paths: The files near them.

    Returns:
      The paths such as `x.SY`, and those such as `x.sy.txt` that lie beside no `x.sy`.
    """
    is_source = {source: None for source in sources}
    is_present = {path: None for path in paths}
    spellings = {split_path(source)[2]: None for source in sources}
    whole = {split_path(source)[::2]: None for source in sources}
    left_out = {split_path(path)[::2]: None for path in paths if path not in is_source}
    if len({folder: None for folder, _ in whole}) > 1 and ".sy" in spellings and ".sy" not in [extension for _, extension in left_out]:
        whole |= {(folder, ".sy"): None for folder, _ in left_out}
    whole = {kind: None for kind in whole if kind not in left_out}
    other_case, misnamed = [], []
    for path in paths:
        folder, stem, extension = split_path(path)

        # To a C compiler, .C is C++.
        if extension not in spellings and extension != ".C" and (folder, extension.lower()) in whole:
            other_case.append(path)
        elif extension.lower() == ".txt" and (folder, split_path(stem)[2].lower()) in whole and join_path(folder, stem) not in is_present:
            misnamed.append(path)
    return other_case, misnamed

def find_cases(srcs):
    """Finds the cases of a macro, and the files around them.

    Args:
      srcs: The sources, as a macro is given them.

    Returns:
      A struct. `names` has each case's name by its source's path; a name keeps the extension only where
      that tells two apart. `index` is from index_files, and `misnamed` from overlooked_sources.
    """
    if not srcs:
        fail("srcs has no cases")
    for source in srcs:
        if source.startswith(("//", "@")):
            fail("cases must be files of this package, and %s is not: use sysy_test or sysy_corpus_repository" % source)
    sources = [source.removeprefix(":") for source in srcs]
    paths = _files_near(sources)
    other_case, misnamed = overlooked_sources(sources, paths)
    stems, uses = {}, {}
    for path in sources + other_case:
        stems[path] = join_path(*split_path(path)[:2])
        uses[stems[path]] = uses.get(stems[path], 0) + 1
    names = {path: stem if uses[stem] == 1 else path for path, stem in stems.items()}
    return struct(index = index_files(paths), misnamed = misnamed, names = names)
