"""The cases of a benchmark, each with its files and its points."""

load(":cases.bzl", "corpus_cases")
load(":dialect.bzl", "check_dialect")

visibility("private")

# What may differ from case to case, with the defaults. A time limit that is None is the benchmark's.
CASE_SETTINGS = {"exit_code": True, "expected_error": "", "must_fail": False, "std": "", "time_limit": None}

_FILES = ["expected", "stdin"]

# Only a test has a use for these. They are accepted so that a corpus and a benchmark can share their overrides.
_IGNORED = ["flaky", "known_failure", "size", "tags", "timeout"]

def _check_folders(attribute, by_folder, sources):
    for folder, points in by_folder.items():
        if type(points) != "int" or points < 0 or not any([source.startswith(folder + "/") for source in sources]):
            fail("%s takes whole numbers for folders that hold cases, not %r: %r" % (attribute, folder, points))

def _of_folder(source, by_folder, default):
    folders = [folder for folder in by_folder if source.startswith(folder + "/")]
    return by_folder[max(folders, key = len)] if folders else default

def _settings(case):
    settings = {name: default if case.attributes.get(name) == None else case.attributes[name] for name, default in CASE_SETTINGS.items()}
    for name in ["exit_code", "must_fail"]:
        if settings[name] not in (False, True, 0, 1):
            fail("%s of %s must be True or False, not %r" % (name, case.name, settings[name]))
        settings[name] = bool(settings[name])
    check_dialect(case.name, settings["std"])
    limit = settings["time_limit"]
    if limit != None and (type(limit) != "int" or limit < 0):
        fail("time_limit of %s must be a whole number, not %r" % (case.name, limit))
    if type(settings["expected_error"]) != "string":
        fail("expected_error of %s must be a string, not %r" % (case.name, settings["expected_error"]))
    if settings["expected_error"] and not settings["must_fail"]:
        fail("expected_error needs must_fail = True, which %s lacks" % case.name)
    return settings

# buildifier: disable=unnamed-macro
def benchmark_cases(srcs, overrides, common, inputs, outputs, folder_weights, speed_points):
    """Lists a benchmark's cases.

    Args:
      srcs: As in sysy_benchmark.
      overrides: Likewise.
      common: The CASE_SETTINGS that are given for every case.
      inputs: As in sysy_benchmark.
      outputs: Likewise.
      folder_weights: Likewise.
      speed_points: Likewise.

    Returns:
      A dict for each case: its `name`, `points`, `speed_points`, `problem` and CASE_SETTINGS; the labels of its `files`
      by role, which are none if it has a problem; and the name of its `program`, which the cases of a source share.
    """
    for pattern, attributes in overrides.items():
        for name in attributes:
            if name not in CASE_SETTINGS and name not in _FILES + _IGNORED:
                fail("the override %r sets %s, and those of a benchmark take only %s" % (pattern, name, ", ".join(sorted(CASE_SETTINGS.keys() + _FILES))))
    found = corpus_cases(srcs, overrides, common, None, inputs, outputs)
    uses = {}
    for case in found:
        uses[case.source or case.name] = uses.get(case.source, 0) + 1
    if type(speed_points) != "dict" and (type(speed_points) != "int" or speed_points < 0):
        fail("speed_points must be a whole number, or one for each folder, not %r" % (speed_points,))
    speed_by_folder, speed_elsewhere = (speed_points, 0) if type(speed_points) == "dict" else ({}, speed_points)
    _check_folders("folder_weights", folder_weights, uses.keys())
    _check_folders("speed_points", speed_by_folder, uses.keys())

    cases = []
    for case in found:
        path, problem, settings = case.source or case.name, case.attributes.get("problem", ""), _settings(case)
        files = {role: case.attributes.get(role) for role in _FILES} | {"source": ":" + path}
        cases.append(settings | {
            "files": {} if problem else {role: str(native.package_relative_label(label)) for role, label in files.items() if label},
            "name": case.name,
            "points": _of_folder(path, folder_weights, 1),
            "problem": problem,
            "program": case.name if uses[path] == 1 else path,
            "speed_points": 0 if settings["must_fail"] else _of_folder(path, speed_by_folder, speed_elsewhere),
        })
    return cases
