"""Finds the inputs and outputs of cases where a corpus's `inputs` and `outputs` say that they are."""

load(":file_kinds.bzl", "APPENDED_EXTENSIONS", "COMPRESSED_EXTENSION")
load(":name_patterns.bzl", "fill_pattern", "match_pattern", "parse_pattern", "pattern_glob")

visibility("//...")

def _plain_name(path):
    """Returns a path as it is compared: its extension in lower case, and without .gz."""
    stem, dot, extension = path.rpartition(".")
    extension = extension.lower()
    if dot + extension == COMPRESSED_EXTENSION:
        stem, dot, extension = stem.rpartition(".")
        extension = extension.lower()
    return stem + dot + extension if dot and "/" not in extension and "}" not in extension else path.removesuffix(COMPRESSED_EXTENSION)

def _parse(argument, text, path):
    pattern = parse_pattern(_plain_name(path))
    if not pattern or "*" in path or any([part in ("", ".", "..") for part in path.split("/")]):
        fail("%s: %r is no pattern: write a relative path with placeholders, such as \"input{n}.txt\" or \"../in/{name}.txt\"" % (argument, text))
    return pattern

def _entry(argument, position, key, value):
    """Parses one entry of `inputs` or `outputs`."""
    if type(key) != "string" or type(value) != "string":
        fail("%s takes a pattern of sources and one of their files, not %r: %r" % (argument, key, value))
    if argument == "outputs" and value.lower().endswith(COMPRESSED_EXTENSION):
        fail("outputs: only inputs may be compressed, so unpack %r" % value)
    below = value.removeprefix("./")
    ups = 0
    for _ in range(below.count("../")):
        if below.startswith("../"):
            below, ups = below[len("../"):], ups + 1
    source, file = _parse(argument, key, key), _parse(argument, value, below)
    if source == file and not ups:
        fail("%s: %r names the source itself" % (argument, value))
    return struct(
        bound = sorted({name: None for name in file.names if name in source.names}),
        depth = below.count("/") + 1,
        file = file,
        free = {name: None for name in file.names if name not in source.names}.keys(),
        key = key,
        position = position,
        source = source,
        ups = ups,
        value = value,
    )

def _table(argument, patterns):
    """Parses `inputs` or `outputs`. Entries are filed by the literal parts of their keys, so that a source tries few of them."""
    if type(patterns) != "dict":
        fail("%s must be a dict, such as {\"testfile{n}.txt\": \"%s{n}.txt\"}" % (argument, argument[:-1]))
    entries = [_entry(argument, position, *item) for position, item in enumerate(patterns.items())]
    by_shape = {}
    for entry in reversed(entries):
        parts = _plain_name(entry.key).split("/")
        shape = (len(parts), tuple([i - len(parts) for i, part in enumerate(parts) if "{" not in part]))
        by_shape.setdefault(shape, {}).setdefault("/".join([parts[i] for i in shape[1]]), []).append(entry)
    return struct(argument = argument, by_shape = by_shape.items(), entries = entries)

def parse_layout(inputs, outputs):
    """Returns the parsed form of a corpus's `inputs` and `outputs`, and fails if it has none."""
    return struct(inputs = _table("inputs", inputs), outputs = _table("outputs", outputs))

def source_globs(layout):
    """Returns `glob` patterns for the sources that a layout names."""
    return {"**/" + pattern_glob(entry.source): None for entry in layout.inputs.entries + layout.outputs.entries}.keys()

def file_globs(layout, folders):
    """Says where a layout's files can be, if that is not beside their sources.

    Args:
      layout: From parse_layout.
      folders: `glob` patterns for the folders of the sources.

    Returns:
      `glob` patterns.
    """
    places = {
        (entry.ups, tuple(pattern_glob(entry.file).split("/")[:-1])): None
        for entry in layout.inputs.entries + layout.outputs.entries
        if entry.ups or entry.depth > 1
    }
    patterns = []
    for folder in folders:
        parts = [part for part in folder.split("/") if part]
        patterns += ["/".join(parts[:len(parts) - ups] + list(below) + ["*"]) for ups, below in places if ups <= len(parts)]
    return patterns

def _select(table, source, parts):
    """Returns the last entry whose key matches a source, with the folder that its file is relative to and the placeholders' values."""
    best, values = None, None
    for (depth, literal_parts), filed in table.by_shape:
        if depth > len(parts):
            continue
        for entry in filed.get("/".join([parts[i] for i in literal_parts]), []):
            if best and entry.position < best.position:
                break
            ways = match_pattern(entry.source, "/".join(parts[-depth:]))
            if ways:
                best, values = entry, ways[0]
                break
    if not best:
        return None
    if best.ups >= len(parts):
        fail("%s: for %s, %r leads out of the package" % (table.argument, source, best.value))
    return struct(base = "".join([part + "/" for part in parts[:-1 - best.ups]]), entry = best, values = values)

def _index(paths, reserved):
    """Indexes files by their plain names. The empty dicts are filled on first use."""
    files = struct(by_base = {}, inputs = {}, matches = {}, near = {}, outputs = {}, paths = paths, reserved = reserved)
    for path in paths:
        name = _plain_name(path)
        if len(name) != len(path):
            files.inputs.setdefault(name, path)
        elif name == path or name not in files.outputs:
            files.inputs[name] = path
            files.outputs[name] = path
    return files

def _free_values(files, present, place):
    """Returns the values of the free placeholders in the files that match for one source, each with the file."""
    entry = place.entry
    if entry.depth not in files.by_base:
        files.by_base[entry.depth] = {}
        for name, path in files.inputs.items():
            parts = name.rsplit("/", entry.depth)
            if len(parts) >= entry.depth and path not in files.reserved:
                tail = "/".join(parts[-entry.depth:])
                files.by_base[entry.depth].setdefault(name[:-len(tail)], []).append(tail)

    # A folder's files are matched once, and not once for each source.
    key = (entry.value, tuple(entry.bound), place.base)
    if key not in files.matches:
        files.matches[key] = {}
        for tail in files.by_base[entry.depth].get(place.base, []):
            for values in match_pattern(entry.file, tail):
                files.matches[key].setdefault("/".join([values[name] for name in entry.bound]), []).append((values, place.base + tail))
    matches = files.matches[key].get("/".join([place.values[name] for name in entry.bound]), [])
    return [({name: values[name] for name in entry.free}, path) for values, path in matches if path in present]

def _variants(files, source, stdin, expected):
    """Returns the values of the free placeholders for each case of a source, by the end of the case's name."""
    names = stdin.entry.free if stdin else []
    if sorted(names) != sorted(expected.entry.free if expected else []):
        fail("%s needs one output for each input, so its patterns need the same placeholders; but `inputs` has %s and `outputs` has %s" %
             (source, repr(stdin.entry.value) if stdin else "none", repr(expected.entry.value) if expected else "none"))

    # A file that fits both patterns, as 1.ans fits {n} and {n}.ans, goes to the one that says more.
    roles = [(files.inputs, stdin), (files.outputs, expected)]
    if len("".join(stdin.entry.file.literals)) > len("".join(expected.entry.file.literals)):
        roles = reversed(roles)
    by_file = {path: values for present, place in roles for values, path in _free_values(files, present, place)}
    return {"".join(["/" + values[name] for name in names]): values for values in by_file.values()}

def _near_miss(files, name):
    """Returns a file that may have been meant to have a name, or None."""
    if not files.near:
        for path in files.paths:
            meant = path.lower().strip()
            stem, dot, extension = meant.rpartition(".")
            files.near[meant] = path
            if dot + extension in APPENDED_EXTENSIONS:
                files.near.setdefault(stem, path)
    return files.near.get(name.lower())

def _file(files, present, place, values):
    if not place:
        return None
    name = place.base + fill_pattern(place.entry.file, place.values | values)
    path = present.get(name)
    return struct(name = name, near_miss = None if path else _near_miss(files, name), path = path)

def stated_cases(layout, sources, paths, reserved):
    """Applies a layout to the sources that it names.

    Args:
      layout: From parse_layout.
      sources: The paths of the sources.
      paths: The files around them.
      reserved: A dict of the paths that no free placeholder takes, since they are sources or have a source's name.

    Returns:
      For each source that a key matches, a list of structs, one for each case. `suffix` ends the case's name. `stdin` and
      `expected` are None without a pattern, or else structs of the file's `name`, its `path` if it exists, and a `near_miss`.
      Where free placeholders match no file, the one case has neither, and `unmatched` is the pattern of its inputs.
    """
    files = _index(paths, reserved)
    cases, used_outputs, has_input = {}, {}, {}
    for source in sources:
        parts = _plain_name(source).split("/")
        stdin, expected = _select(layout.inputs, source, parts), _select(layout.outputs, source, parts)
        if not stdin and not expected:
            continue
        has_several = (stdin and stdin.entry.free) or (expected and expected.entry.free)
        variants = _variants(files, source, stdin, expected) if has_several else {"": {}}
        cases[source] = [
            struct(expected = _file(files, files.outputs, expected, values), stdin = _file(files, files.inputs, stdin, values), suffix = suffix, unmatched = None)
            for suffix, values in variants.items()
        ] or [struct(expected = None, stdin = None, suffix = "", unmatched = stdin.entry.value)]
        if expected:
            used_outputs[expected.entry.key] = None
        if stdin and not has_input.get(stdin.entry.key):
            has_input[stdin.entry.key] = any([case.stdin.path or case.stdin.near_miss for case in cases[source] if case.stdin])
    for table, used in [(layout.inputs, has_input), (layout.outputs, used_outputs)]:
        for entry in table.entries:
            if entry.key not in used:
                fail("%s: %r applies to no source of this corpus" % (table.argument, entry.key))

    # An input is optional, so a misspelled pattern would leave every program without one.
    for entry in layout.inputs.entries:
        if not has_input[entry.key]:
            fail("inputs: no source like %r has a file %r" % (entry.key, entry.value))
    return cases
