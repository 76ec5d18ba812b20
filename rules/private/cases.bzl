"""Works out the cases of a corpus, each with its attributes."""

load(":file_kinds.bzl", "SOURCE_EXTENSIONS", "TEXT_EXTENSION", "has_extension", "in_any_case")
load(":layout.bzl", "case_file", "find_sources", "new_output_paths")
load(":stated_layout.bzl", "parse_layout", "stated_cases")

visibility("//...")

# The one case of a source that neither `inputs` nor `outputs` names.
_UNSTATED = [struct(expected = None, stdin = None, suffix = "", unmatched = None)]

def _matching_names(spellings, names):
    """Returns those of the names that match a pattern with at most one star, given each spelling of its extension."""
    start, star, end = spellings[0].partition("*")
    if not star:
        return [name for name in spellings if name in names]
    ends = tuple([spelled[len(start + star):] for spelled in spellings])
    return [name for name in names if name.startswith(start) and name.endswith(ends) and len(name) >= len(start + end)]

def _matches(pattern, by_path, by_file_name):
    """Returns the cases of the files that a path or a glob pattern matches, with its extension in any case."""
    if pattern in by_path:
        return by_path[pattern]
    stem, dot, extension = pattern.rpartition(".")
    patterns = [stem + spelling for spelling in in_any_case([dot + extension])] if dot + extension in SOURCE_EXTENSIONS + [TEXT_EXTENSION] else [pattern]

    # Bazel would walk through every folder for each pattern such as **/x.sy or **/x*.sy.
    name = pattern.removeprefix("**/")
    if name != pattern and "/" not in name and "?" not in name and name.count("*") <= 1:
        if not by_file_name:
            for path in by_path:
                by_file_name.setdefault(path.rpartition("/")[2], []).append(path)
        names = _matching_names([spelled.removeprefix("**/") for spelled in patterns], by_file_name)
        paths = [path for name in names for path in by_file_name[name]]
    else:
        paths = [path.removeprefix(":") for path in native.glob(patterns, allow_empty = True)]
    return [case for path in paths for case in by_path.get(path, [])]

def _apply_overrides(cases, overrides):
    """Updates the attributes of the cases. One of a source's several cases also answers to its input and its output."""
    by_path, by_file_name = {}, {}
    for case in cases if overrides else []:
        by_path.setdefault(case.source, []).append(case)
        for file in [case.stated.stdin, case.stated.expected] if case.stated.suffix else []:
            if file.path:
                by_path.setdefault(file.path, []).append(case)
    for pattern, attributes in overrides.items():
        for name in ["inputs", "outputs"]:
            if name in attributes:
                fail("the override %r sets %s, which belongs to the corpus: a key there may start with folders" % (pattern, name))
        matches = _matches(pattern, by_path, by_file_name)
        if not matches:
            fail("the override %r matches no case of this corpus" % pattern)
        for case in matches:
            tags = (case.attributes.get("tags") or []) + (attributes.get("tags") or [])
            case.attributes.update(attributes, tags = {tag: None for tag in tags}.keys())

def _add_file(index, case, attribute, extension, stated):
    """Sets an attribute to the file that a pattern states, or else to the one of the source's name; or sets `problem`."""
    attributes = case.attributes
    if attribute in attributes or "problem" in attributes:
        return
    if stated and stated.path:
        attributes[attribute] = ":" + stated.path
    elif stated and stated.near_miss:
        attributes["problem"] = "there is no %s, but there is %s: rename it, or remove it" % (stated.name, stated.near_miss)
    elif not case.stated.suffix:
        attributes.update(case_file(index, case.source, attribute, extension))

def _report_missing_outputs(index, cases, update):
    """Gives a `problem` to each case that runs and has no expected output, and says where that belongs."""
    running = [case for case in cases if not case.attributes.get("must_fail")]
    lacking = [case for case in running if "expected" not in case.attributes and "problem" not in case.attributes]
    unstated = [case.source for case in lacking if not case.stated.expected]
    usual = new_output_paths(index, [case.source for case in cases], unstated) if unstated else {}
    for case in lacking:
        path = case.stated.expected.name if case.stated.expected else usual[case.source]
        if case.stated.unmatched and "stdin" not in case.attributes:
            case.attributes["problem"] = "%s has no case, for no file matches its `inputs` pattern %s. If it takes no input, create %s" % (case.source, case.stated.unmatched, path)
            continue
        problem = "there is no %s: write it" % path
        if not case.stated.expected and has_extension(case.source, [TEXT_EXTENSION]):
            problem += ", or say in `outputs` where the expected output is"
        if update:
            problem += ", or record a reference compiler's output with `bazel run %s`" % update
        case.attributes.update(missing_output = path, problem = problem)

def corpus_cases(srcs, overrides, common, update, inputs = {}, outputs = {}):
    """Lists a corpus's cases.

    Args:
      srcs: The sources, as sysy_corpus is given them.
      overrides: As in sysy_corpus.
      common: The attributes of every case.
      update: The label of the target that writes .out files, for messages; or None.
      inputs: As in sysy_corpus.
      outputs: As in sysy_corpus.

    Returns:
      A struct for each case: its `name` within the corpus, the path of its `source`, and its `attributes`, which are those
      of sysy_case_test. Several cases may have one source. A misnamed source is a case with a `problem`, whose `source` is None.
    """
    layout = parse_layout(inputs, outputs)
    found = find_sources(srcs, layout)
    stated = stated_cases(layout, found.names.keys(), found.paths, found.index.owned) if inputs or outputs else {}

    # A glob such as *.txt takes in the inputs and outputs too.
    is_data = {file.path: None for source_cases in stated.values() for case in source_cases for file in (case.stdin, case.expected) if file}
    cases = [
        struct(attributes = dict(common), source = source, stated = case)
        for source in found.names
        if source not in is_data or not has_extension(source, [TEXT_EXTENSION])
        for case in stated.get(source, _UNSTATED)
    ]
    _apply_overrides(cases, overrides)

    by_name = {}
    for case in cases:
        name = found.names[case.source]
        if type(case.attributes.get("must_fail")) == "select":
            fail("must_fail of %s cannot be a select(), for it decides which files the case has: declare a corpus for each branch" % case.source)
        if case.attributes.get("must_fail"):  # It never runs, so its inputs make no further cases.
            case.attributes.update({} if "expected" in case.attributes else case_file(found.index, case.source, "expected", ".err"))
        else:
            name += case.stated.suffix
            _add_file(found.index, case, "expected", ".out", case.stated.expected)
            _add_file(found.index, case, "stdin", ".in", case.stated.stdin)
        if by_name.setdefault(name, case).source != case.source:
            fail("%s and %s both have a case named %s: rename one" % (by_name[name].source, case.source, name))
    _report_missing_outputs(found.index, by_name.values(), update)

    result = [struct(attributes = case.attributes, name = name, source = case.source) for name, case in by_name.items()]
    for path in found.misnamed:
        if path not in is_data:
            attributes = {name: common[name] for name in ["tags", "visibility"] if name in common}
            attributes["problem"] = "%s looks like a case, but only a name that ends in .sy gets a test: rename it" % path
            result.append(struct(attributes = attributes, name = path, source = None))
    return result
