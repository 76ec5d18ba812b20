"""Works out the cases of a corpus, each with its attributes."""

load(":file_kinds.bzl", "SOURCE_EXTENSIONS", "in_any_case")
load(":layout.bzl", "RUN_FILES", "case_files", "find_cases", "new_output_path", "output_folders")

visibility("//...")

def _matches(pattern):
    """Returns the files that a glob pattern matches, with its extension in any case."""
    stem, dot, extension = pattern.rpartition(".")
    patterns = [stem + spelling for spelling in in_any_case([dot + extension])] if dot + extension in SOURCE_EXTENSIONS else [pattern]
    return [path.removeprefix(":") for path in native.glob(patterns, allow_empty = True)]

def _apply_overrides(sources, common, overrides):
    """Returns the attributes of each case."""
    cases = {source: dict(common) for source in sources}
    for pattern, attributes in overrides.items():
        matches = [pattern] if pattern in cases else _matches(pattern)
        matches = [source for source in matches if source in cases]
        if not matches:
            fail("the override %r matches no case of this corpus" % pattern)
        for source in matches:
            tags = cases[source].get("tags", []) + attributes.get("tags", [])
            cases[source].update(attributes, tags = depset(tags).to_list())
    return cases

def _companion_attributes(index, source, attributes, folders, update):
    """Returns the attributes that name a case's files, or say what is wrong with them."""
    must_fail = attributes.get("must_fail")
    wanted = {"expected": ".err"} if must_fail else RUN_FILES
    found = case_files(index, source, {name: extension for name, extension in wanted.items() if name not in attributes})
    if not must_fail and "problem" not in found and "expected" not in attributes | found:
        found["missing_output"] = new_output_path(index, folders, source)
        found["problem"] = "there is no %s: write it, or record a reference compiler's output with `bazel run %s`" % (found["missing_output"], update)
    return found

def corpus_cases(srcs, overrides, common, update):
    """Lists a corpus's cases.

    Args:
      srcs: The sources, as sysy_corpus is given them.
      overrides: As in sysy_corpus.
      common: The attributes of every case.
      update: The label of the target that writes .out files, for messages.

    Returns:
      A struct for each case: its `name` within the corpus, the path of its `source`, and its `attributes`,
      which are those of sysy_case_test. A misnamed source is a case with a `problem`, whose `source` is None.
    """
    found = find_cases(srcs)
    sources = found.names.keys()
    folders = output_folders(found.index, sources)
    cases = [
        struct(attributes = _companion_attributes(found.index, source, attributes, folders, update) | attributes, name = found.names[source], source = source)
        for source, attributes in _apply_overrides(sources, common, overrides).items()
    ]
    for path in found.misnamed:
        attributes = {name: common[name] for name in ["tags", "visibility"] if name in common}
        attributes["problem"] = "%s looks like a case, but only a name that ends in .sy gets a test: rename it" % path
        cases.append(struct(attributes = attributes, name = path, source = None))
    return cases
