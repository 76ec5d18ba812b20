"""Finds the sources of a corpus, and the .in, .out and .err files that have their names."""

load(":file_kinds.bzl", "APPENDED_EXTENSIONS", "COMPANION_EXTENSIONS", "COMPRESSED_EXTENSION", "SOURCE_EXTENSIONS", "TEXT_EXTENSION")
load(":name_patterns.bzl", "glob_of")
load(":stated_layout.bzl", "file_globs")
load(":text.bzl", "join_path")

visibility("//...")

# What other judges call a case's files.
_SYNONYMS = {".ans": ".out", ".expected": ".out", ".input": ".in", ".stdin": ".in"}

# x.sysu.c is x.sy written as C, and has the same files.
_TWIN = ".sysu"

# Up to this many folders of cases, each gets glob patterns of its own. Beyond it,
# listing every folder of the same depth is faster.
_FEW_FOLDERS = 16

# How many of the files that could go with a source a message names.
_MOST_NAMED = 4

# Stands for any one part of a folder's path. No label can hold it.
_ANY = ":"

def split_path(path):
    """Returns the folder, the stem and the extension of a path."""
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    return (folder, stem, dot + extension) if dot else (folder, name, "")

def _meant_name(name):
    """Returns the name, in lower case, that a file may have been meant to have: x.in for X.in.txt or x.sy.in."""
    _, stem, extension = split_path(name.lower().strip())
    if extension in APPENDED_EXTENSIONS:
        _, stem, extension = split_path(stem)
    extension = _SYNONYMS.get(extension, extension)
    if extension not in COMPANION_EXTENSIONS:
        return None
    for doubled in SOURCE_EXTENSIONS + [extension, _TWIN]:
        stem = stem.removesuffix(doubled)
    return stem + extension

def index_files(paths, sources = {}):
    """Indexes files by name.

    Args:
      paths: The files.
      sources: A dict of those that are sources whatever their extension.

    Returns:
      A struct of dicts. `sources` has the folders of each stem's sources. `exact` has the paths in each folder for a name
      such as x.in, and `near` those of the files that may have been meant to have it, each with its own stem. `owned`
      has the sources, and the files that lie beside a source of their name. `strays` is filled on first use.
    """
    index = struct(exact = {}, near = {}, owned = {}, sources = {}, strays = {})
    others = []
    for path in paths:
        folder, stem, extension = split_path(path)
        extension = extension.lower()
        if extension in SOURCE_EXTENSIONS or path in sources:
            index.sources.setdefault(stem.removesuffix(_TWIN), {})[folder] = None
            index.owned[path] = None
            continue
        if extension == COMPRESSED_EXTENSION and stem.lower().endswith(".in"):
            stem, extension = stem[:-len(".in")], ".in"
        others.append((path, folder, stem.removesuffix(_TWIN), extension))
    meant_names = {}
    for path, folder, stem, extension in others:
        if extension in COMPANION_EXTENSIONS:
            index.exact.setdefault(stem + extension, {}).setdefault(folder, []).append(path)
            if stem in index.sources:
                if folder in index.sources[stem]:
                    index.owned[path] = None
                continue
        name = stem + extension
        if name not in meant_names:
            meant_names[name] = _meant_name(name)
        if meant_names[name]:
            index.near.setdefault(meant_names[name], []).append((path, folder, stem))
    return index

def nearby_folders(folder):
    """Says where the files of a folder's cases can be.

    Args:
      folder: A path within the package.

    Returns:
      Glob patterns for the folder, and for those whose path differs from it in one part.
    """
    parts = [part for part in glob_of(folder).split("/") if part]
    patterns = [parts, parts + ["*"]]
    for i in range(len(parts)):
        patterns += [parts[:i] + middle + parts[i + 1:] for middle in ([], ["*"], ["*", parts[i]])]
    return ["/".join(pattern) for pattern in patterns]

def _files_near(sources, layout):
    """Lists those of the current package's files that can go with some sources."""

    # No pattern has **, which would walk through a team's build folder and, in the root,
    # through Bazel's outputs, so that every build would make Bazel load the package again.
    folders = {source.rpartition("/")[0]: None for source in sources}
    if len(folders) > _FEW_FOLDERS:
        folders = {"*/" * source.count("/"): None for source in sources}
    patterns = [join_path(nearby, "*") for folder in folders for nearby in nearby_folders(folder)]
    patterns += file_globs(layout, [glob_of(folder) for folder in folders])
    links = [] if native.package_name() else ["bazel-*/**"]
    return [path.removeprefix(":") for path in native.glob(depset(patterns).to_list(), exclude = links, allow_empty = True)]

def _file_strays(candidates, claimed):
    """Files the paths of each folder that no source claims: under that folder, and under it with any one part left open."""
    strays = {}
    for folder, paths in candidates.items():
        if folder in claimed:
            continue
        strays[folder] = paths
        parts = folder.split("/") if folder else []
        for i in range(len(parts)):
            strays.setdefault("/".join(parts[:i] + [_ANY] + parts[i + 1:]), []).extend(paths)
    return strays

def _closest(strays, folder):
    """Returns those strays whose folder differs from a folder in one part, as late in the path as any does."""
    parts = folder.split("/") if folder else []
    for i in range(len(parts), -1, -1) if strays else []:
        before, found = parts[:i], []
        keys = [before + [_ANY] + parts[i:]]
        if i < len(parts):
            keys += [before + [_ANY] + parts[i + 1:], before + parts[i + 1:]]
        for key in keys:
            found += strays.get("/".join(key), [])[:_MOST_NAMED]
        if found:
            return found
    return []

def _find(index, key, candidates, folder, stem):
    """Returns those of the candidates, which are paths by folder, that lie where the files of a source in a folder can."""
    if folder in candidates:
        return candidates[folder]
    if key not in index.strays:
        index.strays[key] = _file_strays(candidates, index.sources.get(stem, {}))
    return _closest(index.strays[key], folder)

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
    folder, own_stem, _ = split_path(source)
    stem = own_stem.removesuffix(_TWIN)
    name = stem + extension
    paths = _find(index, name, index.exact[name], folder, stem) if name in index.exact else []
    if len(paths) > 1:
        for ending in [own_stem + extension, name]:
            preferred = [path for path in paths if path.endswith(ending)]
            if preferred:
                return preferred
    return paths

def _near_misses(index, source, extension):
    """Returns the files that may have been meant to go with a source, and go with no other."""
    folder, stem, _ = split_path(source)
    stem = stem.removesuffix(_TWIN)
    meant = stem.lower() + extension
    if meant not in index.near:
        return []
    key = (stem, extension)
    if key not in index.near:
        index.near[key] = {}
        for path, other_folder, other_stem in index.near[meant]:
            if other_stem == stem or other_stem not in index.sources:
                index.near[key].setdefault(other_folder, []).append(path)
    return _find(index, key, index.near[key], folder, stem)

def case_file(index, source, attribute, extension):
    """Finds one file of a case.

    Args:
      index: From index_files.
      source: The source's path.
      attribute: The attribute of sysy_test that names the file.
      extension: The file's extension.

    Returns:
      A dict of that attribute, if the file is there; or of a `problem`.
    """
    paths = find_companions(index, source, extension)
    if len(paths) > 1:
        return {"problem": "%s could go with %s, so its `%s` is not known" % (source, " or ".join(paths[:_MOST_NAMED]), attribute)}
    if paths:
        return {attribute: ":" + paths[0]}
    for path in _near_misses(index, source, extension):
        return {"problem": "there is no %s%s, but there is %s: rename it, or remove it" % (split_path(source)[1].removesuffix(_TWIN), extension, path)}
    return {}

def new_output_paths(index, sources, lacking):
    """Says where missing .out files belong.

    Args:
      index: From index_files.
      sources: The paths of all the cases.
      lacking: Those of them that have no .out file.

    Returns:
      For each of those, a path among its folder's other .out files; or beside it, if a source of the same name could own that path.
    """
    usual = {}
    for source in sources:
        folder = source.rpartition("/")[0]
        for found in [] if folder in usual else find_companions(index, source, ".out"):
            usual.setdefault(folder, found.rpartition("/")[0])
    paths, claims = {}, {}
    for source in lacking:
        folder, stem, _ = split_path(source)
        stem = stem.removesuffix(_TWIN)
        if stem not in claims:
            claims[stem] = {}
            for other in index.sources.get(stem, []):
                for claimed in [other] if usual.get(other, other) == other else [other, usual[other]]:
                    claims[stem][claimed] = claims[stem].get(claimed, 0) + 1
        place = usual.get(folder, folder)
        paths[source] = join_path(folder if claims[stem].get(place, 0) > 1 else place, stem + ".out")
    return paths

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
    others = {path: split_path(path) for path in paths if path not in is_source}
    whole = {split_path(source)[::2]: None for source in sources}
    spellings = {extension: None for _, extension in whole}
    left_out = {parts[::2]: None for parts in others.values()}
    if len({folder: None for folder, _ in whole}) > 1 and ".sy" in spellings and ".sy" not in [extension for _, extension in left_out]:
        whole |= {(folder, ".sy"): None for folder, _ in left_out}
    whole = {kind: None for kind in whole if kind not in left_out}
    other_case, misnamed = [], []
    for path, (folder, stem, extension) in others.items():
        # To a C compiler, .C is C++.
        if extension not in spellings and extension != ".C" and (folder, extension.lower()) in whole:
            other_case.append(path)
        elif extension.lower() == TEXT_EXTENSION and (folder, split_path(stem)[2].lower()) in whole and join_path(folder, stem) not in is_present:
            misnamed.append(path)
    return other_case, misnamed

def find_sources(srcs, layout):
    """Finds the sources of a macro, and the files around them.

    Args:
      srcs: The sources, as a macro is given them.
      layout: From parse_layout.

    Returns:
      A struct. `names` has each source's name by its path; a name keeps the extension only where that tells two
      apart. `paths` has the files, `index` is from index_files, and `misnamed` from overlooked_sources.
    """
    if not srcs:
        fail("srcs has no cases")
    for source in srcs:
        if source.startswith(("//", "@")):
            fail("cases must be files of this package, and %s is not: use sysy_test or sysy_corpus_repository" % source)
    sources = [source.removeprefix(":") for source in srcs]
    paths = _files_near(sources, layout)
    other_case, misnamed = overlooked_sources(sources, paths)
    stems, uses = {}, {}
    for path in sources + other_case:
        stem = path[:len(path) - len(split_path(path)[2])]
        stems[path] = stem
        uses[stem] = uses.get(stem, 0) + 1
    names = {path: stem if uses[stem] == 1 else path for path, stem in stems.items()}
    return struct(index = index_files(paths, names), misnamed = misnamed, names = names, paths = paths)
